"""What is kept of the model's word on people, practitioners, courses and errands."""

from dataclasses import replace

import pytest

from adapters.readers.mistral.checks import reconcile
from adapters.readers.mistral.form import Form
from adapters.readers.mistral.prompt import system_prompt
from domain.intent import Act, Relation, Topic, Waiting
from tests.readers.clinics import CONTEXT, READER, requests
from tests.servers.mistral import form

CLINIC = replace(CONTEXT, practitioners=("Marie", "Thomas", "Dr Lefèvre"))


def checked(text, **answer):
    return reconcile(READER.parse(text, CLINIC), Form(**form(**answer)).intent(), text, CLINIC)


def test_the_model_is_told_who_works_here():
    assert "Marie, Thomas, Dr Lefèvre" in system_prompt(CLINIC)


@pytest.mark.parametrize(
    ("text", "names", "wanted", "unknown"),
    [
        ("un botox, Lefèvre m'a dit qu'il me prenait", ["lefevre"], ("Dr Lefèvre",), False),
        ("un drainage", ["Marie"], (), False),
        ("un drainage", ["Sophie"], (), False),
        ("un drainage, sophie me connaît", ["Sophie"], (), True),
        ("un drainage avec Marie", [], ("Marie",), False),
        ("un drainage, pas Thomas", ["Thomas"], (), True),
    ],
)
def test_a_practitioner_must_be_in_the_clinic_and_in_the_message(text, names, wanted, unknown):
    intent = checked(text, acts=["book"], practitioners=names)

    assert (intent.practitioners, intent.unknown_practitioner) == (wanted, unknown)


@pytest.mark.parametrize(("person", "kept"), [("léa", "léa"), ("Eve", "")])
def test_a_relative_is_someone_else_whose_name_was_typed(person, kept):
    intent = checked("un peeling pour ma puce léa", acts=["book"], for_whom="daughter", person=person)

    assert (intent.acts, intent.relation, intent.person) == (
        {Act.BOOK, Act.OTHER_PERSON},
        Relation.DAUGHTER,
        kept,
    )


def test_the_model_cannot_make_a_childs_booking_the_senders():
    intent = checked("un peeling pour mon fils Tom", acts=["book"], for_whom="self", name="Tom")

    assert (intent.relation, intent.person, intent.name) == (Relation.SON, "Tom", "")


@pytest.mark.parametrize(
    ("answer", "course"),
    [
        ({"sessions": 12, "per_week": 2}, (12, 2, None)),
        ({"sessions": 20, "per_week": 9, "every_days": -3}, (None, None, None)),
    ],
)
def test_the_numbers_of_a_course_are_checked(answer, course):
    intent = checked("du drainage, on m'en a prescrit douze", acts=["book"], **answer)

    assert (intent.sessions, intent.per_week, intent.every_days) == course


def test_the_model_alone_takes_no_one_off_the_waiting_list():
    intent = checked("ne me cherchez plus de place", acts=["wait"], waiting="leave")

    assert (intent.waiting, intent.topics) == (Waiting.SEE, (Topic.OTHER,))


@pytest.mark.parametrize("text", ["un peeling jeudi", "bof, je le sens moyen ce truc", "n'annulez pas"])
def test_the_model_alone_cancels_nothing_and_then_nothing_is_booked(text):
    intent = checked(text, acts=["cancel"], treatments=["peeling"])

    assert not intent.acts & {Act.CANCEL, Act.BOOK} and not intent.treatments


def test_several_requests_stay_apart():
    intent = checked("un peeling jeudi et une LED vendredi", acts=["book"], treatments=["peeling", "led"])

    assert [each.treatments for each in requests(intent)] == [("peeling",), ("led",)]


def test_a_third_language_keeps_only_what_needs_a_person():
    intent = checked("szeretnék peeling", acts=["book", "medical"], treatments=["peeling"], language="other")

    assert (intent.foreign, intent.acts, intent.treatments) == (True, {Act.MEDICAL}, ())


@pytest.mark.parametrize(
    ("text", "series"), [("un drainage jeudi", False), ("des séances de drainage", True)]
)
def test_a_course_must_have_a_word_behind_it(text, series):
    assert checked(text, acts=["book"], series=True).series is series
