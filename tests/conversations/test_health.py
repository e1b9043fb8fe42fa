"""What `/healthz` reports, with the clock moved in place of waiting."""

import time
from types import SimpleNamespace

import pytest

from bot.server.service import Service
from domain.messages import PatientMessage
from tests.clinic import PAUL


@pytest.fixture
def service(clinic):
    service = Service(clinic.rehearsal.worker)
    service.active = True
    return service


def test_a_worker_with_nothing_stuck_is_healthy(clinic, camille, service):
    camille.says("bonjour")

    assert service.trouble() is None


def test_a_message_that_no_turn_takes_up_is_trouble(clinic, service):
    worker = service.worker
    clinic.run(worker.halt())
    with worker.runtime.store.transaction() as tx:
        tx.inbox.store(
            [PatientMessage("key", "terminal", PAUL, "bonjour")], time.time() - 121, clinic.clock()
        )

    clinic.run(worker.scan())

    assert service.trouble() == "a message has been waiting too long"


def test_a_call_to_the_sheet_that_never_returns_is_trouble(clinic, service, monkeypatch):
    seen, read = [], clinic.sheet.read

    def hanging():
        later = time.monotonic() + 121
        with monkeypatch.context() as patch:
            patch.setattr("bot.worker.sheet_writer.time", SimpleNamespace(monotonic=lambda: later))
            seen.append(service.trouble())
        return read()

    monkeypatch.setattr(clinic.sheet, "read", hanging)
    clinic.run(service.worker.read_sheet())

    assert seen == ["a call to the sheet is stuck"] and service.trouble() is None
