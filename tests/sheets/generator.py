"""Workbooks of every family, with spellings, offsets, steps and clutter drawn by chance, and their truth."""

from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from random import Random

from babel.dates import format_date

from adapters.sheets.plain import Plain, Tab
from domain.schedule import Area, Place
from tests.sheets.clinics import GREEN, GREY, YELLOW

FAMILIES = (
    "week",
    "rooms-over-days",
    "stacked",
    "side-by-side",
    "room",
    "day",
    "date-bands",
    "weeks-stacked",
)
ROOM_SETS = (
    ("Salle 1", "Salle 2", "Laser"),
    ("Dr Martin", "Dr Lê", "Sophie", "Marie-Anne"),
    ("Cabine A", "Cabine B"),
    ("Surgery 1", "Surgery 2", "Hygiene"),
    ("BOX 1", "BOX 2", "BOX 3", "BOX 4", "BOX 5"),
)
DATES = (
    *(
        ("fr", p)
        for p in ("EEEE d MMMM", "EEEE d MMMM y", "EEE dd/MM", "EEE d MMM", "EEEE dd/MM/y", "dd/MM/y")
    ),
    *(
        ("fr", p)
        for p in ("dd.MM.yy", "dd-MM-y", "y-MM-dd", "EEE dd.MM", "d MMMM y", "EEEE\nd MMM", "EEE dd-MM")
    ),
    *(
        ("fr", p)
        for p in ("dd/MM", "EEEE - d MMMM", "d MMM yy", "dd/MM (EEE)", "EEEE, 'le' d MMMM y", "d/M/yy")
    ),
    *(
        ("en", p)
        for p in ("EEE d MMM y", "EEEE, MMMM d, y", "EEE, MMM d", "d-MMM-yy", "EEEE d'th' MMMM", "d-MMM")
    ),
    *(("en", p) for p in ("EEE dd/MM", "MMM d, y", "EEEE 'the' d'th of' MMMM", "EEE y-MM-dd", "EEE d/M")),
    ("real", ""),
)
TIMES = (
    lambda h, m: f"{h}h{m:02}",
    lambda h, m: f"{h}h{m:02}" if m else f"{h}h",
    lambda h, m: f"{h} h {m:02}" if m else f"{h} H",
    lambda h, m: f"{h:02}:{m:02}",
    lambda h, m: f"{h:02}H{m:02} ",
    lambda h, m: f"{h}.{m:02}",
    lambda h, m: f"{h:02}:{m:02}:00",
    lambda h, m: f"{(h - 1) % 12 + 1}:{m:02} {'PM' if h >= 12 else 'AM'}",
    lambda h, m: f"{(h - 1) % 12 + 1}{f'.{m:02}' if m else ''}{'pm' if h >= 12 else 'am'}",
    lambda h, m: f"{(h - 1) % 12 + 1}:{m:02}\u202f{'p.m.' if h >= 12 else 'a.m.'}",
    lambda h, m: f"{(h - 1) % 12 + 1}:{m:02}",
    None,
)
DITTOS = ('"', "''", "〃", "↓", "|", "idem", "//", "”", "»", "-", "→", "Id.", "(suite)", "⬇️")
PHONES = ("06 39 98 {} {}", "06.39.98.{}.{}", "+33 6 39 98 {} {}", "63998{}{}", "0033 (0)6-39-98-{}-{}")
TREATMENTS = {"Peeling": 45, "LED": 30, "visite de suivi": 15, "LASER DOS": 60}
CLOSERS = (
    Plain(fill=YELLOW),
    Plain(fill=GREY),
    Plain(fill="#FFFDF0"),
    Plain(note=True),
    Plain(hatched=True),
    Plain(formula=True),
)
NOTES = (
    "Rappeler Mme Roux",
    "Livraison le 14/01",
    "Coursier : rappeler 14h-16h",
    "Commander des gants",
    "06 39 98 77 77",
)


@dataclass
class Truth:
    cells: dict = field(default_factory=dict)  # place: (room, start, end, open); no room is None
    entries: dict = field(default_factory=dict)  # place: phone


class Maker:
    def __init__(self, seed: int):
        self.chance = pick = Random(seed)
        self.family = FAMILIES[seed % len(FAMILIES)]
        self.turned = pick.random() < 0.35 or self.family == "date-bands"
        self.rooms = pick.choice(ROOM_SETS)
        if (
            self.family in ("week", "stacked", "day", "weeks-stacked", "side-by-side")
            and pick.random() < 0.25
        ):
            self.rooms = (None,)
        self.today = date(2026, 12, 1) + timedelta(days=pick.randrange(500))
        monday = self.today - timedelta(days=self.today.weekday() + 7)
        self.weeks = [
            [monday + timedelta(days=7 * w + d) for d in range(pick.choice((5, 6)))] for w in range(2)
        ]
        self.date_style, self.time_style = pick.choice(DATES), pick.choice(TIMES)
        self.case = pick.choice((str, str.upper, str.title))
        self.range_mark = pick.choice((None, None, None, " - ", "-", " à ", "–")) if self.time_style else None
        self.date_span = pick.choice(("merged", "merged", "first", "each", "middle"))
        self.split_weekday, self.lunch_row = pick.random() < 0.15, pick.random() < 0.4
        self.top, self.left = pick.randrange(1, 6), pick.randrange(1, 5)
        self.steps = self._steps()
        self.truth, self.tabs = Truth(), []
        getattr(self, "_" + self.family.replace("-", "_"))()
        self.tabs.append(Tab("Contacts", {(1, 1): Plain("Labo"), (1, 2): Plain("01 99 00 12 34")}))

    def __repr__(self):
        shown = ("family", "turned", "rooms", "date_style", "date_span", "split_weekday", "today", "steps")
        return " ".join(f"{name}={getattr(self, name)}" for name in shown)

    def _week(self):
        for number, days in enumerate(self.weeks, 1):
            self._open(self.chance.choice(("Sem {}", "S{}", "Week {}", "Feuil{}")).format(number))
            self._close(*self._days_across(self.top + 2, days, self.rooms, self.chance.random() < 0.3))

    def _weeks_stacked(self):
        self._open("Planning")
        row, width = self.top, 0
        for days in self.weeks:
            row, column = self._days_across(row + self.chance.choice((2, 3)), days, self.rooms)
            width = max(width, column)
        self._close(row, width)

    def _room(self):
        for room in self.rooms:
            self._open(room)
            self._close(*self._days_across(self.top + 2, self.weeks[0] + self.weeks[1], (None,), name=room))

    def _rooms_over_days(self):
        self._open("Agenda")
        row, column, days = self.top + 2, self.left + 1, self.weeks[1]
        self._axis(row + 2, self.left)
        for room in self.rooms:
            self._over(row, column, len(days), Plain(room))
            for day in days:
                self._put(row + 1, column, self._date(day))
                bottom = self._lane(row + 2, column, day, room)
                column += 1
        self._close(bottom, column)

    def _stacked(self):
        self._open("Planning")
        row, where = self.top + 1, self.chance.choice(("band", "corner", "left"))
        repeat, gap = where == "corner" or self.chance.random() < 0.7, self.chance.randrange(3)
        for index, day in enumerate(self.weeks[1]):
            row = self._one_day(row + 1 + gap, self.left + 1, day, where, repeat or not index)
        self._close(row, self.left + 2 + len(self.rooms))

    def _side_by_side(self):
        self._open("Semaine")
        column, where, gap = self.left, self.chance.choice(("band", "corner")), self.chance.randrange(3)
        for day in self.weeks[1]:
            row = self._one_day(self.top + 2, column, day, where, True)
            column += len(self.rooms) + 1 + gap
        self._close(row, column)

    def _day(self):
        where = self.chance.choice(("band", "corner", "title", "tab"))
        for index, day in enumerate(self.weeks[1]):
            label = " ".join(self._date(day).text.replace("/", "-").split())
            self._open(label if where == "tab" else f"Feuil{index + 1}")
            if where == "title":
                self._put(1, 1, Plain(f"Planning du {label}"))
            self._close(
                self._one_day(self.top + 2, self.left, day, where, True), self.left + len(self.rooms) + 1
            )

    def _date_bands(self):
        self._open("Diary")
        row, column = self.top + 2, self.left + 1
        self._axis(row + 1, self.left)
        for day in self.weeks[1]:
            self._put(row, column, self._date(day))
            for room in self.rooms:
                column += 1
                self._put(row, column, Plain(room))
                bottom = self._lane(row + 1, column, day, room)
            column += 1
        self._close(bottom, column)

    def _days_across(self, row, days, rooms, repeat_times=False, name=None):
        first = row + 1 + self.split_weekday + (rooms != (None,))
        column, spacer = self.left, self.chance.random() < 0.2
        for index, day in enumerate(days):
            if repeat_times or not index:
                self._axis(first, column)
                column += 1
            if self.split_weekday:
                self._over(row, column, len(rooms), Plain(self.case(format_date(day, "EEEE", "fr"))))
            self._over(row + self.split_weekday, column, len(rooms), self._date(day))
            for room in rooms:
                if room:
                    self._put(first - 1, column, Plain(room))
                bottom = self._lane(first, column, day, room or name)
                column += 1
            column += spacer
        if self.chance.random() < 0.2:
            self._axis(first, column)
        return bottom, column + 1

    def _one_day(self, row, column, day, where, with_rooms):
        """Returns the last row."""
        if where == "band":
            self._put(row, column, self._date(day))
            if self.date_span == "merged":
                self._merge(row, column, row, column + len(self.rooms))
            row += 1
        if where == "corner":
            self._put(row, column, self._date(day))
        elif with_rooms and self.chance.random() < 0.5:
            self._put(row, column, Plain("Heure"))
        first = row + 1 if with_rooms else row
        self._axis(first, column)
        for offset, room in enumerate(self.rooms, 1):
            if room and with_rooms:
                self._put(row, column + offset, Plain(room))
            bottom = self._lane(first, column + offset, day, room)
        if where == "left":
            self._put(first, column - 1, self._date(day))
            self._merge(first, column - 1, bottom, column - 1)
        return bottom

    def _steps(self):
        """Each row's minutes, with None for a row that only says "lunch"."""
        pick = self.chance
        morning = pick.choice((5, 10, 15, 15, 20, 30, 30, 45, 60))
        afternoon = pick.choice((10, 15, 20, 30)) if pick.random() < 0.3 else morning
        start, steps = 12 * 60 - morning * min(pick.randrange(4, 9), 240 // morning), []
        while start < 12 * 60:
            steps.append((start, start := start + morning))
        if pick.random() < 0.6:
            start += pick.choice((60, 90, 120))
            steps += [None] * self.lunch_row
        return steps + [
            (start + n * afternoon, start + (n + 1) * afternoon) for n in range(pick.randrange(3, 7))
        ]

    def _axis(self, row, column):
        for offset, step in enumerate(self.steps):
            if step is None:
                label = Plain("Pause déjeuner")
            elif self.time_style is None:
                label = Plain("time", timedelta(minutes=step[0]))
            else:
                ends = step if self.range_mark else step[:1]
                label = Plain((self.range_mark or "").join(self.time_style(*divmod(m, 60)) for m in ends))
            self._put(row + offset, column, label)

    def _lane(self, row, column, day, room):
        pick, midnight = self.chance, datetime.combine(day, time())
        busy_until, shown, first = 0, None, row
        for at, step in enumerate(self.steps, row):
            if step is None:
                shown = None
                continue
            place, is_open = Place(self.title, *self._spot(at, column)), False
            if step[0] < busy_until:
                if shown == "merge":
                    self.merges = [m for m in self.merges if m[:2] != self._spot(first, column)]
                    self._merge(first, column, at, column)
                elif shown:
                    self._put(
                        at, column, Plain(fill=GREEN) if shown == "fill" else Plain(pick.choice(DITTOS))
                    )
            elif (luck := pick.random()) < 0.2:
                name, minutes = pick.choice(list(TREATMENTS.items()))
                digits = f"{pick.randrange(100):02}", f"{pick.randrange(100):02}"
                parts = ["Zoé Roux", name, pick.choice(PHONES).format(*digits)]
                pick.shuffle(parts)
                busy_until, shown, first = (
                    step[0] + minutes,
                    pick.choice(("merge", "ditto", "fill", None)),
                    at,
                )
                text = pick.choice((" - ", "\n", " ", " / ")).join(parts)
                self._put(at, column, Plain(text, fill=GREEN if shown == "fill" else "none"))
                self.truth.entries[place] = "+3363998" + "".join(digits)
            elif luck < 0.3:
                self._put(at, column, pick.choice(CLOSERS))
            else:
                is_open = True
                self._put(at, column, pick.choice((Plain(), Plain(), Plain(" "), Plain(fill="#FFFFFF"))))
            start, end = (midnight + timedelta(minutes=minutes) for minutes in step)
            self.truth.cells[place] = (room, start, end, is_open)
        return row + len(self.steps) - 1

    def _date(self, day):
        locale, pattern = self.date_style
        if locale == "real":
            return Plain(str(day), datetime.combine(day, time()))
        return Plain(self.case(format_date(day, pattern, locale)))

    def _over(self, row, column, width, label):
        offsets = {"each": range(width), "middle": [width // 2]}.get(self.date_span, [0])
        for offset in offsets:
            self._put(row, column + offset, label)
        if self.date_span == "merged" and width > 1:
            self._merge(row, column, row, column + width - 1)

    def _open(self, title):
        self.title, self.cells, self.merges = title, {}, []
        if self.chance.random() < 0.7:
            titles = ("Clinique du Parc : planning", "Planning des soins", "Mis à jour le 03/12/2026")
            self.cells[1, self.chance.choice((1, 1, 2))] = Plain(self.chance.choice(titles))

    def _close(self, bottom, right):
        pick = self.chance
        if pick.random() < 0.6:
            self._put(bottom + 2, self.left + 1, Plain(fill=YELLOW))
            self._put(bottom + 2, self.left + 2, Plain("Réservé suivis"))
            self._put(bottom + 3, self.left + 2, Plain("Ouvert de 7h à 22h"))
        if pick.random() < 0.6:
            for row in pick.sample(range(self.top + 2, bottom), 3):
                self._put(row, right + 1, Plain(pick.choice(NOTES)))
        self.tabs.append(Tab(self.title, self.cells, tuple(self.merges)))

    def _spot(self, row, column):
        return (column + 1, row) if self.turned else (row, column)

    def _put(self, row, column, cell):
        self.cells[self._spot(row, column)] = cell

    def _merge(self, top, left, bottom, right):
        self.merges.append(Area(*self._spot(top, left), *self._spot(bottom, right)))
