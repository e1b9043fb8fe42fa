"""What a French or English heading of the treatment table means, read as a whole."""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from domain.text import words


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


PEOPLE = _any(
    "(?:praticien|estheticien)(?:ne)?s?|medecins?|docteurs?|dentistes?|therapeutes?|infirmiere?s?"
    "|intervenante?s?|operat(?:eur|rice|or)s?|practitioners?|doctors?|dentists?|nurses?|therapists?"
    "|clinicians?"
)
MACHINES = _any("appareils?|materiels?|devices?|machines?|equipe?ments?")
# The first pattern that fits wins: "Temps de préparation" is no duration, and "Durée du soin" no name.
_SUBJECTS = {
    "deposit": _any("^(?:montant (?:de l |des )?)?(?:acomptes?|arrhes|deposits?)"),
    "advice": _any("conseils?|consignes?|advice|instructions?|recomm[ae]ndations?"),
    "preparation": _any(
        r"prep(?!a[iy])\w*|set ?up|installation|mise en place|arriv\w+ (?:avant|en avance|early)"
    ),
    "price": _any("prix|tarifs?|prices?|fees?|honoraires|costs?|couts?"),
    "consultation_first": _any("consult(?:ations?)?|bilan prealable"),
    "other_names": _any(
        "autres? (?:noms?|appellations?)|other names?|alias(?:es)?|synonyme?s?|also known|aka"
    ),
    "interval": _any(
        r"interval\w*|espacement|delais?|gap|(?:jours|semaines|days|weeks) (?:entre|between)"
        r"|(?:entre|between) (?:\w+ )?(?:seances|sessions)"
    ),
    "bookable": _any(
        "reservables?|bookable|reservations?|online|en ligne|(?<=no )booking|booking(?= allowed)"
    ),
    "duration": _any("durees?|duration|temps|tps|length|time|minutes|mins?"),
    "rooms": _any("salles?|rooms?|cabines?|box|lieux?|surger(?:y|ies)"),
    "resources": _any(f"ress?ources?|{PEOPLE.pattern}|{MACHINES.pattern}"),
    "code": _any("code|id|ref|reference"),
    "kind": _any("type|kind|nature"),
    "name": _any(
        "noms?|names?|soins?|treatments?|traitements?|prestations?|actes?|services?|libelle"
        "|designation|intitule|procedures?"
    ),
}
_LINKS = _any("[adls]|de|du|des|la|le|les|au|aux|en|et|ou|par|pour|une?|the|of|for|to|by|in|and|or|per|is")
_CARE = "soins?|seances?|sessions?|treatments?|traitements?|actes?|prestations?|patiente?s?|cliente?s?|rdv"
_NEEDED = "prealables?|first|avant|before|prior|abord|requise?|required|obligatoire|necessaire|needed|needs?"
# Words that leave a subject's meaning as it is. With any other, the column may be about something else.
_PLAIN = {
    "deposit": _any("demandee?s?|requise?|required|due|verser|amount|reservation|booking|on|at"),
    "advice": _any(
        rf"{_CARE}|avant|before|pre|prep\w*|prealables?|care|rendez vous|appointment|visit|donner|give"
        "|generaux|general|pratiques|utiles"
    ),
    "price": _any(
        rf"{_CARE}|ttc|incl?|including|vat|unitaire|unite|unit|single|1|public|standard|normal|base|vente"
        r"|actuel|current|eur|euros?|chf|gbp|usd|cad|20\d\d"
    ),
    "consultation_first": _any(
        rf"{_CARE}|{_NEEDED}|requires?|mandatory|necessite|besoin|exigee|medicale?|medecin|initiale?|pre"
    ),
    "interval": _any(
        rf"{_CARE}|min|mini|minimum|minimal|entre|between|2|deux|two|j|jours?|days?|sem|semaines?|weeks?"
        "|mois|months?"
    ),
    "bookable": _any(
        f"{_CARE}|rendez vous|prise|possible|autorisee?|allowed|available|disponible|book|booking"
    ),
}
# A heading that says this much is the rule, whatever else it says.
_OUTRIGHT = {
    "consultation_first": _any(_NEEDED),
    "interval": _any(r"interval\w*|espacement|entre|between"),
    "bookable": _any("reservables?|bookable"),
}
_ELSEWHERE = _any(
    "notes?|remarques?|commentaires?|comments?|dates?|max|maxi|maximum|notice|lead|liens?|part|taux"
    "|(?:nb|nombre|number of)(?! (?:de )?(?:jours|semaines|mois|days|weeks|months))"
    "|links?|url|paiement|payment|prepaiement|acompte|arrhes|deposit|annulation|cancellation|commission"
    "|reglages?|parametres?|settings?|offerte?|gratuite?|free|incluse?|included|remboursee?|video|visio"
)
_EITHER = _any("(?:oui|o|yes|y) (?:ou |or )?(?:non|no|n)|ou (?:non|pas)|or not")
_NEGATION = _any("non|not|no|sans|without|pas")
_RESTRICTION = _any(r"accueil|reception|secretariat|staff|tel|(?:tele)?phone|uniquement|seulement|only|sauf")
_SECOND_BEST = _any("total|totale|consultation|costs?|couts?|instructions?|consignes?")
_TAXED = _any("ttc|vat")
_UNITS = _any("h|heures?|hours?|mins?|mn|minutes")
_SPELLINGS = {
    "bookable": ("reservable", "bookable"),
    "consultation_first": ("consultation",),
    "preparation": ("preparation",),
    "interval": ("intervalle", "interval", "espacement"),
    "rooms": ("salle", "salles", "rooms"),
    "resources": ("ressource", "resource", "praticien", "praticienne", "practitioner", "appareil", "medecin",
                  "materiel", "machine", "equipement"),
}  # fmt: skip
_WORDS_ALIKE = _any("medecine|material|internal|emplacement|[rs]eparation|observable")
LANGUAGES = {
    "fr": _any("(?:en |in )?(?:francais|french)|fr"),
    "en": _any("(?:en |in )?(?:anglais|english)|eng?$"),
}
_LONGEST = 60


class Meaning(NamedTuple):
    field: str = ""  # empty: the column is not read
    rank: int = 0  # among a field's columns, the lowest is the one
    negated: bool = False  # "Non réservable"
    resembles: str = ""  # the rule that a column which is not read may have been meant for


@lru_cache(maxsize=1024)
def meaning_of(heading: str) -> Meaning:
    said = _without(" ".join(words(heading)), _EITHER)
    found = [field for field, subject in _SUBJECTS.items() if subject.search(said)]
    if len(heading) > _LONGEST:
        return Meaning()
    for language, marker in LANGUAGES.items():
        plain = meaning_of(_without(said, marker)) if marker.search(said) else Meaning()
        if plain.field in ("name", "advice"):
            return plain._replace(field=f"{plain.field}_{language}")
    if found[:1] == ["consultation_first"] and (other := {"duration", "rooms", "kind"} & set(found)):
        found = [field for field in found if field in other]  # "Durée de la consultation"
    meaning = _qualified(found[0], said) if found else Meaning()
    if meaning.field in ("", "name", "duration") and (field := _misspelt(said)):
        return Meaning(resembles=field)  # "Temps de péparation"
    return meaning


def subject_of(heading: str) -> str:
    said = " ".join(words(heading))
    return next((field for field, subject in _SUBJECTS.items() if subject.search(said)), "")


def names_treatments(heading: str) -> bool:
    return bool(_SUBJECTS["name"].search(" ".join(words(heading))))


def _qualified(field: str, said: str) -> Meaning:
    rest = _without(said, _SUBJECTS[field], _LINKS)
    if field == "deposit":
        return Meaning() if _without(rest, _PLAIN["price"], _PLAIN[field]) else Meaning(field)
    if field in ("price", "advice"):
        # Patients read these, so a package, a price before tax or a note for staff must not pass for them.
        both = field == "advice" and re.search("avant|before", rest)
        if _without(re.sub("apres|after", "", rest) if both else rest, _PLAIN[field]):
            return Meaning()
        return Meaning(field, 2 if _SECOND_BEST.search(said) else 0 if _TAXED.search(said) else 1)
    if field in (*_OUTRIGHT, "rooms", "resources") and _ELSEWHERE.search(said):
        # "Réservable avec acompte" may be the rule; "Acompte à la réservation" is not.
        hedged = field in ("bookable", "consultation_first") and _OUTRIGHT[field].search(said)
        return Meaning(resembles=field if hedged and not _ELSEWHERE.match(said) else "")
    if field in _OUTRIGHT:
        return _rule(field, said, rest)
    if field == "resources":
        return Meaning(field)  # a treatment needs those of every such column
    if _SUBJECTS[field].fullmatch(said):
        return Meaning(field)
    return Meaning(field, 3 if _SECOND_BEST.search(said) else 2 if _without(rest, _UNITS) else 1)


def _rule(field: str, said: str, rest: str) -> Meaning:
    negations = len(_NEGATION.findall(said))
    unknown = _without(rest, _PLAIN[field], _NEGATION)
    if field == "interval":
        return Meaning(field, bool(rest)) if not unknown or _OUTRIGHT[field].search(said) else Meaning()
    if field == "consultation_first" and re.search("reservable|bookable", said):
        # "Réservable sans consultation" says no to the consultation; "après consultation" says yes.
        sure = re.search(r"^(?:reservable|bookable) (?:sans|without|apres|after) consult\w*$", said)
        return Meaning(field, 1, bool(negations)) if sure else Meaning(resembles=field)
    outright = _OUTRIGHT[field].search(said) and not negations and not _RESTRICTION.search(said)
    if negations > 1 or (unknown and not outright):
        return Meaning(resembles=field)
    return Meaning(field, bool(unknown) + (not _OUTRIGHT[field].search(said)), bool(negations))


def _misspelt(said: str) -> str:
    if _ELSEWHERE.search(said):
        return ""
    typed = _without(said, _WORDS_ALIKE, *_SUBJECTS.values()).split()
    for field, spellings in _SPELLINGS.items():
        if any(OSA.distance(word, each) <= 1 + (len(each) > 9) for word in typed for each in spellings):
            return field
    return ""


def _without(said: str, *patterns: re.Pattern[str]) -> str:
    for pattern in patterns:
        said = " ".join(pattern.sub(" ", said).split())
    return said
