"""Words and marks in and around a grid. "." is an open cell, "x" a closed one and "?" a doubt."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from adapters.sheets.plain import Border, Shape
from bot.cli import app
from domain.errors import BadInput
from domain.schedule import Area, Why
from tests.sheets.clinics import GREEN, GREY, YELLOW, a_clinic
from tests.sheets.test_grid import TIMES, open_days, read, spans, tab

GRIDS = Path(__file__).parents[1] / "data" / "grids"
HOURS = ["9h", "10h", "11h", "12h", "14h", "15h", "16h", "17h"]
DAY = "\n".join(HOURS)
HALVES = ["9h", "9h30", "10h", "10h30", "11h", "11h30", "12h", "12h30"]
SHUT, DOUBT = "xxxxxxxx", "????????"
WEEK = "|Lundi 11/01||Mardi 12/01||Mercredi 13/01\n|Inès|Maud|Inès|Maud|Inès|Maud"


def drawn(schedule):
    """As {"12 Maud": "xx......"}, for each column that is not wholly open."""
    signs = {Why.OPEN: ".", Why.UNEXPLAINED: "?", Why.TAKEN: "T", Why.OVERRUN: "o", Why.RESERVED: "r"}
    lanes = {
        f"{day.day} {room}": "".join(signs.get(cell.why, "x") for cell in cells)
        for day, rooms in schedule.days.items()
        for room, cells in rooms.items()
    }
    return {name: cells for name, cells in lanes.items() if cells.strip(".")}


def column(times, cells):
    """Maud's column on the 12th, with these texts by time."""
    return tab("Mardi 12/01", "|Maud", *(f"{time}|{cells.get(time, '')}" for time in times))


def kinds(schedule):
    return [each.kind for each in schedule.problems if each.kind != "too-short"]


@pytest.mark.parametrize("folder", sorted(GRIDS.glob("*/")), ids=lambda folder: folder.name)
def test_a_desks_workbook_offers_exactly_its_open_starts(folder, tmp_path):
    truth = json.loads((folder / "expected.json").read_text("utf-8"))
    settings = (
        (folder / "clinic.toml")
        .read_text("utf-8")
        .replace("[schedule]", '[schedule]\nfree_words = ["libre"]')
    )
    (tmp_path / "clinic.toml").write_text(settings, "utf-8")
    for name in ("planning.xlsx", "soins.csv"):
        (tmp_path / name).write_bytes((folder / name).read_bytes())

    said = CliRunner().invoke(
        app, ["slots", str(tmp_path), truth["treatment"], "--json", "--now", truth["now"]]
    )

    offered = {
        (s["room"], s["start"]) for s in json.loads(said.stdout) if truth["from"] <= s["start"] < truth["to"]
    }
    assert offered == {(slot["room"], slot["start"]) for slot in truth["open"]}


@pytest.mark.parametrize(
    ("says", "cells"),
    [
        *((says, SHUT) for says in ("absente", "(CONGÉS)", "- RTT", "en formation", "off", ": pas de rdv")),
        ("(ne travaille pas)", SHUT),
        ("(à partir de 11h)", "xx......"),
        ("arrive à 10h30", "xx......"),
        ("(jusqu'à 16h)", "......xx"),
        ("- part à 15h", ".....xxx"),
        ("9h-12h", "...xxxxx"),
        ("10-16", "x.....xx"),
        ("(9h-11h / 15h-18h)", "..xxx..."),
        ("(matin)", "...xxxxx"),
        ("après-midi seulement", "xxxx...."),
        ("absente le matin", "xxxx...."),
        ("(absente jusqu'à 11h)", "xx......"),
        ("absente de 14h à 16h (dentiste)", "....xx.."),
        ("(pas avant 10h)", "x......."),
        ("(9h-18h, pause 12h-15h)", "...xx..."),
        ("(part à 10h, retour 15h)", ".xxxx..."),
        ("(from 2pm)", "xxxx...."),
        ("(10am to 3pm)", "x....xxx"),
        ("(absente mardi)", SHUT),
        ("(lundi et mercredi)", SHUT),
        ("(semaines paires)", DOUBT),
        ("(au bloc jusqu'à 11h)", "xx......"),
        ("(ne sera là qu'à 11h)", "xx......"),
        ("(Lyon jusqu'à 15h)", DOUBT),
        ("(Lyon le matin)", DOUBT),
        ("(absente, nous rejoint vers 11h)", DOUBT),
        *((says, DOUBT) for says in ("(Toulouse)", "grippe", "?", "*", "DENTISTE", "(dentiste 14h-15h)")),
        ("(jusqu'à 11h puis formation)", DOUBT),
        ("(chez sa mère pour la journée)", DOUBT),
    ],
)
def test_a_heading_limits_its_column_whose_entries_still_count(says, cells):
    header = WEEK.replace("Maud|Inès|Maud|Inès", f"Maud|Inès|Maud {says}|Inès")
    schedule = read(tab(header, DAY))
    assert drawn(schedule) == {"12 Maud": cells}
    assert schedule.problems

    (entry,) = read(tab(header, DAY.replace("17h", "17h||||Roux LED"))).entries
    assert (entry.room, entry.start.hour) == ("Maud", 17)


@pytest.mark.parametrize(
    "heading", ["Maud (ostéopathe)", "Maud - cabine 2", "Maud Durand", "Salle bleue", "Salle de repos"]
)
def test_a_heading_that_only_describes_its_room_is_its_name(heading):
    assert open_days(read(tab("12/01", f"|Inès|{heading}", DAY))) == ["01-12 Inès B", f"01-12 {heading} C"]


def test_words_with_a_name_are_part_of_it_if_every_tab_has_them():
    def days(*headings):
        return drawn(
            read(*(tab(f"1{n}/01", f"|{each}", DAY, title=f"Feuil{n}") for n, each in enumerate(headings, 1)))
        )

    assert days("Maud (Lyon)", "Maud (Lyon)") == {}
    assert days("Maud", "Maud (Lyon)") == {"12 Maud": DOUBT}
    assert days("Maud", "Maud", "Maud", "Maud", "Toulouse") == {"15 Toulouse": DOUBT}


@pytest.mark.parametrize("where", ["title", "footer", "side", "other tab"])
@pytest.mark.parametrize(
    ("says", "closed"),
    [
        ("Cabinet fermé le mardi 12 janvier", {"12 Inès": SHUT, "12 Maud": SHUT}),
        ("Maud absente du 12 au 13/01", {"12 Maud": SHUT, "13 Maud": SHUT}),
        ("Maud en congés les 11 et 13 janvier", {"11 Maud": SHUT, "13 Maud": SHUT}),
        ("Maud absente lundi, Inès mercredi matin", {"11 Maud": SHUT, "13 Inès": "xxxx...."}),
        ("Inès et Maud en formation mercredi après-midi", {"13 Inès": "...xxxxx", "13 Maud": "...xxxxx"}),
        ("Maud en arrêt jusqu'au 12/01", {"11 Maud": SHUT, "12 Maud": SHUT}),
        ("Maud absente à partir du 13 janvier", {"13 Maud": SHUT}),
        ("Maud : retour le 12/01", {"11 Maud": SHUT}),
        ("Mardi : réunion d'équipe de 14h à 15h", {"12 Inès": "....x...", "12 Maud": "....x..."}),
        ("Maud part à 16h le mercredi", {"13 Maud": "......xx"}),
        ("Clinic closed Jan 12-13", {f"{day} {room}": SHUT for day in (12, 13) for room in ("Inès", "Maud")}),
        ("Fermeture du 15 au 20 février", {}),
    ],
)
def test_a_notice_is_obeyed_wherever_it_is_written(where, says, closed):
    tabs = {
        "title": [tab(says, WEEK, DAY)],
        "footer": [tab(WEEK, DAY, "", says)],
        "side": [tab(WEEK, DAY.replace("11h", f"11h||||||||{says}"))],
        "other tab": [tab(WEEK, DAY), tab(says, title="Infos")],
    }
    assert drawn(read(*tabs[where])) == closed


@pytest.mark.parametrize(
    "says",
    [
        "Cabinet du Parc, semaine du 11 au 16 janvier",
        "Les Mains d'Or",
        "Ouvert du lundi au vendredi de 9h à 18h",
        "Rappeler Mme Roux avant 16h",
        "Mme Roux absente mardi",
        "Livraison mardi 10h-11h",
        "Anniversaire de Maud le 12/01",
        "Ne pas oublier les clés",
        "Gris = fermé",
        "Tout RDV non annulé 24h à l'avance est dû",
        "En cas d'absence, prévenir Maud",
        "Vacances scolaires",
        "Maud 06 39 98 00 01",
    ],
)
def test_words_that_limit_nothing_close_nothing(says):
    assert drawn(read(tab(says, WEEK, DAY))) == drawn(read(tab(WEEK, DAY, "", says))) == {}


@pytest.mark.parametrize(
    ("header", "closed"),
    [
        (f"{WEEK}\n||||absente", {"12 Maud": SHUT}),
        (
            f"{WEEK}\nHoraires|9h-18h|9h-18h|9h-18h|14h-18h|9h-12h|9h-18h",
            {"12 Maud": "xxxx....", "13 Inès": "...xxxxx"},
        ),
        (f"{WEEK}\n|présente|présente|présente|absente|présente|présente", {"12 Maud": SHUT}),
        (f"{WEEK}\n|Kiné|Ostéo|Kiné|Ostéo|Kiné|Ostéo", {}),
        (f"{WEEK}\n||||Toulouse", {"12 Maud": DOUBT}),
        (f"|||Inventaire\n{WEEK}", {"12 Inès": DOUBT, "12 Maud": DOUBT}),
        (WEEK.replace("12/01", "12/01 - inventaire"), {"12 Inès": DOUBT, "12 Maud": DOUBT}),
        (WEEK.replace("12/01", "12/01 (fermeture à 16h)"), {"12 Inès": "......xx", "12 Maud": "......xx"}),
        (WEEK.replace("12/01", "12/01 matin"), {"12 Inès": "...xxxxx", "12 Maud": "...xxxxx"}),
        (WEEK.replace("12/01", "12/01 (Maud absente)"), {"12 Maud": SHUT}),
        (f"Maud chez le notaire mardi\n{WEEK}", {"12 Maud": DOUBT}),
        ("Mardi 12/01\n|Inès|Maud\n|9h-12h|14h-18h", {"12 Inès": "...xxxxx", "12 Maud": "xxxx...."}),
        (f"Jamais le mercredi matin\n{WEEK}", {"13 Inès": "xxxx....", "13 Maud": "xxxx...."}),
        (f"Maud à Toulouse\n{WEEK}", {f"{day} Maud": DOUBT for day in (11, 12, 13)}),
        (f"Cabinet : inventaire le 12/01\n{WEEK}", {"12 Inès": DOUBT, "12 Maud": DOUBT}),
        ("Planning provisoire\nMardi 12/01\n|Maud", {"12 Maud": SHUT}),
        ("Merci de ne pas prendre de RDV\nMardi 12/01\n|Maud", {"12 Maud": SHUT}),
        ("Mardi 12/01\n|:00|:30", {"12 :00": SHUT, "12 :30": SHUT}),
        ("Mardi 12/01\nMaud absente\n|Inès|Maud", {"12 Maud": SHUT}),
        ("Mardi 12/01\nInventaire\n|Inès|Maud", {"12 Inès": DOUBT, "12 Maud": DOUBT}),
        ("Mardi 12/01\n|Inès|ABSENTE - Maud", {"12 Maud": SHUT}),
    ],
)
def test_words_in_a_header_bear_on_the_columns_under_them(header, closed):
    assert drawn(read(tab(header, DAY))) == closed


def test_a_list_of_absences_is_read_line_by_line():
    listed = tab("Qui|Du|Au", "Maud|12/01/2027|13/01/2027", "Inès|11/01/2027", title="Congés")
    beside = tab(WEEK, DAY.replace("9h", "9h||||||||Absences").replace("10h", "10h||||||||Maud|mardi"))
    assert drawn(read(tab(WEEK, DAY), listed)) == {"11 Inès": SHUT, "12 Maud": SHUT, "13 Maud": SHUT}
    assert drawn(read(beside)) == {"12 Maud": SHUT}


def test_a_tabs_name_may_close_it():
    assert drawn(read(tab("|12/01", DAY, title="Maud (congés)"))) == {"12 Maud": SHUT}


def test_the_absence_of_someone_with_no_column_is_reported():
    schedule = read(tab(WEEK, DAY, "", "Sophie absente mardi"))
    assert (drawn(schedule), kinds(schedule)) == ({}, ["unplaced-words"])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"9h": "CONGÉS"}, SHUT),
        ({"12h": "RTT"}, SHUT),
        ({"9h": "absente", "15h": "Roux LED"}, "xxxxxTxx"),
        ({"14h": "Formation"}, "....xxxx"),
        ({"11h": "fermé", "15h": "Roux LED"}, "..xxxT.."),
        ({"9h": "Formation", "10h": '"'}, "xx......"),
        ({"9h": "Absente", "10h": "↓"}, SHUT),
        ({"9h": "absente", "10h": "absente"}, "xx......"),
        ({"15h": "part à 15h30"}, ".....xxx"),
        ({"9h": "Maud arrive à 11h"}, "xx......"),
        ({"9h": "à partir de 14h"}, "xxxx...."),
        ({"9h": "absente l'après-midi"}, "x..xxxxx"),
        ({"9h": "réunion 15h-16h"}, "x....x.."),
        ({"10h": "en tournée le reste de la matinée"}, ".xxx...."),
        ({"12h": "Pause"}, "...T...."),
        ({"10h": "Roux absent"}, ".T......"),
        ({"10h": "Mme Roux part à 11h"}, ".T......"),
    ],
)
def test_words_in_a_cell_may_close_more_than_the_cell(cells, expected):
    assert drawn(read(column(HOURS, cells))) == {"12 Maud": expected}


def test_an_absence_in_a_cell_is_no_appointment_and_may_name_other_days():
    schedule = read(tab(WEEK, DAY.replace("9h", "9h||Congés jusqu'au 12/01|||Férié")))
    assert drawn(schedule) == dict.fromkeys(("11 Maud", "12 Maud", "13 Inès", "13 Maud"), SHUT)
    assert schedule.entries == ()


def test_a_lone_word_unlike_the_desks_entries_may_stand_for_the_day():
    schedule = read(tab("12/01", "|Inès|Maud", DAY.replace("9h", "9h|Roux LED|TOULOUSE")))
    assert (drawn(schedule)["12 Maud"], kinds(schedule)) == ("T???????", ["unread-words"])


@pytest.mark.parametrize(
    ("says", "expected"),
    [
        *(
            (says, ".Too....")
            for says in ("1h30", "(90 min)", "90'", "1,5 h", "1 h 30", "1:30", "+ 1h", "x3")
        ),
        *(
            (says, ".Too....")
            for says in ("→ 11h", "fin 11h", "9h30-11h", "9.30-11.00", "9:30 to 11", "until 11am")
        ),
        *((says, ".Tooo...") for says in ("(2h)", "deux heures", "2 hrs", "1h, LED + 1h")),
        *((says, ".To.....") for says in ("9h45", "à 9:40", "9.45", "9h30 (retard 15 min)", "double")),
        ("9h15", "oT......"),
        *(
            (says, ".T......")
            for says in ("06.39.98.10.30", "9h30 06 39 98 00 11", "45 €", "3/10", "le 12.01.2027")
        ),
    ],
)
def test_an_entry_starts_and_ends_when_it_says(says, expected):
    assert drawn(read(column(HALVES, {"9h30": f"Roux LED {says}"}))) == {"12 Maud": expected}


@pytest.mark.parametrize("mark", ["fin", "Fin Roux", "↑", "┘", "end"])
def test_an_end_mark_shows_an_entrys_length(mark):
    assert drawn(read(column(HALVES, {"9h30": "Roux LED", "11h": mark}))) == {"12 Maud": ".TTTT..."}


@pytest.mark.parametrize(
    ("usual", "box", "expected"),
    [
        (Border(), (Border(2, 2, 0, 2), Border(0, 2, 0, 2), Border(0, 2, 2, 2)), ".TTT...."),
        (Border(2, 2, 2, 2), (Border(4, 4, 2, 4), Border(2, 4, 2, 4), Border(2, 4, 4, 4)), ".TTT...."),
        (Border(2, 2, 2, 2), (Border(2, 2, 0, 2), Border(0, 2, 0, 2), Border(0, 2, 2, 2)), ".TTT...."),
        (Border(0, 3, 0, 3), (Border(0, 3, 0, 3), Border(2, 3, 0, 3), Border(0, 3, 0, 3)), ".T......"),
    ],
)
def test_a_frame_shows_an_entrys_length_and_ruling_does_not(usual, box, expected):
    grid = column(HALVES, {"9h30": "Roux LED"})
    borders = dict.fromkeys(range(3, 11), usual) | dict(enumerate(box, 4))
    ruled = grid.with_cells(
        {(row, 2): grid.at(row, 2)._replace(border=each) for row, each in borders.items()}
    )
    assert drawn(read(ruled)) == {"12 Maud": expected}


@pytest.mark.parametrize(
    ("spots", "look", "closed"),
    [
        ([(2, 5)], {"fill": GREY}, {"12 Maud": SHUT}),
        ([(2, 5)], {"fill": GREEN}, {"12 Maud": DOUBT}),
        ([(1, 4)], {"fill": YELLOW}, {"12 Inès": "r" * 8, "12 Maud": "r" * 8}),
        (
            [(5, 1)],
            {"struck": True},
            {f"{d} {room}": "..x....." for d in (11, 12, 13) for room in ("Inès", "Maud")},
        ),
        ([(2, 3), (2, 5), (2, 7)], {"fill": GREEN}, {}),
        ([(2, column) for column in range(2, 8)], {"fill": GREY}, {}),
        ([(row, 1) for row in range(3, 11, 2)], {"fill": GREY}, {}),
    ],
)
def test_a_mark_on_a_label_holds_for_its_cells_unless_it_is_a_style(spots, look, closed):
    grid = tab(WEEK, DAY)
    assert drawn(read(grid.with_cells({spot: grid.at(*spot)._replace(**look) for spot in spots}))) == closed


def test_a_legend_or_a_footnote_explains_a_mark_on_a_label():
    grid = tab(
        WEEK.replace("Maud|Inès|Maud", "Maud *|Inès|Maud", 1),
        DAY,
        "",
        "|repos",
        "|matin seulement",
        "* part à 16h",
    )
    painted = {(2, 5): GREEN, (2, 6): "#9BC2E6", (12, 1): GREEN, (13, 1): "#9BC2E6"}
    schedule = read(
        grid.with_cells({spot: grid.at(*spot)._replace(fill=fill) for spot, fill in painted.items()})
    )
    assert drawn(schedule) == {"11 Maud": "......xx", "12 Maud": SHUT, "13 Inès": "...xxxxx"}


def test_a_word_spelled_down_a_column_closes_it():
    assert "." not in drawn(read(column(HOURS, {"10h": "R", "12h": "T", "15h": "T"})))["12 Maud"]


@pytest.mark.parametrize(
    ("says", "cells"), [("enfant malade, ne vient pas", "xxx"), ("Toulouse", "???"), ("RAS", "")]
)
def test_with_times_across_the_words_that_end_a_row_are_that_rows(says, cells):
    schedule = read(tab("12/01|9h|10h|11h|Obs.", "Inès", f"Maud||||{says}"))
    assert drawn(schedule) == ({"12 Maud": cells} if cells else {})


def test_words_over_half_a_day_stay_in_that_half():
    halves = ["12/01", "MATIN (sans Maud)||||APRÈS-MIDI", "|Inès|Maud|||Inès|Maud"]
    rows = (f"{morning}||||{afternoon}" for morning, afternoon in zip(HOURS[:4], HOURS[4:], strict=True))
    assert drawn(read(tab(*halves, *rows, merges=[(1, 1, 1, 7), (2, 1, 2, 3), (2, 5, 2, 7)]))) == {
        "12 Maud": "????...."
    }


@pytest.mark.parametrize(
    ("says", "days"), [("tous les mardis", [19, 26]), ("chaque semaine jusqu'au 20/01", [19])]
)
def test_an_entry_that_comes_back_keeps_its_time_in_later_weeks(says, days):
    schedule = read(tab("|12/01|13/01|19/01|26/01", DAY.replace("10h", f"10h|Roux LED {says}"), title="Maud"))
    assert drawn(schedule) == {"12 Maud": ".T......"} | {f"{day} Maud": ".?......" for day in days}


def test_a_name_a_treatment_and_a_number_down_three_cells_are_one_entry():
    schedule = read(
        column(HALVES, {"9h": "Mme Roux", "9h30": "LED", "10h": "06 39 98 00 11", "10h30": "LED Blanc"})
    )
    assert [(each.name, each.phone, len(each.cells)) for each in schedule.entries] == [
        ("Roux", "+33639980011", 3),
        ("Blanc", None, 1),
    ]


@pytest.mark.parametrize("title", ["Cabinet Roux, soins à domicile", "Planning - La Ferme du Repos"])
def test_a_clinics_name_is_no_absence(title):
    clinic = a_clinic(clinic={"name": "La Ferme du Repos", "address": "1 rue", "phone": "01"})
    assert drawn(read(tab(title, WEEK, DAY), clinic=clinic)) == {}


def test_an_entry_with_another_columns_person_keeps_their_time_too():
    rows = DAY.replace("10h", "10h|Roux LED avec Maud").replace("15h", "15h|Blanc LED avec sa fille")
    assert drawn(read(tab("12/01", "|Inès|Maud", rows))) == {"12 Inès": ".T...T..", "12 Maud": ".?......"}


def test_comments_are_read_on_labels_and_in_cells():
    comments = {(2, 3): "part à 16h", (2, 5): "Toulouse", (1, 6): "Rappeler le labo", (3, 2): "dure 3h"}
    grid = replace(tab(WEEK, DAY.replace("9h", "9h|Roux LED")), comments=comments)
    assert drawn(read(grid)) == {"11 Inès": "T??.....", "11 Maud": "......xx", "12 Maud": DOUBT}


def test_words_beside_some_rows_close_those_rows():
    rows = DAY.replace("12h", "12h|||Pause déjeuner").replace("15h", "15h|||FERMÉ")
    assert drawn(read(tab("12/01", "|Maud", rows, merges=[(8, 4, 9, 4)]))) == {"12 Maud": "...x.xx."}


def test_cells_under_a_shape_are_closed_and_its_words_are_read():
    shapes = Shape(Area(4, 2, 5, 2)), Shape(Area(3, 10, 4, 12), "Maud absente mardi")
    schedule = read(replace(tab(WEEK, DAY), shapes=shapes))
    assert drawn(schedule) == {"11 Inès": ".xx.....", "12 Maud": SHUT}
    assert kinds(schedule) == ["covered", "closed-room"]


@pytest.mark.parametrize(
    "headings", ["Salle 1|Salle 2|Divers travaux", "Salle 1|Salle 2|Linge", "Inès|Maud|Livraisons"]
)
def test_an_empty_last_column_is_a_room_only_on_evidence(headings):
    assert [each[-1] for each in open_days(read(tab("12/01", f"|{headings}", DAY)))] == ["B", "C"]


def test_free_words_open_cells_only_once_they_are_listed():
    grid = column(HOURS, dict.fromkeys(HOURS[:7], "Libre"))
    listed, unlisted = read(grid, clinic=a_clinic(schedule={"free_words": ["libre"]})), read(grid)
    assert (drawn(listed), kinds(listed)) == ({"12 Maud": ".......?"}, ["blank-among-free"])
    assert (drawn(unlisted), kinds(unlisted)[0], unlisted.entries) == ({"12 Maud": DOUBT}, "free-word", ())


@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        (
            tab("|Jeudi 31/12|Samedi 2|Lundi 4", TIMES),
            ["01-02 Cabinet C", "01-04 Cabinet D", "12-31 Cabinet B"],
        ),
        (
            tab("|Lundi 11|Mardi 12 janvier|Mercredi", TIMES),
            ["01-11 Cabinet B", "01-12 Cabinet C", "01-13 Cabinet D"],
        ),
        (
            tab("||11/01|18/01", "Lundi|9h\n|10h\n|11h", "Jeudi|9h\n|10h\n|11h"),
            ["01-11 Cabinet C", "01-14 Cabinet C", "01-18 Cabinet D", "01-21 Cabinet D"],
        ),
        (
            tab("|Semaine du 11/01||Semaine du 18/01", "Mardi|A|B|A|B", TIMES, "Jeudi", TIMES),
            [
                f"01-{day} {room}"
                for day, rooms in {12: "BC", 14: "BC", 19: "DE", 21: "DE"}.items()
                for room in (f"A {rooms[0]}", f"B {rooms[1]}")
            ],
        ),
    ],
)
def test_a_date_is_completed_from_its_neighbours_or_its_week(grid, expected):
    assert open_days(read(grid)) == expected


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("8h 10h 14h 16h", "08:00-10:00 10:00-12:00 14:00-16:00 16:00-18:00"),
        ("9h 10h30 14h 15h30", "09:00-10:30 10:30-12:00 14:00-15:30 15:30-17:00"),
        ("9h-11h 11h-13h 14h-16h", "09:00-11:00 11:00-13:00 14:00-16:00"),
        ("9h 11h 14h 16h", "09:00-11:00 11:00-13:00 14:00-16:00 16:00-18:00"),
    ],
)
def test_steps_may_last_two_hours(labels, expected):
    assert spans(read(tab("12/01", *labels.split()))) == expected.split()


def test_what_looks_like_a_grid_and_was_not_read_is_reported():
    halves = tab("|Lundi 18/01|Mardi 19/01|Mercredi 20/01", "Matin", "Après-midi", title="Suite")
    unheaded = tab("12/01", "|A", "9h||Roux LED", "10h", "11h")
    problems = read(unheaded, halves).problems
    assert [(each.kind, each.where) for each in problems] == [
        ("unread-area", "Planning!C3"),
        ("unread-area", "Suite!B1"),
    ]
    with pytest.raises(BadInput, match="closest is at Suite!B1: these days have no run of three times"):
        read(halves)


def test_a_problem_beside_the_grid_is_past_once_its_days_are():
    schedule = read(tab("Maud absente mardi", WEEK, DAY))
    first, _, last = schedule.days
    assert (len(schedule.problems_since(first)), schedule.problems_since(last)) == (1, [])
