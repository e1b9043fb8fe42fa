"""What the words of an entry say: whose it is, for what, and whether it still stands."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from domain.cells.label import ALPHABET, CONTINUATION, is_unverified, reference_in
from domain.phone import dialled, parse_phone
from domain.text import words
from domain.treatment import Table, Treatment

_OUR_MARK = re.compile(rf"{CONTINUATION}\s*#[{ALPHABET}]+\b")
_DITTO_WORD = re.compile(
    r"id|idem|ditto|dito|do|suite|cont|contd|cont d|continued|same|same as above|x+|v|ii|ll"
)
_NOT_A_NUMBER = re.compile(
    r"(?<![\d./-])\d\d?([./-])\d\d?\1(?:\d{4}|\d\d)(?![./-]?\d)"  # a date
    r"|(?<!\d)\d\d?(?::\d\d|[hH](?:\d\d)?|\s?(?:€|min|mn|ans))(?![^\W_])"  # a time, a price, an age
)
_DIGIT_RUN = re.compile(r"\+? ?\d(?:(?:[^\S\n]|[./()\-–]){0,3}\d){7,}")
_VOID = re.compile(
    r"\b(?:absente?|abs|annulee?|annulation|reportee?|(?:pas|non) (?:venue?|presentee?|honoree?)"
    r"|absence|cancell?ed|cancellation|rescheduled|no ?show|dna|(?:did not|didn t|failed to) attend)\b"
)
_CALLED_OFF = re.compile(r"\b(?:annul|report|cancel|resched|preven|excus)")
_TOKEN = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*|[^\s.]|\n")
_PARTICLES = {"de", "du", "des", "le", "la", "van", "von", "der", "den", "da", "di", "el", "al", "ben"}
_NOT_A_NAME = re.compile(
    r"m|mr|mrs|ms|miss|mme|mlle|madame|monsieur|rdv|tel|port|portable|phone|mob|mobile|new|nouve(?:au|lle)"
    r"|patiente?|cliente?|urgent|urgence|attention|nb|ok|vip|allergi\w+|allergy|enceinte|pregnant|diabet\w+"
    r"|vih|hiv|retard|late|(?:im)?payee?|(?:un)?paid|acompte|deposit|confirmee?|confirmed|rappeler|call|a"
    r"|absente?|abs|annulee?|reportee?|cancell?ed|no|dna|pas|non|avec|with|pour|for|seance|session|arrivee"
    r"|arrival|pause|dejeuner|lunch|break|reunion|meeting|ferme|closed|reserve|reserved|x+"
)
_TITLE = re.compile(r"\b(?:M\.|(?i:mr|mrs|ms|miss|mme|mlle|madame|monsieur)\b)")
_END_MARK = re.compile(
    r"(?:fin|end|jusqu ici|termine)(?: (?:du |de |of )?(?:rdv|soin|seance|appt|appointment))?"
)
_ENDS = re.compile(r"\b(?:fin|end|jusqu|termin)|[↓↑→←⬇⬆⇓⇩▼▲└┘┴⊥]", re.IGNORECASE)
_DOCTORS = {"dr", "docteur", "doctor", "avec", "with"}
_LONGEST_NAME = 3
_ANY_TAIL = "234567"


class Number(NamedTuple):
    phone: str
    lost_zero: bool


@lru_cache(maxsize=1024)
def is_ditto(text: str) -> bool:
    """A mark that says "as above": one of ours, a run of quotes, arrows or strokes, or a word like "idem"."""
    if len(text) > 16 or "#" in text:
        return bool(_OUR_MARK.search(text))
    said = " ".join(words(text))
    return bool(_DITTO_WORD.fullmatch(said)) if said else not {"?", "!"} & set(text)


def is_end_mark(text: str, entry: str) -> bool:
    """An arrow or a "fin" some way below an entry, alone or with words of that entry: "fin Aubry"."""
    if not _ENDS.search(text):
        return False
    said = " ".join(word for word in words(text) if word in ("fin", "end") or word not in words(entry))
    return bool(_END_MARK.fullmatch(said)) if said else is_ditto(text)


def has_title(text: str) -> bool:
    return bool(_TITLE.search(text))


def remark_beside(mark: str) -> str:
    """What reception added to a continuation mark of ours."""
    return _OUR_MARK.sub("", mark).strip() if _OUR_MARK.search(mark) else ""


@lru_cache(maxsize=16)
def numbers_in(text: str, country: str) -> tuple[Number, ...]:
    runs = _DIGIT_RUN.findall(_NOT_A_NUMBER.sub("|", text))
    return tuple(number for run in runs for number in _numbers_of(run, country))


def owner(text: str, country: str) -> str | None:
    """An entry belongs to the one number in it, however spelled; with none or two it has no owner."""
    phones = {number.phone for number in numbers_in(text, country)}
    return phones.pop() if len(phones) == 1 and not is_unverified(text) else None


def treatments_in(text: str, table: Table) -> tuple[Treatment, ...]:
    vocabulary, named_in = _finder(table)
    said = _said(_split_heading(text, table)[1]).split()
    runs = (" ".join(run) for known, run in groupby(said, vocabulary.__contains__) if known)
    # A code such as "12" would otherwise be found in phone numbers.
    named = (each for run in runs if not run.replace(" ", "").isdigit() for each in named_in(run))
    return tuple({each.code: each for each in named}.values())


def is_void(text: str, table: Table) -> bool:
    """Marked absent or cancelled."""
    name, rest = map(_said, _split_heading(text, table))
    # On the line of the name, it is her mark only if a name is left without it: Jean Absent is a patient.
    mark = _VOID.search(name)
    left = len(_VOID.sub("", name).split())
    return bool(_VOID.search(rest) or (mark and left >= (1 if mark.start() == 1 else 2)))


def is_called_off(text: str) -> bool:
    """Of a void entry: the patient gave notice, so it was not missed."""
    return bool(_CALLED_OFF.search(_said(text)))


def name_in(text: str, table: Table, treatments: tuple[Treatment, ...]) -> str:
    """The first run of capitalised words that are no treatment, title or usual remark."""
    if name := _split_heading(text, table)[0]:
        return name
    said = _said(text)
    taken = {word for each in treatments for name in _names(each) if name in said for word in name.split()}
    run: list[str] = []
    doctor = False
    for token in _TOKEN.findall(text.split("#")[0]):
        plain, may_be_name = _word(token)
        if may_be_name and not taken.issuperset(plain.split()):
            if not doctor:
                run.append(token)
        elif any(not word.islower() for word in run):
            break
        else:
            run, doctor = [], plain in _DOCTORS
    while run and run[-1].islower():
        run.pop()
    return " ".join(run) if sum(_word(word)[0] not in _PARTICLES for word in run) <= _LONGEST_NAME else ""


def _split_heading(text: str, table: Table) -> tuple[str, str]:
    """The name and the rest, where we wrote the entry: a patient's name is never read as anything else."""
    if reference_in(text):
        name, *rest = text.split("\n")
        ours = len(rest) >= 3 and all(table.find(part) for part in rest[0].split(" + "))
        if ours and not re.search(r"\d| - ", name):
            return name.strip().removeprefix("'"), "\n".join(rest)
    return "", text


@lru_cache(maxsize=16)
def _said(text: str) -> str:
    return f" {' '.join(filter(None, map(_folded, text.split())))} "


@lru_cache(maxsize=16384)
def _folded(chunk: str) -> str:
    return " ".join(words(chunk))


@lru_cache(maxsize=4)
def _finder(table: Table) -> tuple[set[str], Callable[[str], tuple[Treatment, ...]]]:
    """Entries all differ, but the runs of the table's words in them are few, so each is looked up once."""
    vocabulary = {word for each in table for name in _names(each) for word in name.split()}
    return vocabulary, lru_cache(maxsize=4096)(table.named_in)


@lru_cache(maxsize=8192)
def _word(token: str) -> tuple[str, bool]:
    """The word folded, and whether it could be part of a name."""
    plain = _folded(token)
    capitalised = token[0].isalpha() and (not token.islower() or plain in _PARTICLES)
    return plain, capitalised and plain not in _DOCTORS and not _NOT_A_NAME.fullmatch(plain)


@lru_cache(maxsize=1024)
def _names(treatment: Treatment) -> list[str]:
    return [_said(name) for name in (treatment.name, treatment.code, *treatment.other_names)]


def _numbers_of(run: str, country: str) -> tuple[Number, ...]:
    """A run of digits may hold two numbers, or one beside a stray figure."""
    groups = re.findall(r"(?:\+ ?)?\d+", run)[:24]
    spans = ((start, end) for start in range(len(groups)) for end in range(len(groups), start, -1))
    for start, end in spans:
        typed = "".join(groups[start:end]).replace(" ", "")
        prefixed = typed[0] in "0+"
        # A piece cut out of a longer run is a number only if it starts as numbers do.
        bounded = prefixed or end - start in (1, len(groups))
        head, tail = typed[: -len(_ANY_TAIL)], typed[-len(_ANY_TAIL) :]
        if len(typed) >= 8 and bounded and (model := _number_starting(head, country)):
            number = Number(model.phone.removesuffix(_ANY_TAIL) + tail, model.lost_zero)
            return (number, *(_numbers_of(" ".join(groups[end:]), country) if groups[end:] else ()))
    return ()


@lru_cache(maxsize=4096)
def _number_starting(head: str, country: str) -> Number | None:
    """Parsing is slow and a year holds thousands of numbers, but their last digits never affect it."""
    typed = head + _ANY_TAIL
    phone = parse_phone(typed, country)
    return Number(phone, re.sub(r"\D", "", dialled(phone, country)) == f"0{typed}") if phone else None
