"""Courses of sessions, from the request to the last one."""

from contextlib import ExitStack
from datetime import datetime, timedelta

import pytest

from bot.testing import Harness, count_phrase
from domain.errors import SheetUnavailable
from domain.ports import Written
from tests.clinic import CAMILLE, NADIA, NOW, at
from tests.practice import PEOPLE, ROOMS, practice

WEEKS = [day for n in range(40) if (day := NOW.date() + timedelta(n)).weekday() < 5]
SIX = "je suis Camille Martin, 6 séances de kiné le mardi et le jeudi à 17h avec Marie"
DATES = [at(day) + timedelta(weeks=n) for n in range(3) for day in ("Tue 17:00", "Thu 17:00")]


@pytest.fixture
def open_clinic():
    with ExitStack() as stack:

        def open_one(columns=PEOPLE, reception=None, **policy):
            grid = practice(columns, days=WEEKS, **{"max_sessions": 20} | policy)
            settings = grid.clinic.reception.model_copy(update=reception or {})
            clinic = grid.clinic.model_copy(update={"reception": settings})
            return stack.enter_context(Harness(clinic, grid, NOW))

        yield open_one


def starts(clinic):
    return sorted(entry.start for entry in clinic.sheet.ours())


def records(reply, type):
    return [event for event in reply.events if event["type"] == type]


def booked(clinic, request=SIX):
    camille = clinic.patient(CAMILLE)
    assert camille.says(request).awaiting == "confirmation"
    assert camille.says("oui").event("booked")
    return camille


@pytest.mark.parametrize("columns", [PEOPLE, ROOMS])
def test_one_plan_one_read_back_and_one_yes(open_clinic, columns):
    clinic = open_clinic(columns)
    plan = clinic.patient(CAMILLE).says(SIX)
    assert "3/6 · mardi 19 janvier à 17h00" in plan.text and not clinic.sheet.ours()

    reply = clinic.patient(CAMILLE).says("oui")

    assert [(e["start"], e["practitioner"]) for e in records(reply, "booked")] == [
        (f"{day:%Y-%m-%dT%H:%M}", "Marie") for day in DATES
    ]
    entries = sorted(clinic.sheet.ours(), key=lambda entry: entry.start)
    assert [entry.start for entry in entries] == DATES
    assert all(f"\n{n}/6\n" in entry.text and entry.phone == CAMILLE for n, entry in enumerate(entries, 1))
    assert len(reply.messages) == 2  # one to her, one to reception


def test_every_line_is_held_while_the_patient_reads(clinic, camille, nadia):
    camille.says(SIX)

    offered = nadia.says("un périnée le 28 janvier à 17h").offered

    assert offered and DATES[-1] not in [slot.start for slot in offered]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("la 3e plutôt mercredi", {2: at("next Wed 17:00")}),
        ("la dernière à 10h", {5: DATES[5].replace(hour=10)}),
        ("celle du 21 plutôt à 15h", {3: at("next Thu 15:00")}),
        ("enlevez la dernière", {5: None}),
        ("plutôt 4 séances", {4: None, 5: None}),
        ("plutôt à 16h", {n: day.replace(hour=16) for n, day in enumerate(DATES)}),
        ("à partir du 19 janvier", {n: day + timedelta(7) for n, day in enumerate(DATES)}),
    ],
)
def test_a_change_before_the_yes_keeps_the_rest(clinic, camille, change, expected):
    camille.says(SIX)
    assert camille.says(change).awaiting == "confirmation"

    camille.says("oui")

    assert starts(clinic) == [day for day in (dict(enumerate(DATES)) | expected).values() if day]


def test_a_day_given_up_stays_out_of_a_new_plan(clinic, camille):
    for text in (SIX, "la 3e plutôt mercredi", "plutôt à 16h", "oui"):
        camille.says(text)

    assert len(starts(clinic)) == 6 and DATES[2].date() not in [each.date() for each in starts(clinic)]


def test_a_course_begins_on_the_day_named(camille):
    reply = camille.says("je suis Camille Martin, 4 séances de kiné, la première jeudi, tous les 3 jours")

    assert reply.offered[0].start.date() == at("Thu 9:00").date()


def test_the_yes_button_of_an_earlier_plan_books_nothing(clinic, camille):
    camille.says(SIX)
    old = clinic.button(CAMILLE, "button.yes")
    camille.says("la 3e plutôt mercredi")

    assert not camille.says(choice=old).event("booked") and not clinic.sheet.ours()


def test_a_line_that_does_not_suit_gets_other_times(clinic, camille):
    camille.says(SIX)
    offered = camille.says("la 2e ne me va pas").offered
    camille.says("1")
    camille.says("oui")

    assert starts(clinic) == sorted({*DATES, offered[0].start} - {DATES[1]})


def test_the_tables_interval_outranks_the_rhythm(clinic, camille):
    reply = camille.says("je suis Camille Martin, 3 drainages, deux par semaine")

    assert reply.said("none.interval", interval=7)
    assert [(slot.start - reply.offered[0].start).days for slot in reply.offered] == [0, 7, 14]


def test_the_number_of_sessions_is_asked_for(camille):
    assert camille.says("une cure de kiné").said("course.how_many")
    assert len(camille.says("5").offered) == 5


def test_a_session_lost_in_the_writing_is_offered_again_and_the_rest_stand(clinic, camille):
    camille.says(SIX)
    clinic.sheet.write(DATES[2], "Paul Durand kiné", "Marie")

    reply = camille.says("oui")

    assert starts(clinic) == DATES[:2] + DATES[3:]
    assert "19 janvier à 17h00 (Kiné) vient de devenir indisponible" in reply.text and reply.offered
    camille.says("1")
    camille.says("oui")
    assert sorted(entry.text.split("\n")[3] for entry in clinic.sheet.ours()) == [
        f"{n}/6" for n in range(1, 7)
    ]


def test_an_outage_in_mid_course_loses_and_doubles_nothing(clinic, camille, monkeypatch):
    apply, calls = clinic.sheet.apply, []

    def lose_the_answer(change):
        calls.append(written := apply(change))
        if len(calls) == 3:
            raise SheetUnavailable("no answer")
        return written

    monkeypatch.setattr(clinic.sheet, "apply", lose_the_answer)
    camille.says(SIX)
    camille.says("oui")
    clinic.wait()

    assert starts(clinic) == DATES
    assert (
        sum(
            count_phrase(each.text, key)
            for each in clinic.transcript
            for key in ("booked", "course.done_book")
        )
        == 1
    )


def test_a_course_that_cannot_be_finished_says_what_stands(clinic, camille, monkeypatch):
    apply = clinic.sheet.apply

    def then_go_down(change):
        written = apply(change)
        clinic.sheet.down = len(clinic.sheet.writes) == 2
        return written

    monkeypatch.setattr(clinic.sheet, "apply", then_go_down)
    camille.says(SIX)
    camille.says("oui")

    reply = clinic.wait(NOW + timedelta(hours=1))

    assert reply.handoff == "sheet" and "2/6" in reply.text and "3/6" not in reply.text
    assert reply.said("course.rest_unwritten", count=4)


def test_a_course_counts_once_towards_the_limit(open_clinic):
    camille = booked(open_clinic(max_upcoming=2))
    camille.says("je voudrais aussi un botox vendredi à 10h")
    assert camille.says("oui").event("booked")

    assert camille.says("je voudrais aussi un périnée vendredi à 15h").handoff == "max_upcoming"


def test_how_many_are_left(clinic):
    camille = booked(clinic)
    clinic.wait("2027-01-15T09:00")

    reply = camille.says("il m'en reste combien ?")

    assert (
        reply.said("course.left", count="4 séances", of=6)
        and "mardi 19 janvier" in reply.text
        and not reply.desk
    )


def test_one_session_is_moved_by_its_number_and_keeps_it(clinic):
    camille = booked(clinic)
    camille.says("déplacer ma 4e séance à 15h")
    camille.says("oui")

    (moved,) = (entry for entry in clinic.sheet.ours() if entry.start not in DATES)
    assert moved.start == at("next Thu 15:00") and "4/6" in moved.text


def test_a_cancelled_session_can_be_planned_again(clinic):
    camille = booked(clinic)
    camille.says("annulez ma prochaine séance")
    camille.says("oui")
    assert starts(clinic) == DATES[1:]
    camille.says("il m'en reste combien ?")
    camille.taps("button.continue_course")
    camille.says("oui")

    assert starts(clinic) == [*DATES[1:], DATES[0] + timedelta(weeks=3)]


def test_the_rest_is_moved_over_its_own_cells(clinic):
    camille = booked(clinic)
    camille.says("décalez toutes les séances restantes d'une semaine")

    assert len(records(camille.says("oui"), "moved")) == 6
    assert starts(clinic) == [day + timedelta(7) for day in DATES]


def test_the_rest_is_cancelled_with_one_yes_but_a_session_too_near_goes_to_reception(clinic):
    camille = booked(clinic)
    clinic.wait("2027-01-14T09:00")
    camille.says("annulez toutes les séances restantes")

    reply = camille.says("oui")

    assert starts(clinic) == DATES[:2] and reply.handoff == "change_notice"


def postponed(clinic):
    camille = clinic.patient(CAMILLE)
    assert "(2 séances)" in camille.says(SIX).text
    camille.says("oui")
    assert starts(clinic) == DATES[:4]
    return camille


def test_sessions_past_the_horizon_are_offered_once_it_reaches_them(open_clinic):
    clinic = open_clinic(horizon_days=11)
    camille = postponed(clinic)
    assert not clinic.wait("2027-01-18T03:00").said("course.diary_open")

    offer = clinic.wait("2027-01-18T10:00")

    assert "5/6 · mardi 26 janvier à 17h00" in offer.text and "Kiné" not in offer.text
    camille.taps("button.yes")
    assert starts(clinic) == DATES
    assert not clinic.wait("2027-01-22T10:00").said("course.diary_open")


@pytest.mark.parametrize("said", [["STOP"], ["annulez toutes mes séances", "oui"]])
def test_they_are_not_offered_after(open_clinic, said):
    clinic = open_clinic(horizon_days=11)
    camille = postponed(clinic)
    for text in said:
        camille.says(text)

    assert not clinic.wait("2027-01-18T10:00").text


def test_reception_approves_a_course_once_and_discreetly(open_clinic):
    clinic = open_clinic(reception={"approve_changes": True, "discreet": True})
    clinic.patient(CAMILLE).says(SIX)
    asked = clinic.patient(CAMILLE).says("oui").desk
    assert "6 séances" in asked and "28 janvier" in asked and not clinic.sheet.ours()

    done = clinic.reception.taps("desk.button.approve").desk

    assert starts(clinic) == DATES and "Kiné" not in asked + done


@pytest.mark.parametrize("most", [1, 8])
def test_too_long_a_course_stays_with_reception_after_one_slot(open_clinic, most):
    clinic = open_clinic(max_sessions=most)
    camille = clinic.patient(CAMILLE)
    reply = camille.says("je suis Camille Martin, 10 séances de kiné à partir du 25 janvier")
    assert reply.handoff == "series" and "10 séances" in reply.desk
    clinic.reception.taps("desk.button.offer")

    reply = camille.says("oui")

    assert datetime.fromisoformat(reply.event("booked")["start"]) >= datetime(2027, 1, 25)
    assert "9 séances sur 10" in reply.desk and clinic.reception.says("/open").said("desk.reason.series")


def test_twenty_lines_leave_the_buttons_to_a_short_message(clinic):
    plan, question = (
        clinic.patient(NADIA).says("je suis Nadia Benali, 20 séances de kiné, 4 par semaine").messages
    )

    assert "20/20" in plan.text and not plan.buttons and len(plan.text) < 1600
    assert len(question.buttons) == 2 and len(question.text) < 200


def test_a_course_is_exported_aged_out_and_forgotten(clinic):
    booked(clinic)

    def look(work):
        return clinic.run(clinic.rehearsal.worker.runtime.commit(work))

    assert len(look(lambda tx: tx.privacy.export(CAMILLE))["courses"]) == 1
    look(lambda tx: tx.privacy.erase_text(DATES[-2]))
    (row,) = look(lambda tx: tx.privacy.export(CAMILLE))["courses"]
    look(lambda tx: tx.privacy.erase_text(DATES[-1] + timedelta(1)))
    assert not look(lambda tx: tx.courses.get(row["id"]))
    booked(clinic, "je voudrais aussi 2 séances de périnée")
    (row,) = look(lambda tx: tx.privacy.export(CAMILLE))["courses"]
    look(lambda tx: tx.privacy.forget(CAMILLE))
    assert not look(lambda tx: tx.courses.get(row["id"]))


def test_a_session_that_reception_moves_while_it_is_written_is_confirmed_at_its_new_time(
    clinic, camille, monkeypatch
):
    sheet, apply = clinic.sheet, clinic.sheet.apply

    def carry_off_the_first(change):
        written = apply(change)
        if len(sheet.writes) == 1:
            sheet.cut_and_paste(sheet.ours()[0], "Thu 10:00", "Marie")
        return Written(written.applied, sheet.read())

    monkeypatch.setattr(sheet, "apply", carry_off_the_first)
    camille.says(SIX)

    listing = camille.says("oui").text.partition("C'est réservé")[2]

    assert "1/6 · jeudi 14 janvier à 10h00" in listing and "2/6 · jeudi 14 janvier à 17h00" in listing
    assert "mardi 12" not in listing
