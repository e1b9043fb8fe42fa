"""A table as people type it reads like a clean one, or says what is unclear."""

import pytest
from openpyxl import Workbook

from adapters.sheets.google.parse import Palette, read_page
from adapters.sheets.table.reader import read_table, read_table_file
from bot.wording import Wording
from domain.errors import BadInput
from tests.sheets.clinics import TABLE, a_clinic
from tests.sheets.test_grid import tab


def read(headings, *rows):
    """Treatments A, B and so on, with these further columns."""
    lines = (f"{name}|30|0|{row}" for name, row in zip("ABCDEF", rows, strict=False))
    return read_table(tab(f"Soin|Durée|Préparation|{headings}", *lines), "soins")


def column(field, headings, *rows):
    table, problems = read(headings, *rows)
    assert problems == ()
    return [getattr(each, field) for each in table]


@pytest.mark.parametrize(
    ("headings", "row", "expected"),
    [
        ("Praticien|Appareil", "Marie|Lampe", ("Marie", "Lampe")),
        ("Nom de la praticienne|Médecin|Matériel requis", "Marie|Dr Roy|Lampe", ("Marie", "Dr Roy", "Lampe")),
        *(
            ("Ressource", f"Roy{link}Lampe", ("Roy", "Lampe"))
            for link in (" et ", " ET ", "+", " & ", " ou ")
        ),
        *(("Ressource", none, ()) for none in ("Aucun", "N/A", "n.a.", "-", "sans objet", "Non", "None")),
        ("Médecin", "x", ("Médecin",)),
        ("Appareil|Réglages appareil|Part praticien", "YAG|12 J|40", ("YAG",)),
    ],
)
def test_a_treatment_needs_every_resource_named(headings, row, expected):
    assert column("resources", headings, row) == [expected]


def test_a_resource_is_the_same_however_spelled():
    assert column("resources", "Praticien", "Dr Roy", "Dr. ROY", "Roy") == [("Dr Roy",)] * 3


@pytest.mark.parametrize(
    ("field", "heading", "rows", "expected"),
    [
        ("bookable", "Non réservable", ("", "x"), [True, False]),
        ("bookable", "Not bookable online", ("No", "Yes"), [True, False]),
        ("bookable", "No online booking", ("No", "Yes"), [True, False]),
        ("bookable", "Réservable (oui/non)", ("oui", "non"), [True, False]),
        ("bookable", "Réservation en ligne", ("oui", "non"), [True, False]),
        ("bookable", "Réservable sur Doctolib ?", ("oui", "non"), [True, False]),
        ("consultation_first", "Sans consultation", ("Oui", "Non", ""), [False, True, True]),
        ("consultation_first", "Réservable sans consultation", ("Oui", "Non"), [False, True]),
        ("consultation_first", "Consultation dermato obligatoire (O/N)", ("O", "N"), [True, False]),
        ("interval_days", "Nombre de jours entre séances", ("21",), [21]),
        ("interval_days", "Délai minimum (semaines)", ("3",), [21]),
        ("rooms", "Room number", ("2",), [("2",)]),
    ],
)
def test_a_heading_is_read_as_a_whole(field, heading, rows, expected):
    assert column(field, heading, *rows) == expected


def test_a_lone_no_under_a_negative_heading_goes_to_reception():
    table, _ = read("Non réservable", "", "non")
    assert [bool(each.fault) for each in table] == [False, True]


@pytest.mark.parametrize(
    ("heading", "value"),
    [
        ("Délai de réservation (h)", "48"),
        ("Délai d'annulation", "2"),
        ("Délai de cicatrisation", "7"),
        ("Paiement en ligne", "non"),
        ("Consultation offerte", "oui"),
        ("Sales", "1200"),
        ("Emplacement", "2e étage"),
        ("Médecine esthétique", "Visage"),
        ("Note résevable", "non"),
        ("Durée (h)", "0,5"),
        ("Temps de pose", "10"),
        ("Prix HT", "100"),
        ("Coût produit", "12"),
        ("Instructions internes", "pas de remise"),
        ("Conseils après soin", "pas de soleil"),
    ],
)
def test_a_column_about_something_else_changes_nothing_and_is_listed(heading, value):
    table, problems = read(heading, value)
    assert (table, problems, table.ignored_columns) == (read("", "")[0], (), (heading,))


@pytest.mark.parametrize(
    ("heading", "value", "meant"),
    [
        ("Résevable", "Non", "Réservable"),
        ("Consultaton préalable", "Oui", "Consultation préalable"),
        ("Sales", "Salle 1", "Salles"),
        ("Espacment", "21", "Intervalle"),
        ("Apareil", "YAG", "Ressource"),
        ("Réservable par téléphone uniquement", "Oui", "Réservable"),
        ("Réservation interdite", "x", "Réservable"),
    ],
)
def test_a_rule_is_never_dropped_for_an_unclear_heading(heading, value, meant):
    with pytest.raises(BadInput, match=f'row 1, the heading "{heading}" is unclear.*"{meant}"'):
        read(heading, value)


@pytest.mark.parametrize(
    "headings",
    [
        "Coût|Prix",
        "Prix HT|Prix TTC",
        "Prix|Prix TTC",
        "Prix forfait 5 séances|Prix séance",
        "Package price|Cost",
    ],
)
def test_patients_are_told_the_price_of_one_session(headings):
    assert column("price", headings, "100|120") == ["120"]


def test_of_two_equal_prices_neither_is_told():
    table, (problem,) = read("Prix 2026|Prix 2027", "100|120")
    assert (table["a"].price, table["a"].fault) == ("", "")
    assert '"Prix 2026" and "Prix 2027" could each be the price' in problem.message


@pytest.mark.parametrize(
    ("heading", "number", "code", "told"),
    [
        ("Prix", 89.9, '#,##0.00 "CHF"', "89.90 CHF"),
        ("Prix", 120, '"à partir de "0" €"', "à partir de 120 €"),
        ("Prix", 120, "[$£-809]#,##0.00", "£120"),
        ("Prix", 89.9, r'_-* #,##0.00\ "€"_-;\-* #,##0.00\ "€"_-;_-* "-"??\ "€"_-;_-@_-', "89,90 €"),
        ("Prix", 100 / 3, "0.00", "33,33 €"),
        ("Prix (CHF)", 120, "General", "120 CHF"),
        ("Prix (€)", 120, "General", "120 €"),
    ],
)
def test_a_price_keeps_what_its_format_says(tmp_path, heading, number, code, told):
    book = Workbook()
    book.active.append(("Soin", "Durée", "Intervalle", heading))
    book.active.append(("LED", 1.5, 3, number))
    for address, each in {"B2": '0.0" h"', "C2": '0" semaines"', "D2": code}.items():
        book.active[address].number_format = each
    book.save(tmp_path / "table.xlsx")
    (led,) = read_table_file(tmp_path / "table.xlsx")[0]
    assert (led.duration, led.interval_days) == (90, 21)
    assert Wording(a_clinic(), TABLE, "fr").price(led.price).split() == told.split()


def test_google_shows_a_price_with_its_format():
    price = {"effectiveValue": {"numberValue": 1200}, "formattedValue": "dès 1 200,00 CHF"}
    texts = [[{"formattedValue": t} for t in row] for row in (("Soin", "Durée", "Prix"), ("LED", "30"))]
    rows = [{"values": texts[0]}, {"values": [*texts[1], price]}]
    page = read_page({"properties": {"title": "Soins"}, "data": [{"rowData": rows}]}, Palette({}))
    assert read_table(page.tab, "soins")[0]["led"].price == "dès 1200 CHF"


@pytest.mark.parametrize(
    ("header", "merges"),
    [
        ("Soin|Temps||Salle|Prix\n|Préparation|Soin||HT|TTC", [(1, 1, 2, 1), (1, 2, 1, 3), (1, 4, 2, 4)]),
        ("Soin|Temps||Salle|Prix\n|Préparation|Soin||HT|TTC", []),
        ("|Temps|||Prix\nSoin|Préparation|Soin|Salle|HT|TTC", []),
        ("Soin|Préparation|Durée|Salle|Prix\n|(min)|(min)||HT|TTC", []),
        ("|||Salle|Prix\nSoin|Préparation|Durée||HT|TTC", [(1, 4, 2, 4), (1, 5, 1, 6)]),
        ("Temps des soins\nSoin|Préparation|Durée|Salle|Prix HT|Prix TTC", [(1, 1, 1, 6)]),
        ("Soin|Préparation|Durée|Salle|Prix HT|Prix TTC\nVISAGE", [(2, 1, 2, 6)]),
    ],
)
def test_headings_on_two_rows(header, merges):
    (peel,), problems = read_table(tab(header, "Peel|15|30|Salle 1|100|120", merges=merges), "soins")
    assert (peel.preparation, peel.duration, peel.rooms, peel.price) == (15, 30, ("Salle 1",), "120")
    assert problems == ()


@pytest.mark.parametrize("mark", ['"', "''", "〃", "»", "Idem", "id.", "↓"])
def test_a_ditto_mark_repeats_the_value_above(mark):
    headings, row = "Salles|Praticien|Intervalle|Réservable|Prix", "Salle 1|Dr Roy|21|non|120"
    assert read(headings, row, *["|".join([mark] * 5)] * 2) == read(headings, row, row, row)


@pytest.mark.parametrize("heading", ["Salles", "Ressource", "Intervalle"])
@pytest.mark.parametrize("rows", [('"',), ("", "idem"), ("?",)])
def test_a_mark_that_stands_for_nothing_goes_to_reception(heading, rows):
    assert list(read(heading, *rows)[0])[-1].fault


@pytest.mark.parametrize(
    ("heading", "typed", "expected"),
    [
        ("Durée (h)", ("1.30", "0,45", "0.3", "0.25", "1", "1h30"), [0, 0, 0, 0, 60, 90]),
        ("Durée", ("1.30 h", "1,50 heures", "45"), [0, 0, 45]),
        ("Durée (h)", ("1,5", "0.25", "0.75", "2.00"), [90, 15, 45, 120]),
        ("Durée (h ou min)", ("10", "1 h"), [10, 60]),
    ],
)
def test_hours_that_may_be_hours_and_minutes_are_not_guessed(heading, typed, expected):
    table, problems = read_table(tab(f"Soin|{heading}", *(f"S{n}|{t}" for n, t in enumerate(typed))), "soins")
    assert [each.duration for each in table] == expected
    assert sum("decimal hours" in each.message for each in problems) == expected.count(0)


@pytest.mark.parametrize(
    ("heading", "text", "needs"),
    [
        ("Praticien", "Marie ou Thomas", [("Marie", "Thomas")]),
        ("Praticien", "Marie, Thomas", [("Marie", "Thomas")]),
        ("Praticien", "Dr Roy et Marie ou Thomas", [("Dr Roy",), ("Marie", "Thomas")]),
        ("Appareil", "Laser, Lampe", [("Laser",), ("Lampe",)]),
        ("Ressource", "Roy + Lampe", [("Roy",), ("Lampe",)]),
    ],
)
def test_either_or_both(heading, text, needs):
    assert [need.any_of for need in column("all_needs", heading, text)[0]] == needs


def test_deposits():
    assert column("deposit", "Acompte (€)", "50", "30 %", "non", "0", "") == ["50 €", "30 %", "", "", ""]
    assert column("deposit", "Acompte versé le", "12/01") == [""]
