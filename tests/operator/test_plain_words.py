"""What the operator reads needs no code, no jargon and no second language."""

import pytest

from bot.catalogues import read_catalogue
from bot.setup.colour_names import colour_name
from tests.sheets.workbooks import small_book, small_clinic


@pytest.mark.parametrize(
    ("colour", "french", "english"),
    [
        ("#FFF2CC", "jaune clair", "light yellow"),
        ("#D9D9D9", "gris clair", "light grey"),
        ("#F4CCCC", "rose", "pink"),
        ("#FF0000", "rouge", "red"),
        ("#FF9900", "orange", "orange"),
        ("#783F04", "marron", "brown"),
        ("#274E13", "vert foncé", "dark green"),
        ("#DDEBF7", "bleu clair", "light blue"),
        ("#7030A0", "violet", "purple"),
        ("#FFFFFF", "blanc", "white"),
        ("#000000", "noir", "black"),
    ],
)
def test_a_colour_is_named(colour, french, english):
    assert [colour_name(colour, each) for each in ("fr", "en")] == [
        f"{french} ({colour})",
        f"{english} ({colour})",
    ]


def test_init_asks_about_a_colour_by_its_name_and_a_cell(creneau, tmp_path):
    small_book().save(tmp_path / "planning.xlsx")

    assert "jaune clair (#FFF2CC), comme en Sem 2!B9" in creneau("init planning.xlsx --language fr").said


def test_check_explains_its_labels_and_the_encoder_in_french(creneau, tmp_path):
    book, say = small_book(), read_catalogue("bot.signoff", "fr")
    book["Sem 2"]["D3"] = "Durand peeling"
    with (small_clinic(tmp_path, book) / "clinic.toml").open("a") as settings:
        settings.write('\n[reader]\nencoder = "not/fetched"\n')

    said = creneau("check .").said

    assert say["why"]["overrun"] in said and say["finding"]["encoder_awaited"][:60] in said


def test_chat_says_in_a_sentence_that_it_has_no_encoder(creneau, tmp_path):
    with (small_clinic(tmp_path) / "clinic.toml").open("a") as settings:
        settings.write('\n[reader]\nencoder = "not/fetched"\n')

    result = creneau("chat . --sandbox")

    assert "creneau prepare" in result.err and "encoder_unavailable" not in result.out + result.err
