"""Steps that many dialogues begin with."""

import pytest

from domain.messages import PatientMessage


def reach_read_back(patient, request="un peeling jeudi à 15h"):
    patient.says(request)
    reply = patient.says("1")
    if reply.awaiting == "name":
        reply = patient.says("Paul Durand")
    assert reply.awaiting == "confirmation"
    return reply


def book(patient, request="un peeling jeudi à 15h"):
    reach_read_back(patient, request)
    reply = patient.says("oui")
    assert reply.event("booked")
    return reply


def all_at_once(patient, *texts):
    """Messages that are all waiting by the time the worker looks."""
    clinic, address = patient.harness, patient.address
    batch = len(clinic.transcript)
    messages = [
        PatientMessage(f"{batch}-{n}", patient.channel, address, text, phone=address)
        for n, text in enumerate(texts)
    ]
    return clinic.step(clinic.rehearsal.deliver(*messages))


def in_both_languages(names, french, english):
    return pytest.mark.parametrize(names, [french, english], ids=["fr", "en"])
