"""Workbooks that cross a layout with desks' habits and wordings, drawn by chance, and their truth."""

from datetime import date, datetime, time, timedelta
from random import Random

from babel.dates import format_date

from adapters.sheets.plain import Border, Plain, Shape, Tab
from domain.schedule import Area
from tests.sheets.clinics import GREEN, GREY, YELLOW

LAYOUTS = ("week", "stacked", "tab-per-day", "tab-per-person", "weeks-across")
STAFF = (
    ("Inès", "Maud"),
    ("Dr Lê", "Dr Roche", "Nora"),
    ("Salle 1", "Salle 2", "Salle 3"),
    ("Amy", "Tom", "Priya"),
)
DATES = ("EEEE d MMMM", "EEE dd/MM", "EEEE dd/MM/y", "d MMMM y")
AWAY = (
    "absente",
    "ABSENT",
    "congés",
    "RTT",
    "en formation",
    "malade",
    "repos",
    "off",
    "on leave",
    "pas de rdv",
)
UNKNOWN = ("Toulouse", "grippe", "mariage", "jury", "ski", "à l'hôpital", "funeral", "bébé")
CLOSED = ("fermé", "FERMETURE EXCEPTIONNELLE", "Férié", "cabinet fermé", "Closed", "Bank holiday")
CLOCKS = (
    lambda m: f"{m // 60}h{m % 60 or ''}",
    lambda m: f"{m // 60:02}:{m % 60:02}",
    lambda m: f"{m // 60} h {m % 60:02}",
)
# Each wording, and whether it closes before the first time, between the two, and after the second.
HOURS = (
    ("arrive à {a}", (1, 0, 0)),
    ("à partir de {a}", (1, 0, 0)),
    ("absente jusqu'à {a}", (1, 0, 0)),
    ("pas avant {a}", (1, 0, 0)),
    ("starts at {a}", (1, 0, 0)),
    ("part à {b}", (0, 0, 1)),
    ("fin {b}", (0, 0, 1)),
    ("absente dès {b}", (0, 0, 1)),
    ("leaves at {b}", (0, 0, 1)),
    ("présente de {a} à {b}", (1, 0, 1)),
    ("{a}-{b} seulement", (1, 0, 1)),
    ("absente {a}-{b}", (0, 1, 0)),
    ("formation entre {a} et {b}", (0, 1, 0)),
    ("away {a} to {b}", (0, 1, 0)),
)
LENGTHS = (
    "({minutes} min)",
    "{minutes}'",
    "{h}h{m:02}",
    "jusqu'à {end}",
    "→ {end}",
    "{start}-{end}",
    "fin {end}",
)
CHORES = ("Penser à commander des gants", "Rappeler Mme Blanc", "Livraison jeudi", "Code wifi : 4821")
HABITS = (
    "heading",
    "own_row",
    "day_label",
    "banner",
    "cell",
    "length",
    "late_start",
    "frame",
    "label_colour",
    "shape",
)
STARTS = [*range(9 * 60, 12 * 60 + 1, 30), *range(14 * 60, 17 * 60 + 1, 30)]
DAY = (0, 24 * 60)


class Desk:
    def __init__(self, seed):
        self.chance = pick = Random(seed)
        self.layout, self.turned = LAYOUTS[seed % len(LAYOUTS)], pick.random() < 0.25
        self.today = date(2027, 1, 4) + timedelta(weeks=pick.randrange(60))
        self.days = [self.today + timedelta(ahead) for ahead in range(pick.randrange(3, 6))]
        self.staff, self.dates, self.clock = pick.choice(STAFF), pick.choice(DATES), pick.choice(CLOCKS)
        self.fields = pick.choice(((), (), ("Nom", "Soin", "Tél"), ("Cliente", "Portable", "Acompte")))
        self.width, self.height = len(self.fields) or 1, 1 if self.fields else pick.choice((1, 1, 2))
        self.cells, self.merges, self.shapes = {}, {}, {}
        self.lanes = {}  # by day and person: the tab, the first row, the column and the column of the times
        self.headings, self.labels = {}, {}
        self.closed, self.used, self.said = set(), set(), []
        getattr(self, "_" + self.layout.replace("-", "_"))()
        for lane in pick.sample(list(self.lanes), 3):
            if lane[0] not in self.used:
                self.used.add(lane[0])
                self.said.append((habit := pick.choice(HABITS), *lane))
                getattr(self, f"_{habit}")(lane)
        for lane in self.lanes:
            start = pick.choice(STARTS[1:])
            if lane[0] not in self.used:
                self._enter(lane, start, "Mme Roux", "LED", "06 39 98 00 11")
                self._close([lane], (start, start + 30))
        title = pick.choice(list(self.cells))
        self._put(title, max(row for row, _ in self.cells[title]) + 4, 1, pick.choice(CHORES))

    def __repr__(self):
        return f"{self.layout} turned={self.turned} {self.fields} rows={self.height} {self.said}"

    @property
    def tabs(self):
        def turn(row, column):
            return (column, row) if self.turned else (row, column)

        def area(each):
            return Area(*turn(*each[:2]), *turn(*each[2:]))

        def cell(plain):
            top, left, bottom, right = plain.border
            return plain._replace(border=Border(left, top, right, bottom)) if self.turned else plain

        return [
            Tab(
                title,
                {turn(*spot): cell(plain) for spot, plain in cells.items()},
                tuple(map(area, self.merges.get(title, ()))),
                shapes=tuple(Shape(area(each)) for each in self.shapes.get(title, ())),
            )
            for title, cells in self.cells.items()
        ]

    @property
    def open(self):
        everything = {self._slot(lane, start) for lane in self.lanes for start in STARTS}
        return everything - self.closed

    def _week(self):
        self._block("Planning", 3, [(day, person) for day in self.days for person in self.staff])

    def _stacked(self):
        row = 3
        for day in self.days:
            row = self._block("Planning", row, [(day, person) for person in self.staff]) + 2

    def _tab_per_day(self):
        for number, day in enumerate(self.days, 1):
            self._block(f"Feuil{number}", 3, [(day, person) for person in self.staff])

    def _tab_per_person(self):
        for person in self.staff:
            self._block(person, 3, [(day, person) for day in self.days], named=False)

    def _weeks_across(self):
        person, row = self.staff[0], 4 + bool(self.fields)
        for week in range(3):
            self._put(
                person, 3, 3 + week * self.width, f"Semaine du {self.today + timedelta(weeks=week):%d/%m/%Y}"
            )
            self._head_fields(person, 4, 3 + week * self.width)
        for day in self.days:
            self._put(person, row, 1, format_date(day, "EEEE", "fr"))
            for week in range(3):
                self.lanes[day + timedelta(weeks=week), person] = person, row, 3 + week * self.width, 2
            row = self._times(person, row, 2)

    def _block(self, title, row, lanes, named=True):
        """Dates, names, a spare row for remarks, the fields, and then the times. Returns the row after it."""
        first = row + 2 + named + bool(self.fields)
        for index, (day, person) in enumerate(lanes):
            column = 2 + index * self.width
            self.lanes[day, person] = title, first, column, 1
            if not index or lanes[index - 1][0] != day:
                self._put(title, row, column, format_date(day, self.dates, "fr"))
                label = row, column
            self.labels[day, person] = label
            if named:
                self._put(title, row + 1, column, person)
                self.headings[day, person] = row + 1, column
                if self.fields:
                    self.merges.setdefault(title, []).append(
                        (row + 1, column, row + 1, column + self.width - 1)
                    )
            self._head_fields(title, first - 1, column)
        return self._times(title, first, 1)

    def _head_fields(self, title, row, column):
        for offset, field in enumerate(self.fields):
            self._put(title, row, column + offset, field)

    def _times(self, title, row, column):
        for start in STARTS:
            self._put(title, row, column, self.clock(start))
            if self.height > 1:
                self.merges.setdefault(title, []).append((row, column, row + 1, column))
            row += self.height
        return row

    def _limit(self, *, unknown=True):
        """Words about one person's day, and the hours that they close."""
        pick = self.chance
        if pick.random() < 0.5:
            return pick.choice(AWAY + UNKNOWN * unknown), [DAY]
        (words, closes), a, b = pick.choice(HOURS), pick.choice(STARTS[1:5]), pick.choice(STARTS[8:])
        parts = zip(((0, a), (a, b), (b, DAY[1])), closes, strict=True)
        return words.format(a=self.clock(a), b=self.clock(b)), [span for span, shut in parts if shut]

    def _heading(self, lane):
        if lane not in self.headings:
            return self._cell(lane)
        words, hours = self._limit()
        form = self.chance.choice(("{} ({})", "{} - {}", "{} {}", "{}\n{}"))
        self._say(lane, self.headings[lane], form.format(lane[1], words))
        return self._close([lane], *hours)

    def _own_row(self, lane):
        if lane not in self.labels:
            return self._cell(lane)
        words, hours = self._limit()
        _, first, column, _ = self.lanes[lane]
        self._say(lane, (first - 1 - bool(self.fields), column), words)
        return self._close([lane], *hours)

    def _day_label(self, lane):
        if lane not in self.labels:
            return self._cell(lane)
        words, hours = self._limit()
        title, spot = self.lanes[lane][0], self.labels[lane]
        form = self.chance.choice(("{} ({})", "{} - {}", "{}\n{}"))
        self._say(lane, spot, form.format(self.cells[title][spot].text, words))
        return self._close(self._under_label(lane), *hours)

    def _banner(self, lane):
        pick, (day, person) = self.chance, lane
        when = format_date(day, pick.choice(("'le' d MMMM", "'le' dd/MM", "EEEE d", "EEEE d MMMM y")), "fr")
        words, hours = self._limit(unknown=False)
        lanes, text = [lane], pick.choice((f"{person} {words} {when}", f"{when} : {person} {words}"))
        if pick.random() < 0.3:
            lanes, hours = [each for each in self.lanes if each[0] == day], [DAY]
            text = f"{pick.choice(CLOSED)} {when}"
        cells = self.cells[self.lanes[lane][0]]
        bottom, right = map(max, zip(*cells, strict=True))
        spots = (1, 1), (bottom + 3, 1), (self.lanes[lane][1] + 2, right + self.width + 2)
        self._say(lane, pick.choice([spot for spot in spots if spot not in cells]), text)
        self._close(lanes, *hours)

    def _cell(self, lane):
        words, hours = self._limit(unknown=False)
        self._say(lane, self.lanes[lane][1:3], words)
        self._close([lane], (STARTS[0], STARTS[1]), *hours)

    def _length(self, lane):
        start, minutes = self.chance.choice(STARTS[:3]), self.chance.choice((60, 90, 120))
        times = {"start": self.clock(start), "end": self.clock(start + minutes)}
        words = self.chance.choice(LENGTHS).format(minutes=minutes, h=minutes // 60, m=minutes % 60, **times)
        self._enter(lane, start, "Mme Roux", f"LED {words}", "06 39 98 00 11")
        self._close([lane], (start, start + minutes))

    def _late_start(self, lane):
        start = self.chance.choice(STARTS)
        self._enter(lane, start, f"{self.clock(start + 15)} Roux", "laser dos", "0639980011")
        self._close([lane], (start, start + 75))

    def _frame(self, lane):
        title, first, column, _ = self.lanes[lane]
        index, slots = self.chance.randrange(3), self.chance.randrange(2, 5)
        self._enter(lane, STARTS[index], "Mme Roux", "LED", "")
        rows = range(first + index * self.height, first + (index + slots) * self.height)
        columns = range(column, column + self.width)
        for row in rows:
            for each in columns:
                sides = row == rows[0], each == columns[0], row == rows[-1], each == columns[-1]
                cell = self.cells[title].get((row, each), Plain())
                self.cells[title][row, each] = cell._replace(border=Border(*(3 * side for side in sides)))
        self._close([lane], (STARTS[index], STARTS[index + slots]))

    def _label_colour(self, lane):
        title, first, _, times = self.lanes[lane]
        index = self.chance.randrange(len(STARTS))
        beside = [each for each, at in self.lanes.items() if at[:2] == (title, first)]
        options = [((first + index * self.height, times), beside, (STARTS[index], STARTS[index] + 30))]
        options += [(self.headings[lane], [lane], DAY)] if lane in self.headings else []
        options += [(self.labels[lane], self._under_label(lane), DAY)] if lane in self.labels else []
        spot, lanes, hours = self.chance.choice(options)
        self.cells[title][spot] = self.cells[title][spot]._replace(
            fill=self.chance.choice((GREY, YELLOW, GREEN))
        )
        self.said.append(spot)
        self._close(lanes, hours)

    def _shape(self, lane):
        title, first, column, _ = self.lanes[lane]
        self.shapes.setdefault(title, []).append((first, column, first + 3 * self.height - 1, column))
        self._close([lane], (STARTS[0], STARTS[3]))

    def _under_label(self, lane):
        return [
            each for each in self.lanes if each[0] == lane[0] and self.lanes[each][0] == self.lanes[lane][0]
        ]

    def _enter(self, lane, start, name, treatment, phone):
        title, first, column, _ = self.lanes[lane]
        row = first + STARTS.index(start) * self.height
        texts = {(0, 0): f"{name} {treatment} {phone}"}
        if self.height > 1:
            texts = {(0, 0): name, (1, 0): f"{treatment} {phone}"}
        elif "Soin" in self.fields:
            texts = {(0, 0): name, (0, 1): treatment, (0, 2): phone}
        elif self.fields:
            texts = {(0, 0): f"{name} {treatment}", (0, 1): phone, (0, 2): "20 €"}
        for (down, across), text in texts.items():
            self._put(title, row + down, column + across, text)

    def _say(self, lane, spot, text):
        self.said.append(text)
        self._put(self.lanes[lane][0], *spot, text)

    def _put(self, title, row, column, text):
        self.cells.setdefault(title, {})[row, column] = Plain(text)

    def _close(self, lanes, *hours):
        starts = [start for start in STARTS if any(a < start + 30 and start < b for a, b in hours)]
        self.closed |= {self._slot(lane, start) for lane in lanes for start in starts}

    def _slot(self, lane, start):
        return lane[1], datetime.combine(lane[0], time()) + timedelta(minutes=start)
