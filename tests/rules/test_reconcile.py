from domain.reconcile import Divergence, compare
from domain.treatment import Table, Treatment

TABLE = Table([Treatment("meso", "Mésothérapie", 25, 20), Treatment("needling", "Microneedling", 45, 30)])


def printed(*rows):
    return Table(Treatment(name, name, *figures) for name, *figures in rows)


def test_case_accents_and_spacing_are_no_divergence():
    assert compare(TABLE, printed(("MESOTHERAPIE ", 25, 20), ("Micro needling", 45, 30))) == []


def test_every_figure_that_differs_is_listed():
    assert compare(TABLE, printed(("Mésothérapie", 30, 15), ("Microneedling", 45, 30))) == [
        Divergence("meso", "preparation", 20, 15),
        Divergence("meso", "duration", 25, 30),
    ]


def test_a_near_name_is_suggested_and_never_matched():
    assert compare(TABLE, printed(("Mésothérapie", 25, 20), ("Micronedling", 60, 30))) == [
        Divergence("needling", "missing_from_printed", suggestion="Micronedling"),
        Divergence("Micronedling", "missing_from_table", suggestion="Microneedling"),
    ]


def test_the_figures_of_a_faulty_row_are_not_compared():
    other = Table([TABLE["meso"], Treatment("x", "Microneedling", 0, fault="its duration is blank")])
    assert compare(TABLE, other) == [Divergence("needling", "unreadable", None, "its duration is blank")]
