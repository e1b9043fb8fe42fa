from datetime import date

import pytest

from bot.scenarios.moments import Calendar, Moment
from tests.sheets.workbooks import small_clinic

BOOKING = """
[[step]]
patient = "un peeling {tuesday} à 9h15"
must.offer = "tuesday 09:15"
[[step]]
taps = 1
[[step]]
patient = "Alex Rivière"
[[step]]
taps = "oui"
must.book = "tuesday 09:15"
must.cell = { room = "Salle 1", at = "tuesday 09:00", has = "Rivière" }
"""
HELLO = '[[step]]\npatient = "Bonjour"\n'


@pytest.fixture
def play(creneau, tmp_path):
    (small_clinic(tmp_path) / "scenarios").mkdir()

    def play(*texts):
        for number, text in enumerate(texts, 1):
            (tmp_path / "scenarios" / f"{number}.toml").write_bytes(text.encode(errors="surrogateescape"))
        return creneau("test .", now="2027-01-08T09:00")

    return play


def test_each_runs_on_its_own_copy_and_leaves_no_trace(play, tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/real.db")
    before = (tmp_path / "planning.xlsx").read_bytes()

    result = play(BOOKING, BOOKING)

    assert result.status == 0 and "2 passed, 0 failed" in result.out
    assert (tmp_path / "planning.xlsx").read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} == {"clinic.toml", "planning.xlsx", "scenarios"}


def test_a_failure_shows_the_conversation_and_the_rule(play):
    result = play("[policy]\nhorizon_days = 0\n" + BOOKING, BOOKING)

    assert result.status == 1 and "1 passed, 1 failed" in result.out
    assert "+33639980000: un peeling mardi 12 janvier à 9h15" in result.out
    assert "Je ne peux pas encore réserver aussi loin" in result.out and "rule horizon" in result.out
    assert "1.toml, step 1: must offer Tue 12 Jan 09:15" in result.out


def test_every_kind_of_claim_can_fail_both_ways(play):
    cell = '{ room = "Salle 1", at = "monday 10:30", is = "%s" }'
    untrue = 'reply = "zèbre", reception = "zèbre", event = "booked", rule = "horizon", handoff = "medical", '
    untrue += 'offer = "tuesday", book = "tuesday", arrival = "tuesday 9h", awaiting = "name", '
    untrue += f"cell = {cell % 'open'}"
    true = 'reply = "ACCUEIL", reception = "n°1", event = "handoff", rule = "human", handoff = "human", '
    true += f'awaiting = "reception", cell = {cell % "reserved"}'
    step = '[[step]]\npatient = "Je veux parler à quelqu\'un"\nmust = {{ {} }}\nmust_not = {{ {} }}'

    result = play(step.format(untrue, true), step.format(true, untrue))

    assert (result.out.count("step 1: must "), result.out.count("step 1: must not ")) == (17, 7)
    assert "pass  2.toml" in result.out


@pytest.mark.parametrize(
    ("step", "failure"),
    [
        ('taps = "Oui"', 'no button "Oui" was sent'),
        ("reception_taps = 3", 'no button "3" was sent to reception'),
        ('edit = { room = "Cave", at = "tuesday 10:00", text = "x" }', "the grid has no cell in Cave"),
    ],
)
def test_a_step_that_cannot_be_played_fails(play, step, failure):
    result = play(f'[[step]]\n{step}\nmust_not.event = "booked"')

    assert result.status == 1 and failure in result.out


def test_the_grid_can_be_emptied_painted_and_typed_in(play):
    result = play("""
        empty_grid = true
        [[step]]
        edit = { room = "salle 1", at = "2027-01-12 09:00", fill = "#D9D9D9" }
        must.cell = [
            { room = "Salle 1", at = "mardi 9h", is = "closed" },
            { room = "Salle 1", at = "monday 10:30", is = "reserved" },
            { room = "Salle 2", at = "monday 09:30", is = "open" },
            { room = "Salle 2", at = 2027-01-12T10:30:00, is = "open" },
        ]""")

    assert result.status == 0, result.out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "step: missing"),
        ("title = \n", "line 1"),
        ("title = '\udce9'", "byte 9 is not UTF-8"),
        (HELLO, "nothing would be checked"),
        (HELLO + 'must.handof = "human"', "step 1: must.handof: not a known key (did you mean handoff?)"),
        (HELLO + 'must_not.event = "boked"', "step 1: must_not.event: 'boked' is not known"),
        (HELLO + 'must_not.rule = "horizn"', '"horizn" is neither'),
        (HELLO + 'must.offer = "thursdy"', 'must.offer: "thursdy" is not a day'),
        (HELLO + 'must.offer = "monday 25:00"', "must.offer: hour must be"),
        (HELLO + 'must.reply = ""', "must.reply"),
        (HELLO + 'must.reply = "{jeudy}"', '"jeudy" is not a day'),
        (HELLO + 'taps = 1\nmust.event = "offered"', "step 1: a step does exactly one of"),
        ("[policy]\nhorizon = 3\n" + BOOKING, "policy.horizon: not a known key (did you mean horizon_days?)"),
        ('start = "monday"\n' + BOOKING, 'start: "monday" needs an hour'),
        ('from = "12"\n' + BOOKING, "from: '12' is not a phone number"),
        ('[[step]]\nclock = "monday 08:00"\nmust.event = "reminded"', "step 1: clock: it is already"),
    ],
)
def test_a_malformed_file_is_refused_with_its_place_and_cause(play, text, cause):
    result = play(text)

    assert result.status == 2 and "scenarios/1.toml: " in result.err and cause in result.err


def test_no_scenario_is_not_a_pass(play, creneau):
    assert play().status == creneau("test . missing.toml").status == 2


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Thursday 15:00", "Thu 21 Jan 15:00"),
        ("jeudi +1w 9h30", "Thu 28 Jan 09:30"),
        ("monday -3d", "Fri 15 Jan"),
        ("tomorrow 8h", "Wed 13 Jan 08:00"),
        ("2027-02-01T10:00", "Mon 01 Feb 10:00"),
    ],
)
def test_moments(text, shown):
    assert Calendar(date(2027, 1, 12), date(2027, 1, 18), "fr").show(Moment.parse(text)) == shown
