"""A sound outcome of a storm, small enough to plant one fault in."""

from datetime import datetime

from benchmarks.storm.checker import rules
from benchmarks.storm.checker.evidence import Cell, Evidence, Message, Spot, Stroke

ROOMS = ["Salle 1", "Salle 2"]
DOCTORS = ["Dr Abadie", "Dr Brunel"]
TIMES = [f"{hour:02}:{minute:02}" for hour in (9, 10, 11) for minute in (0, 15, 30, 45)]
ZOE, HUGO = "06 39 98 00 01", "06 39 98 00 02"
HERS = "Mme Garnier - Peeling - 02 61 91 00 01"


def booking(phone, arrival, reference, name="Zoé Pons", session=""):
    return [f"{name}\nPeeling\n{phone}\n{session}\narrivée {arrival} #{reference}", *[f"↓ #{reference}"] * 2]


ZOES = booking(ZOE, "09:00", "BBBBBB")


class Scene:
    """Zoé has booked at 9h15 in Salle 1, Hugo at 10h15 in Salle 2, and reception has typed one entry."""

    def __init__(self, columns=ROOMS):
        self.columns = first, second = columns
        table = [["Code", "Soin", "Type", "Préparation", "Durée", "Salles", "Praticien"]]
        table += [["peeling", "Peeling", "soin", "15", "30", ", ".join(columns), ""]]
        day = [["Lundi 18/01/2027", "", ""], ["Heure", *columns], *([time, "", ""] for time in TIMES)]
        tabs = {"Soins": table, "Lundi": day}
        self.evidence = Evidence(
            {name: [list(map(Cell, row)) for row in rows] for name, rows in tabs.items()}
        )
        self.books(ZOE, "9h15", "9h00", column=first)
        self.write(first, "09:00", *ZOES)
        self.books(HUGO, "10h15", "10h00", column=second)
        self.write(second, "10:00", *booking(HUGO, "10:00", "CCCCCC"))
        self.write(second, "09:00", HERS, by_reception=True)

    def write(self, room, time, *texts, fill="", by_reception=False):
        rows, column = self.evidence.tabs["Lundi"], self.columns.index(room) + 1
        for index, text in enumerate(texts, TIMES.index(time)):
            before, rows[index + 2][column] = rows[index + 2][column], Cell(text, fill)
            if by_reception:
                spot = Spot(room, datetime.fromisoformat(f"2027-01-18T{TIMES[index]}"))
                self.evidence.strokes.append(Stroke(spot, before, Cell(text, fill)))

    def exchange(self, phone, said, *answers):
        chat = self.evidence.chats.setdefault(phone, [])
        chat += [Message(False, said), *(Message(True, answer) for answer in answers)]

    def books(
        self,
        phone,
        start,
        arrival,
        question="Je réserve ?",
        done="C'est réservé",
        word="Oui",
        *,
        column="",
        name="Zoé Pons",
    ):
        when = f"lundi 18 janvier à {start}" + (f" avec {column}" if column in DOCTORS else "")
        self.exchange(
            phone, "Un peeling lundi", f"Peeling pour {name}, {when} (arrivée à {arrival}).\n{question}"
        )
        self.exchange(phone, word, f"{done} ✅\nPeeling, {when}.\nMerci d'arriver à {arrival}.")

    def zoe_moves(self):
        self.books(ZOE, "11h15", "11h00", "Je déplace ce rendez-vous ?", "C'est déplacé")

    def notice(self, phone=ZOE, start="9h15"):
        text = f"Le rendez-vous de Zoé · {phone} a disparu : lundi 18 janvier à {start}."
        self.evidence.group.append(Message(True, f"{text} Le patient ne le sait pas."))

    def broken(self):
        return {rules.RULES[name] for name, found in rules.judge(self.evidence).breaches.items() if found}
