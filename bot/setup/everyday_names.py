"""What patients and reception call a treatment that the table names formally."""

from collections.abc import Iterator

from domain.clinic import Language
from domain.text import fold, mentions, words
from domain.treatment import Table, Treatment

# Each line names one thing. A near synonym would give reception's entries the wrong length.
_FRENCH = (
    "kinésithérapie, kiné",
    "ostéopathie, ostéo",
    "orthophonie, orthophoniste",
    "orthodontie, orthodontiste",
    "ergothérapie, ergo",
    "psychothérapie, psy",
    "sophrologie, sophro",
    "podologie, podologue",
    "diététique, diététicienne, diététicien",
    "balnéothérapie, balnéo",
    "pressothérapie, presso",
    "mésothérapie, méso",
    "rééducation périnéale, rééducation du périnée, périnée",
    "drainage lymphatique, drainage",
    "toxine botulique, botox",
    "acide hyaluronique, hyaluronique",
    "microneedling, micro-needling, needling",
    "échographie, écho",
    "radiographie, radio",
    "électrocardiogramme, ECG",
    "prélèvement sanguin, prise de sang",
    "vaccination, vaccin",
    "éclaircissement dentaire, blanchiment dentaire, blanchiment",
    "traitement endodontique, traitement de canal, dévitalisation",
)
_ENGLISH = (
    "physiotherapy, physio",
    "osteopathy, osteo, osteopath",
    "chiropractic, chiro, chiropractor",
    "podiatry, chiropody",
    "botulinum toxin, anti-wrinkle injections, botox",
    "scale and polish, teeth cleaning",
    "endodontic treatment, root canal",
    "phlebotomy, blood test",
)
_PADDING = {"seance", "session", "de", "d", "injection", "injections", "appointment"}


def everyday_names(table: Table, language: Language) -> dict[str, tuple[str, ...]]:
    """By treatment's name, those that it lacks and that could mean no other treatment."""
    found: dict[str, tuple[str, ...]] = {}
    for line in _FRENCH if language == "fr" else _ENGLISH:
        same = line.split(", ")
        holders = [each for each in table if any(mentions(n, s) for n in _names(each) for s in same)]
        # Beside "Bilan kiné", a bare "kiné" still means the plain session.
        meant = [each for each in holders if _is_just(each.name, same)] or holders
        # "radio" could be short for "Radiofréquence" too.
        others = {word for each in table if each not in holders for word in words(each.name)}
        clear = (name for name in same if not any(word.startswith(fold(name)) for word in others))
        if len(meant) == 1 and (new := tuple(name for name in clear if not table.named_in(name))):
            found[meant[0].name] = (*found.get(meant[0].name, ()), *new)
    return {name: others for name, others in found.items() if table.find(name)}


def _names(treatment: Treatment) -> Iterator[str]:
    yield treatment.name
    yield from treatment.other_names


def _is_just(name: str, same: list[str]) -> bool:
    return any(set(words(name)) - _PADDING == set(words(each)) - _PADDING for each in same)
