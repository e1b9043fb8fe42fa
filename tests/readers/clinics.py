"""Treatment tables, and the built-in reader to read messages against them."""

from dataclasses import replace
from pathlib import Path

import openpyxl

from adapters.readers.builtin import BuiltinReader
from bot.testing.contracts.reader import NOW
from domain.intent import Context
from domain.treatment import Kind, Table, Treatment

DATA = Path(__file__).parents[1] / "data"
KINDS = {"consultation": Kind.CONSULTATION, "suivi": Kind.FOLLOW_UP, "soin": Kind.TREATMENT}


def tilleuls() -> Table:
    sheet = openpyxl.load_workbook(DATA / "clinics/tilleuls/planning.xlsx", read_only=True)["Soins"]
    return Table(
        Treatment(code, name, duration, preparation, tuple(others.split(", ")), KINDS[kind])
        for code, name, others, kind, preparation, duration, *_ in sheet.iter_rows(
            min_row=2, values_only=True
        )
    )


DENTAL = Table(
    [
        Treatment("exam", "Examination", 20, other_names=("check-up",), kind=Kind.CONSULTATION),
        Treatment("hygiene", "Scale and polish", 40, other_names=("détartrage", "cleaning")),
        Treatment("filling", "Filling", 40),
        Treatment("root-canal", "Root canal", 90),
        Treatment("whitening", "Whitening", 60),
    ]
)
PHYSIO = Table(
    [
        Treatment("K1", "Rééducation du genou", 30),
        Treatment("K2", "Rééducation de l'épaule", 30),
        Treatment("K3", "Massage sportif", 45),
        Treatment("K4", "Ondes de choc", 20),
    ]
)
READER, CONTEXT = BuiltinReader(), Context(NOW, tilleuls())


def read(text, awaiting=None, **context):
    return READER.parse(text, replace(CONTEXT, awaiting=awaiting, **context))


def requests(intent):
    return [intent, *requests(intent.then)] if intent else []
