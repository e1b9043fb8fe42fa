"""Which column of the treatment table is which, from its French or English heading."""

import re
from collections.abc import Mapping

from domain.text import words

# The first pattern that fits wins: "Temps de préparation" is no duration, and "Durée du soin" no name.
_HEADINGS = {
    field: re.compile(rf"\b(?:{pattern})\b")
    for field, pattern in {
        "advice": "conseils?|consignes?|advice|instructions?|recommandations?",
        "preparation": r"prep\w*|set ?up|installation|mise en place|arriv\w+ (?:avant|en avance|early)",
        "consultation_first": "consult(?:ation)?",
        "other_names": "autres? (?:noms?|appellations?)|other names?|alias(?:es)?|synonyme?s?|also known|aka",
        "interval": r"interval\w*|espacement|delai|(?:jours|days) (?:entre|between)|gap",
        "bookable": "reservables?|bookable|reservation|online|en ligne",
        "price": "prix|tarifs?|prices?|fees?|cost|cout",
        "duration": "durees?|duration|temps|tps|length|time|minutes|mins?",
        "rooms": "salles?|rooms?|cabines?|box|lieux?|surger(?:y|ies)",
        "resources": "ress?ources?|praticiens?|practitioners?|appareils?|devices?|machines?|equipe?ments?",
        "code": "code|id|ref|reference",
        "kind": "type|kind|nature",
        "name": "noms?|names?|soins?|treatments?|traitements?|prestations?|actes?|services?|libelle"
        "|designation|intitule|procedures?",
    }.items()
}


def find_columns(headings: Mapping[int, str]) -> dict[str, list[int]]:
    """The columns that fit each field best; more than one is for the caller to refuse."""
    said = {column: " ".join(words(heading)) for column, heading in headings.items() if len(heading) <= 60}
    fitting: dict[str, list[int]] = {}
    for column, heading in said.items():
        if field := next((field for field, pattern in _HEADINGS.items() if pattern.search(heading)), None):
            fitting.setdefault(field, []).append(column)
    if "name" not in fitting and any(_HEADINGS["name"].search(said[c]) for c in fitting.get("kind", ())):
        fitting["name"] = fitting.pop("kind")  # "Type de soin", with nothing else to name it
    for field, columns in fitting.items():
        exact = [column for column in columns if _HEADINGS[field].fullmatch(said[column])]
        fitting[field] = exact or [column for column in columns if "total" not in said[column]] or columns
    return fitting
