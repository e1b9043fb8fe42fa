"""Names and advice in a column for each language."""

import pytest

from adapters.sheets.table.reader import read_csv
from bot.wording.wording import Wording
from tests.clinic import settings


def told(tmp_path, headings, row, language):
    (tmp_path / "soins.csv").write_text(f"{headings}\n{row}\n", encoding="utf-8")
    table, problems = read_csv(tmp_path / "soins.csv")
    (treatment,) = table
    assert not table.ignored_columns and not treatment.fault, problems
    return table, Wording(settings(), table, language).say("answer.advice", treatment=treatment)


@pytest.mark.parametrize(
    "headings",
    [
        "Nom;Nom (EN);Durée;Conseils;Conseils (EN)",
        "Nom FR;Nom EN;Durée;Conseils FR;Conseils EN",
        "Soin;Nom en anglais;Durée;Conseils en français;Advice in English",
        "Nom;English name;Durée;Conseils;Conseils anglais",
    ],
)
def test_each_patient_reads_their_own_column(tmp_path, headings):
    row = "Soin du visage;Facial;60;Sans maquillage.;No make-up."

    table, english = told(tmp_path, headings, row, "en")

    assert english == "Good to know (Facial): No make-up."
    assert told(tmp_path, headings, row, "fr")[1] == "À savoir (Soin du visage) : Sans maquillage."
    assert table.find("facial").name == "Soin du visage"


@pytest.mark.parametrize(
    ("advice", "language", "expected"),
    [("Rasez.;", "en", "(in French only) Rasez."), (";Shave.", "fr", "(en anglais seulement) Shave.")],
)
def test_advice_in_one_language_is_introduced_as_such(tmp_path, advice, language, expected):
    _, text = told(tmp_path, "Nom;Nom EN;Durée;Conseils;Conseils EN", f"Laser;;20;{advice}", language)

    assert "(Laser)" in text and text.endswith(expected)
