"""What a few words say of when nothing can be booked: "absente le matin", "part à 16h", "9h-12h".

The lists here only tell what is understood. Any other word is returned, for the caller to doubt.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from domain.cells.clock import ALL_DAY, BARE_HOUR, CLOCK, MIDNIGHT, NOON, TO, Span, minutes_of, outside
from domain.text import fold


class Away(IntEnum):
    """How long an absence lasts where nothing else tells."""

    BRIEFLY = 1  # a meeting
    FROM_NOW = 2  # "fermé"
    ALL_DAY = 3  # "congés"


class Notice(NamedTuple):
    away: Away | None = None
    hours: tuple[Span, ...] | None = None  # those that it closes, if it gives any
    explicit: bool = False  # a word tells whether its hours are open or closed
    clear: bool = True  # false if it may be read in two ways
    others: tuple[str, ...] = ()  # words that were not understood

    @property
    def limits(self) -> bool:
        return self.away is not None or self.hours is not None

    @property
    def closes(self) -> tuple[Span, ...]:
        return self.hours if self.clear and self.hours is not None else ALL_DAY


_AT = r"(?: ?:| a| at| vers| by| des| around)? ?"
_WORDS = {
    "briefly": r"pause(?: dej\w*| (?:de |du )?midi| repas)?|dejeuner|dej|repas|lunch|break|reunion|meeting"
    r"|staff|reservee?s?|reserved|menage|bloque\w*|blocked|ne pas (?:prendre|reserver)|do not book"
    r"|admin\w*|perso(?:nnel)?|personal",
    "all_day": r"conges?|cp|rtt|vacances|vacs?|repos|recup\w*|malades?|maladie|arret|maternite|feriee?s?"
    r"|(?:bank |public )?holidays?|hols|vacation|(?:annual |on |sick )leave|a/l|pto|sick|ill|maternity"
    r"|day off|greve|strike|ne (?:travaille|consulte|vient) pas|not working",
    "from_now": r"absente?s?|absences?|abs|fermee?s?|fermeture|closed|closure|shut|off|away|leave|out"
    r"|indispo\w*|unavailable|formation|training|stage|congres|seminaire|conference|deplacement|domiciles?"
    r"|home visits?|teletravail|wfh|travaux|panne|maintenance|hs|hors service|out of (?:order|use|office)"
    r"|annulee?s?|cancell?ed|complet|fully booked|partie?|provisoire|brouillon|draft"
    r"|au bloc|en (?:visites?|tournee|cours)|a l'(?:hopital|ehpad)|in theatre|on visits|coupure|plus personne"
    r"|(?:pas encore|non) ouverte?|not (?:yet )?open|fin de (?:la )?journee|end of day",
    "denial": r"pas|aucune?|plus de|rien|jamais|sans|non|no|not|nothing|never|without",
    "present": r"presente?s?|ouverte?s?|ouverture|open|opening|dispo(?:nible)?s?|available|horaires?|hours"
    r"|travaille|consulte|works?|working",
    "only": r"seulement|uniquement|only|que",
    "turn": r"sauf|puis|ensuite|sinon|hormis|peut[- ]etre|a confirmer|except|then|unless|maybe|tbc"
    r"|(?:im)?paire?s?|sur (?:2|deux)|odd|even|alternate|every other",
    "all_hours": r"toute la journee|journee (?:entiere|complete)|(?:all|whole|full)[ -]day",
    "afternoon": r"apres[- ]?midis?|aprem|apm|afternoons?|pm",
    "morning": r"matins?|matinees?|mornings?|am",
    "evening": r"soirs?|soirees?|evenings?",
}
_LEAVES = (
    r"part(?:ie?|ira)?|depart|fin(?:it?)?|termine|quitte|sort(?:ie)?|s'arrete|ferme(?:ture|ra)?(?= a \d| \d)"
    r"|stop|filer?|partir(?= a)|s'en va|dernie?re? \w+"
    r"|leav(?:es?|ing)|finish(?:es|ing)?|ends?|clos(?:es|ing)|last \w+"
)
_ARRIVES = (
    r"arriv\w+|commence|debut(?:e)?|ouvre|ouverture|retour|revient|reprend|reprise|premiere? \w+"
    r"|ne? \w+ (?:la )?qu'a|start(?:s|ing)?|opens|back|in|first \w+"
)
_ALONE = rf"(?!{TO}{CLOCK})"
_TOKEN = re.compile(
    "|".join(
        (
            rf"\b(?:{_LEAVES}){_AT}(?P<leaves>{CLOCK}){_ALONE}",
            rf"\b(?:{_ARRIVES}){_AT}(?P<arrives>{CLOCK}){_ALONE}",
            rf"\b(?:entre|between) (?P<low>{CLOCK}|\d\d?) (?:et|and) (?P<high>{CLOCK})",
            rf"(?P<first>{CLOCK}|{BARE_HOUR}){TO}(?P<last>{CLOCK})",
            rf"(?P<bare>{BARE_HOUR}) ?[-–] ?(?P<bare_last>[012]?\d)(?![\d./-])",
            rf"(?:\b(?:a partir de|apd|des|apres|depuis|from|after) |> ?)(?P<since>{CLOCK}){_ALONE}",
            rf"(?P<onwards>{CLOCK}) ?(?:onwards?|[-→>]+$)",
            rf"(?:\b(?:jusqu.?a|jusque|jsq|avant|until|till?|before|up to) |(?:->|→|<) ?)(?P<until>{CLOCK})",
            *(rf"\b(?P<{name}>{words})\b" for name, words in _WORDS.items()),
            rf"(?P<clock>{CLOCK})",
            r"(?P<pause>[(),;])|(?P<word>[^\W_]+|[?*✗✘❌⛔🚫])",
        )
    )
)
FILLER = re.compile(
    r"l[ea]?|les|d[eu]?|des|une?|en|a|aux?|et|ce|cet|cette|est|sera|sont|ne|n|y|il|elle|pour|tou(?:te?s?|s)|the|an"
    r"|of|on|in|at|is|be|will|and|to|from|this|for|all|every|aujourd|hui|today|jours?|journee|days?|rdvs?"
    r"|rendez|vous|appointments?|appts?|bookings?|patiente?s?|cliente?s?|consult(?:ation)?s?|on|prendre|attention|nb"
    r"|exceptionnel\w*|annuel\w*|annual|cabinet|clinique|clinic|institut|salon|centre|practice|salle|room|dr"
)
_AWAY = {"briefly": Away.BRIEFLY, "from_now": Away.FROM_NOW, "all_day": Away.ALL_DAY, "denial": Away.FROM_NOW}
# Nobody agrees on when a morning ends, so each part of the day is wide if closed and narrow if open.
_AFTER_LUNCH, _EVENING = 14 * 60, 17 * 60
_PARTS = {
    "morning": ((0, _AFTER_LUNCH), (0, NOON)),
    "afternoon": ((NOON, MIDNIGHT), (_AFTER_LUNCH, MIDNIGHT)),
    "evening": ((_EVENING, MIDNIGHT), (_EVENING + 60, MIDNIGHT)),
    "all_hours": (ALL_DAY[0], ALL_DAY[0]),
}
LONGEST_NOTICE = 1000  # characters read
_WORKING_DAY = 6 * 60


class _Token(NamedTuple):
    kind: str
    text: str
    if_closed: Span | None = None
    if_open: Span | None = None


@lru_cache(maxsize=4096)
def read_notice(text: str) -> Notice:
    tokens = list(_tokens(text))
    others = tuple(each.text for each in tokens if each.kind == "word" and not FILLER.fullmatch(each.text))
    if others:  # "pas de rdv" is an absence, and "ne pas oublier les clés" is none
        tokens = [each for each in tokens if each.kind != "denial"]
    kinds = {each.kind for each in tokens}
    away = max((_AWAY[kind] for kind in kinds & _AWAY.keys()), default=None)
    explicit = bool(away or kinds & {"present", "only", "leaves", "arrives"})
    closed, opened, clear = _hours(tokens, away is not None)
    # A lone time starts a meeting. Among other words, it may as well end an absence.
    clear &= not (others and "clock" in kinds and away is not Away.BRIEFLY)
    if opened:
        closed += outside(opened)
        # "Dentiste 14h-15h" and "à Lyon jusqu'à 15h" give no opening hours, but "Cabinet Roux 9h-19h" does.
        ranges = sum(end - start for start, end in opened if start and end < MIDNIGHT)
        clear &= bool(kinds & {"present", "only"}) or not others or ranges >= _WORKING_DAY
    hours = tuple(closed) if closed or opened else None
    return Notice(away, hours, explicit, clear and "turn" not in kinds and "?" not in others, others)


def notice_starts(plain: str) -> int | None:
    """Where the first words about an absence or hours stand in a folded text."""
    found = (
        each for each in _TOKEN.finditer(plain) if each.lastgroup not in ("word", "pause", "turn", "only")
    )
    return next((each.start() for each in found), None)


def _hours(tokens: list[_Token], away: bool) -> tuple[list[Span], list[Span], bool]:
    """The spans that are closed, those that alone are open, and whether that is the only reading."""
    closed, opened, clear = _comings_and_goings(tokens), [], True
    for index, token in enumerate(tokens):
        # Beside an absence, "12-14" is as likely two dates.
        if token.if_closed and token.if_open and not (away and token.kind == "bare_last"):
            shut = _is_shut(tokens, index)
            if shut:
                closed.append(token.if_closed)
            elif token.kind != "clock":
                opened.append(token.if_open)
            clear &= shut is not None and (shut or token.kind != "clock")
    return closed, opened, clear


def _comings_and_goings(tokens: list[_Token]) -> list[Span]:
    spans: list[Span] = []
    for token in tokens:
        if token.kind == "leaves":
            spans.append((minutes_of(token.text), MIDNIGHT))
        elif token.kind == "arrives":
            time = minutes_of(token.text)
            returns = spans and spans[-1][0] < time < spans[-1][1]  # "part à 10h, retour 14h"
            spans.append((spans.pop()[0] if returns else 0, time))
    return spans


def _is_shut(tokens: list[_Token], index: int) -> bool | None:
    """Hours go with the word before them, else with a word after them that has none. None if unclear."""
    for token in reversed(tokens[:index]):
        if token.kind in _AWAY or token.kind == "present":
            denied = token.kind == "present" and any(each.kind == "denial" for each in tokens[:index])
            return token.kind in _AWAY or denied
    kinds = [token.kind for token in tokens[index + 1 :]]
    word = next((at for at, kind in enumerate(kinds) if kind in (*_AWAY, "present", "only")), None)
    if word is None or kinds[word] not in _AWAY or any(each.if_open for each in tokens[index + 1 + word :]):
        return False
    # "Jusqu'à 11h (formation)" may be the hours of the course, or those before it.
    return None if "pause" in kinds[:word] or tokens[index].kind in ("since", "until") else True


def _tokens(text: str) -> Iterator[_Token]:
    for found in _TOKEN.finditer(fold(text[:LONGEST_NOTICE])):
        kind = found.lastgroup or ""
        said, span = found[kind], None
        if first := found["first"] or found["low"] or found["bare"]:
            span = minutes_of(first), minutes_of(said, minutes_of(first))
            if span[0] >= span[1]:
                kind, span = "word", None
        elif kind in ("since", "onwards", "clock"):
            span = minutes_of(said), MIDNIGHT
        elif kind == "until":
            span = 0, minutes_of(said)
        yield _Token(kind, said, *_PARTS.get(kind, (span, span)))
