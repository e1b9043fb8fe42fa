"""`clinic.toml` as people type it, and what `check` says of a table's other columns."""

from datetime import time

import pytest

from adapters.clinic_file import load_clinic
from domain.errors import BadInput

IDENTITY = '[clinic]\nname = "Clinique"\naddress = "1 rue"\nphone = "01"\n'


def load(folder, text):
    (folder / "clinic.toml").write_text(text.replace("@", IDENTITY), encoding="utf-8")
    return load_clinic(folder)


@pytest.mark.parametrize("typed", ["9", '"9"', '"9h"', '"9 H 00"', '"9:00"', '"09:00:00"', "09:00:00"])
def test_a_time_of_day_in_any_spelling(tmp_path, typed):
    reminders = load(tmp_path, f"@[reminders]\nearliest = {typed}\nlatest = 20").reminders
    assert (reminders.earliest, reminders.latest) == (time(9), time(20))


@pytest.mark.parametrize(
    "typed", ['"09:00Z"', '"09:00+01:00"', "9.30", "900", "true", "2027-01-11T09:00:00Z"]
)
def test_what_is_no_local_time_is_refused_with_an_example(tmp_path, typed):
    with pytest.raises(BadInput, match=r'reminders.earliest: .* such as "09:00"'):
        load(tmp_path, f"@[reminders]\nearliest = {typed}")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('@[colours]\nreserved = "#FFF2CC"', 'a list in square brackets, as in reserved = ["#FFF2CC"]'),
        ('@[policy]\ncombinations = ["a", "b"]', 'as in combinations = [["peeling", "led"]]'),
        ('@[policy]\ncombinations = [["a"]]', "combinations.1 must list at least 2, as in"),
        ("@[policy]\nhorizon_days = 1.5", "must be a whole number, as in horizon_days = 60"),
        ("@[policy]\nhorizon_days = 1000", "must be 730 at most"),
        ('@[policy]\nbooking_notice_hours = "2h"', "must be a number, as in booking_notice_hours = 2"),
        ('@[reception]\nnotices = "oui"', "must be true or false, as in notices = true"),
        ('@[schedule]\nworkbook = ""', 'must not be empty, as in workbook = "planning.xlsx"'),
        ('@language = "français"', 'must be "fr" or "en"'),
        ("@region = 57", 'must be text in quotes, as in region = "57"'),
        ('@[answers]\nfr = "Oui"', "head it with [[answers]]"),
        ('@[[answers]]\nfr = "Oui"', 'needs keywords or questions, as in keywords = ["parking"'),
        ("policy = 3\n@", "policy must be a section: head it with [policy]"),
        ("", "clinic is missing: head it with [clinic]"),
    ],
)
def test_a_wrong_setting_is_shown_the_form_to_take(tmp_path, text, said):
    with pytest.raises(BadInput) as refusal:
        load(tmp_path, text)
    assert said in str(refusal.value) and "Input" not in str(refusal.value)


def test_check_names_the_columns_that_it_ignores(creneau, tilleuls):
    (tilleuls / "soins.csv").write_text("Soin;Durée;Marge\nPeeling;30;12\n", encoding="utf-8")
    settings = tilleuls / "clinic.toml"
    settings.write_bytes(settings.read_bytes().replace(b'"Soins"', b'"soins.csv"'))
    assert 'table des soins : "Marge".' in creneau(f"check {tilleuls}").out
