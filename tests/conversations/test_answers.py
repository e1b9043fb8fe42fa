"""Reception's replies become approved answers."""

from contextlib import closing

import pytest

from adapters.store.backup import back_up
from adapters.store.engine import database_url
from adapters.store.store import Store
from tests.clinic import CAMILLE

QUESTION, REPLY = "Est-ce que vous prêtez des parapluies ?", "Oui, demandez-en un à l'accueil."


def answered(clinic, patient, question=QUESTION, reply=REPLY):
    assert patient.says(question).event("handoff")
    return [button.label for each in clinic.reception.replies(reply).messages for button in each.buttons]


def save(clinic, patient, question=QUESTION, reply=REPLY):
    answered(clinic, patient, question, reply)
    clinic.reception.taps("desk.button.answer_save")
    clinic.reception.taps("desk.button.answer_approve")


def said(reply):
    return "\n".join(each.text for each in reply.messages)


def store_of(clinic):
    return clinic.rehearsal.worker.runtime.store


def test_a_reply_is_shown_back_then_given_at_once(clinic, camille, nadia):
    answered(clinic, camille)

    shown = said(clinic.reception.taps("desk.button.answer_save"))
    assert QUESTION in shown and REPLY in shown
    clinic.reception.taps("desk.button.answer_approve")

    reply = nadia.says("est-ce que vous pretez des parapluies")
    assert REPLY in reply.text and reply.awaiting is None


@pytest.mark.parametrize(
    "taps", [(), ("Garder la réponse",), ("Garder la réponse", "Ne pas garder", "Oui, pour")]
)
def test_a_reply_that_was_not_approved_is_given_to_no_one(clinic, camille, nadia, taps):
    answered(clinic, camille)
    for label in taps:
        clinic.reception.taps(label)

    assert REPLY not in nadia.says(QUESTION).text


@pytest.mark.parametrize(
    "question", ["Je suis enceinte, c'est un problème ?", "j'ai payé l'acompte, c'est bon ?"]
)
def test_no_saving_is_offered_for_a_medical_or_personal_question(clinic, camille, question):
    assert "Garder la réponse" not in answered(clinic, camille, question)


def test_nor_once_a_question_has_turned_medical(clinic, camille):
    camille.says(QUESTION)

    assert "Garder la réponse" not in answered(clinic, camille, "et j'ai une rougeur qui gratte depuis hier")


def test_a_reply_to_the_offer_still_reaches_the_patient(clinic, camille):
    answered(clinic, camille)

    assert any(each.to == CAMILLE for each in clinic.reception.replies("À bientôt !").messages)


def test_the_question_is_kept_without_its_askers_name_or_number(clinic, camille):
    save(clinic, camille, f"Je m'appelle Camille Martin, 06 39 98 00 01. {QUESTION}")

    listed = said(clinic.reception.says("/answers"))

    assert "parapluies" in listed and "Martin" not in listed and "98" not in listed


def test_answers_are_listed_and_removed(clinic, camille, nadia):
    save(clinic, camille)
    assert REPLY in said(clinic.reception.says("/answers")) and REPLY in said(
        clinic.reception.says("/answers 1")
    )
    assert REPLY not in said(clinic.reception.says("/answers ²"))

    clinic.reception.taps("desk.button.answer_remove")

    assert REPLY not in said(clinic.reception.says("/answers")) and REPLY not in nadia.says(QUESTION).text


def test_an_answer_about_one_treatment_is_not_given_for_another(clinic, camille, nadia):
    question = "Est-ce que vous vendez des bons cadeaux pour offrir un {} à une amie ?"
    save(clinic, camille, question.format("peeling"), "Oui, sauf en été.")

    assert "été" in nadia.says(question.format("peeling")).text
    assert "été" not in nadia.says(question.format("microneedling")).text


def test_forgetting_a_patient_erases_a_draft_and_keeps_what_was_approved_in_the_backup(
    clinic, camille, tmp_path
):
    save(clinic, camille)
    clinic.reception.says("Et bonne journée, Camille.", handoff=1)
    with store_of(clinic).transaction() as tx:
        assert len(tx.privacy.export(CAMILLE)["answers"]) == 1
        tx.privacy.forget(CAMILLE)

    back_up(store_of(clinic), tmp_path / "creneau.db")

    with closing(Store(database_url(tmp_path, None))) as copy, copy.transaction() as tx:
        assert [each.text for each in tx.answers.approved()] == [REPLY] and not tx.answers.get(2)


def test_words_that_exist_only_in_french_are_introduced_as_such(clinic, camille, nadia):
    save(clinic, camille, "Hello, do you have wifi?", "Oui, le code est affiché dans la salle d'attente.")

    assert "(in French only) Oui, le code" in nadia.says("Hello, do you have wifi?").text
