"""A practice for tests, whose columns are either its practitioners or its rooms."""

from domain.treatment import Need, Table, Treatment
from tests.clinic import DAYS, Grid, settings

PEOPLE = ["Marie", "Thomas", "Dr Roy", "Salle 4"]
ROOMS = ["Salle 1", "Salle 2", "Salle 3"]
PHYSIO, MARIE, THOMAS, ROY = (
    Need(names, person=True) for names in (("Marie", "Thomas"), ("Marie",), ("Thomas",), ("Dr Roy",))
)
LASER = Need(("Laser",), person=False)
TABLE = Table(
    [
        Treatment("kine", "Kiné", 30, needs=(PHYSIO,)),
        Treatment("drainage", "Drainage", 60, needs=(PHYSIO,), interval_days=7),
        Treatment("perinee", "Périnée", 30, needs=(MARIE,)),
        Treatment("botox", "Botox", 30, needs=(ROY,)),
        Treatment("laser-antalgique", "Laser antalgique", 30, needs=(THOMAS, LASER)),
        Treatment("laser-maillot", "Laser maillot", 30, needs=(ROY, LASER)),
    ]
)


def practice(columns=PEOPLE, table=TABLE, days=DAYS, **policy):
    clinic = settings(policy={"relatives": True, "swaps": True, "combinations": []} | policy)
    return Grid.blank(clinic, table, days, columns, step=30)
