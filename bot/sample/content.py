"""What the sample clinic offers, whom it sees and how it is set. All of it is invented."""

from typing import NamedTuple

NAME = "Clinique des Glycines"
ROOMS = ("Salle 1", "Salle 2", "Laser")
# Whom reception books in each room. No one is in two, so its entries never clash.
STAFF = {"Salle 1": ("Inès", "Dr Morel"), "Salle 2": ("Hugo", "Dr Aubry"), "Laser": ("Sarah",)}
RESERVED, CLOSED = "FFF2CC", "D9D9D9"


class Patient(NamedTuple):
    name: str
    phone: str
    fr: str  # their situation
    en: str


PATIENTS = (
    Patient("Claire Fabre", "+33639980001", "a fait un peeling la semaine dernière", "had a peel last week"),
    Patient("Samir Lenoir", "+33639980002", "a un rendez-vous à déplacer", "has an appointment to move"),
    Patient("Manon Tessier", "+33639980003", "a un suivi en case réservée", "has a visit in a reserved cell"),
    Patient("Alex Rivière", "+33639980004", "écrit pour la première fois", "is writing for the first time"),
)
FIRST_NAMES = ("Agathe", "Bastien", "Céline", "Farid", "Gaëlle", "Jeanne", "Louis", "Maya", "Noémie", "Théo")
SURNAMES = ("Arnaud", "Besson", "Costa", "Delmas", "Etienne", "Hamon", "Joly", "Keita", "Maillard", "Pons")


class Care(NamedTuple):
    """A row of the treatment table."""

    code: str
    name: str
    other_names: str
    kind: str
    preparation: int
    duration: int
    rooms: str
    practitioners: str
    price: int
    consultation_first: str = "non"
    bookable: str = "oui"
    advice: str | None = None


HEADINGS = {  # with the width of each column
    "Code": 16,
    "Soin": 28,
    "Autres noms": 42,
    "Type": 13,
    "Préparation": 13,
    "Durée": 9,
    "Salles": 22,
    "Praticien": 24,
    "Prix": 8,
    "Consultation préalable": 14,
    "Réservable": 12,
    "Conseils": 60,
}
_BOTH = "Salle 1, Salle 2"
_DOCTORS, _NURSES, _LASER = "Dr Morel ou Dr Aubry", "Inès ou Hugo", "Sarah ou Nora"
_SHAVE = "Rasez la zone la veille et évitez le soleil pendant deux semaines."
# fmt: off
CARE = (
    Care("consultation", "Consultation", "première consultation, bilan", "consultation", 0, 30, _BOTH,
         _DOCTORS, 60),
    Care("suivi", "Visite de suivi", "suivi, contrôle, follow-up", "suivi", 0, 15, _BOTH, _DOCTORS, 0),
    Care("peeling", "Peeling", "peel, chemical peel", "soin", 15, 30, _BOTH, _NURSES, 120,
         advice="Venez sans maquillage et évitez le soleil la semaine qui précède."),
    Care("microneedling", "Microneedling", "needling", "soin", 30, 45, "Salle 2", "Hugo", 180,
         advice="Arrêtez le rétinol trois jours avant."),
    Care("led", "Photothérapie LED", "LED, light therapy", "soin", 5, 25, _BOTH, _NURSES, 45),
    Care("soin-visage", "Soin du visage", "nettoyage de peau, facial", "soin", 0, 60, _BOTH, _NURSES, 90),
    Care("laser-aisselles", "Épilation laser aisselles", "laser aisselles, underarm laser", "soin", 10, 20,
         "Laser", _LASER, 70, advice=_SHAVE),
    Care("laser-jambes", "Épilation laser jambes", "laser jambes, leg laser", "soin", 15, 60, "Laser", _LASER,
         220, advice=_SHAVE),
    Care("botox", "Toxine botulique", "botox", "soin", 10, 20, "Salle 1", "Dr Morel", 300,
         consultation_first="oui"),
    Care("cryolipolyse", "Cryolipolyse", "cryo, fat freezing", "soin", 15, 75, "Salle 2", "Hugo", 400,
         bookable="non"),
)
# fmt: on

SETTINGS = f"""\
[clinic]
name = "{NAME}"
address = "8 rue des Exemples, Nantes"
phone = "+33 2 61 91 00 00"
country = "FR"
timezone = "Europe/Paris"
language = "fr"
emergency_numbers = ["15", "112"]
crisis_line = "3114"

[schedule]
workbook = "planning.xlsx"  # or the address of a Google Sheet
treatments = "Soins"  # a tab of the workbook, or a CSV file

[colours]  # any other fill is out of reach
open = ["none", "#FFFFFF"]
reserved = ["#{RESERVED}"]
closed = ["#{CLOSED}"]

[policy]
booking_notice_hours = 2
change_notice_hours = 24
horizon_days = 60
max_upcoming = 3
combinations = [["peeling", "led"]]

[[answers]]
keywords = ["parking", "garer", "stationner", "park"]
fr = "Vous pouvez vous garer gratuitement dans la cour de la clinique."
en = "You can park for free in the clinic's courtyard."
"""
