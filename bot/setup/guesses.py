"""What a workbook's own words suggest about its clinic. The operator has the last word."""

import re
from collections import Counter
from collections.abc import Sequence

import phonenumbers
from babel.core import get_global
from phonenumbers import PhoneNumberType
from phonenumbers.timezone import time_zones_for_number

from adapters.sheets.plain import Tab
from domain.clinic import Language
from domain.text import fold, one_line, words

# An address or a number found on a sheet may be a patient's, so neither is ever guessed.
TO_FILL = {"fr": "(à compléter)", "en": "(to be filled in)"}
CRISIS_LINES = {"FR": "3114"}

_TELLING = {
    "fr": "lundi mardi mercredi jeudi vendredi samedi lun mer jeu ven salle cabine soin soins duree heure "
    "semaine sem prix suivi ferme janvier fevrier mars avril mai juin juillet aout",
    "en": "monday tuesday wednesday thursday friday saturday mon tue wed thu fri room surgery treatment "
    "treatments duration time week price closed diary january february march april june july august",
}
_COUNTRIES = {"fr": ("FR", "BE", "CH", "LU", "CA"), "en": ("GB", "IE", "US", "CA", "AU")}
_MOBILE = (PhoneNumberType.MOBILE, PhoneNumberType.FIXED_LINE_OR_MOBILE)
_MEDICAL_EMERGENCY = ("15", "144", "999", "000", "111", "112", "911")
_A_CLINIC = re.compile(r"\b(?:clini(?:que|c)|cabinet|cent(?:re|er)|institut\w*|dental|practice|medical)\b")
_A_DIARY = re.compile(r"\b(?:planning|agenda|semaine|diary|schedule|week)\b|\d")
_NUMBERS_TRIED = 200


def guess_language(tabs: Sequence[Tab]) -> Language:
    texts = {cell.text for tab in tabs for cell in tab.written.values()} | {tab.title for tab in tabs}
    said = {word for text in texts for word in words(text)}
    french, english = (len(said.intersection(_TELLING[each].split())) for each in ("fr", "en"))
    return "en" if english > french else "fr"


def guess_country(tabs: Sequence[Tab], language: Language) -> str:
    """Where most of the patients' numbers are mobiles; on a tie, the language's likeliest country."""
    texts = [c.text for tab in tabs for c in tab.written.values() if re.search(r"(?:\d[ .-]?){9}", c.text)]

    def mobiles(country: str) -> int:
        found = (
            m.number for t in texts[-_NUMBERS_TRIED:] for m in phonenumbers.PhoneNumberMatcher(t, country)
        )
        at_home = (number for number in found if phonenumbers.is_valid_number_for_region(number, country))
        return sum(phonenumbers.number_type(number) in _MOBILE for number in at_home)

    return max(_COUNTRIES[language], key=mobiles)


def guess_name(tabs: Sequence[Tab]) -> str | None:
    """From a title such as "Clinique des Tilleuls : planning"."""
    titles = (cell.text for tab in tabs for (row, _), cell in tab.written.items() if row == 1)
    parts = (one_line(part, 80) for title in titles for part in re.split(r"[:|\n]|\s[-–—]\s", title))
    names = Counter(
        part
        for part in parts
        if " " in part and _A_CLINIC.search(fold(part)) and not _A_DIARY.search(fold(part))
    )
    return next((name for name, _ in names.most_common(1)), None)


def time_zones(country: str, phone: str) -> list[str]:
    """Those of the country, narrowed by the clinic's number where there are several."""
    zones = list(get_global("territory_zones").get(country, ["UTC"]))
    found = phonenumbers.PhoneNumberMatcher(phone, country)
    return [zone for each in found for zone in time_zones_for_number(each.number) if zone in zones] or zones


def emergency_numbers(country: str) -> list[str]:
    known = [number for number in _MEDICAL_EMERGENCY if phonenumbers.is_emergency_number(number, country)]
    return sorted(known, key=lambda number: number == "112")[:2] or ["112"]
