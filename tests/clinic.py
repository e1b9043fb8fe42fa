"""A small clinic for tests: two weeks from Monday 11 January 2027, two rooms, 15-minute cells, all open."""

from datetime import date, datetime, timedelta

from adapters.sheets.memory import MemorySheet
from domain.clinic import Clinic
from domain.planning.search import Search
from domain.planning.visit import Visit
from domain.treatment import Kind, Table, Treatment

NOW = datetime(2027, 1, 11, 9)
YELLOW, GREY, GREEN = "#FFF2CC", "#D9D9D9", "#C6EFCE"
CAMILLE, NADIA, PAUL = "+33639980001", "+33639980002", "+33639980003"
DAYS = [day for n in range(-7, 13) if (day := NOW.date() + timedelta(n)).weekday() < 6]
TABLE = Table(
    [
        Treatment("consultation", "Consultation", 30, kind=Kind.CONSULTATION, price="60"),
        Treatment("suivi", "Visite de suivi", 15, other_names=("suivi",), kind=Kind.FOLLOW_UP),
        Treatment("peeling", "Peeling", 30, 15, ("peel",), price="120", advice="Pas de soleil la veille."),
        Treatment("led", "LED", 25, 5, price="45"),
        Treatment("drainage", "Drainage", 45, rooms=("Salle 2",), interval_days=7),
        Treatment("laser-dos", "Laser dos", 45, 15, ("back laser",), resources=("Laser",)),
        Treatment("laser-jambes", "Laser jambes", 60, 15, ("leg laser",), resources=("laser",)),
        Treatment("botox", "Botox", 20, 10, consultation_first=True),
        Treatment("cryo", "Cryolipolyse", 75, 15, bookable=False),
        Treatment("meso", "Mésothérapie", 0, fault="its duration is blank"),
    ]
)
_BLANKS = {}
_WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]


def at(text):
    """ "Thu 15:00" is this week's; "next Thu 15:00" and "last Thu 15:00" are a week away."""
    *week, weekday, clock = text.split()
    shift = {"next": 7, "last": -7}[week[0]] if week else 0
    day = NOW.date() + timedelta(_WEEKDAYS.index(weekday) + shift)
    return datetime.fromisoformat(f"{day}T{clock:0>5}")


def settings(**sections):
    base = {
        "clinic": {
            "name": "Cabinet Test",
            "address": "1 rue des Essais, Lyon",
            "phone": "01 99 00 12 34",
            "emergency_numbers": ["15", "112"],
        },
        "colours": {"reserved": [YELLOW], "closed": [GREY]},
        "policy": {"combinations": [["peeling", "led"]]},
        "reception": {"diary_warning_days": 0},
        "answers": [{"keywords": ["parking"], "fr": "Parking gratuit.", "en": "Free parking."}],
    }
    merged = {
        name: base.get(name, {}) | values for name, values in sections.items() if isinstance(values, dict)
    }
    return Clinic.model_validate(base | sections | merged)


class Grid(MemorySheet):
    """Reception's hand, by day and time."""

    @classmethod
    def blank(cls, clinic, table, days, rooms, *hours, **options):
        """Tests draw the same few grids again and again, so each is read once and copied."""
        key = clinic.model_dump_json(), table, tuple(days), tuple(rooms), hours, tuple(options.items())
        if key not in _BLANKS:
            _BLANKS[key] = MemorySheet.blank(clinic, table, days, rooms, *hours, **options)
        return cls.copy_of(_BLANKS[key])

    @classmethod
    def new(cls, clinic=None, days: list[date] = DAYS, **options):
        return cls.blank(clinic or settings(), TABLE, days, ["Salle 1", "Salle 2"], **options)

    def cell(self, when, room="Salle 1"):
        moment = at(when) if isinstance(when, str) else when
        down, self.down = self.down, False
        lane = self.read().lane(moment.date(), room)
        self.down = down
        return next(cell for cell in lane if cell.start == moment)

    def write(self, when, text, room="Salle 1"):
        self.type(self.cell(when, room).place, text)

    def fill(self, start, end, colour, rooms=("Salle 1", "Salle 2")):
        for cell in list(self.read().cells()):
            if cell.room in rooms and at(start) <= cell.start < at(end):
                self.paint(cell.place, colour)

    def entries(self):
        return self.read().entries

    def ours(self):
        return [entry for entry in self.entries() if entry.reference]

    def erase(self, entry):
        for cell in entry.cells:
            self.type(cell.place, "")

    def cut_and_paste(self, entry, when, room="Salle 1"):
        self.erase(entry)
        for cell in entry.cells:
            self.write(at(when) + (cell.start - entry.start), cell.text, room)

    def search(self, *codes, now=NOW, **options):
        return Search(self.read(), self.clinic, Visit(TABLE, codes), now, **options)
