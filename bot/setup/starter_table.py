"""A treatment table to start from, for a workbook that has none."""

import csv
import io

from domain.clinic import Language
from domain.schedule import Schedule
from domain.text import words

FILE_NAMES = {"fr": "soins.csv", "en": "treatments.csv"}
_HEADINGS = {
    "fr": "Soin;Autres noms;Type;Préparation;Durée;Salles;Prix;Consultation préalable;Réservable;Conseils",
    "en": "Treatment;Other names;Type;Preparation;Duration;Rooms;Price;Consultation first;Bookable;Advice",
}
_VISITS = {
    "fr": [("Consultation", "bilan", "consultation"), ("Visite de suivi", "suivi, contrôle", "suivi")],
    "en": [("Consultation", "check-up", "consultation"), ("Follow-up", "review", "follow-up")],
}
# Patients are shown the table's names, so none is copied from an entry: it could be a person's.
_COMMON = (
    "Acide hyaluronique, Botox, Cryolipolyse, Détartrage, Drainage, Épilation, Hydrafacial, Injection, "
    "Laser, LED, Massage, Mésothérapie, Microneedling, Peeling, Radiofréquence, Soin du visage, Vaccin, "
    "Crown, Examination, Extraction, Facial, Filler, Filling, Root canal, Scale and polish, Whitening"
)


def starter_table(schedule: Schedule, language: Language) -> str:
    """Durations are left blank, which sends each treatment to reception until the operator fills them in."""
    written = "|".join(f" {' '.join(words(entry.text))} " for entry in schedule.entries)
    seen = [(name,) for name in _COMMON.split(", ") if f" {' '.join(words(name))} " in written]
    headings, text = _HEADINGS[language].split(";"), io.StringIO()
    # Excel splits on semicolons where the decimal mark is a comma.
    writer = csv.writer(text, delimiter=";" if language == "fr" else ",")
    writer.writerow(headings)
    writer.writerows([*row, *[""] * (len(headings) - len(row))] for row in (*_VISITS[language], *seen))
    return text.getvalue()
