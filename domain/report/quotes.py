"""Patients' words made fit for a report: names and numbers out, and like questions together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from domain.text import fold, one_line, words

MASK = "…"
_LONGEST = 200
_CONTACT = re.compile(r"\S*@\S+|(?:https?://|www\.)\S+|[+(]*\d(?:[\s./()-]{0,3}\d){5,}")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_INTRODUCES = re.compile(
    r"\b(?:[ms]'? ?appelle|nom est|nom de|part de|name is|name's"
    r"|madame|monsieur|mademoiselle|mme|mlle|mr|mrs|ms|miss|m)\.? $"
)
_A_THING_FOLLOWS = re.compile(r"\b(?:(?:le|la|les|du|des|une?|carte|par|en|sur|the|an?|by|on) |l['’])$")
_SENTENCE_STARTS = re.compile(r"(?:^|[.?!])\W*$")
_NAME_ENDS = re.compile(r"[^\w?]*$|\s*[,:.]| (?:ici|here|à l)\b")
# Words that any request may hold, and that say nothing of its subject.
_COMMON = frozenset(
    words("""
    bonjour bonsoir salut coucou merci beaucoup avance cordialement svp stp plait madame monsieur docteur
    mme mlle appelle nom suis est sont etre avez avoir ont les des une aux mes mon ton son ses vos votre nos
    notre vous nous moi elle ils que qui quoi quel quelle quels quelles quand comment combien pourquoi
    est-ce cela cet cette ces pour par avec sans dans sur chez mais donc aussi bien tres plus pas non oui
    alors encore toujours deja juste petite question savoir dire peut peux puis pouvez pourrais pourriez
    possible faut fait faire faites voudrais veux aimerais souhaite souhaiterais besoin cherche prendre
    prenez acceptez proposez pratiquez reserver rendez rdv creneau place dispo disponible seance seances
    soin prix tarif coute cabinet clinique aujourd hui demain semaine mois prochain prochaine matin midi
    apres avant soir vers lundi mardi mercredi jeudi vendredi samedi dimanche janvier fevrier mars avril mai
    juin juillet aout septembre octobre novembre decembre
    annuler déplacer décaler reporter changer retard dois doit aurai jusqu temps fois
    cancel move reschedule change late just case only
    mrs miss hello thanks thank please regards name the and but for with you your are does can could would
    will have has there this that what which when where how much any some like want need know take accept
    offer book get possible appointment slot session treatment price cost clinic today tomorrow week month
    next morning afternoon evening after before monday tuesday wednesday thursday friday saturday sunday
    """)
)


def without_names(text: str, own: Set[str], others: Set[str], harmless: Set[str]) -> str:
    """Each set holds folded words: of the sender's names, of other patients', and of the treatment table."""
    text = _CONTACT.sub(MASK, one_line(text, 5 * _LONGEST))

    def mask(word: re.Match[str]) -> str:
        parts, before, after = set(words(word[0])), text[: word.start()], text[word.end() :]
        if all(part in harmless or part in _COMMON or not part[2:] for part in parts):
            return MASK if parts & own and word[0].istitle() else word[0]
        *_, previous = "", *before.split()
        following, *_ = *after.split(), ""
        known = parts & others and (word[0].istitle() or others & {*words(previous), *words(following)})
        # "Je m'appelle jean dupont" gives two words; "Mme Garnier demande" only one.
        lead = before.removesuffix(f"{previous} ") if previous.isalpha() and previous.islower() else ""
        introduced = any(_INTRODUCES.search(f"{fold(each[-20:])} ") for each in (before, lead))
        capital = word[0][0].isupper() and not text.isupper() and _is_proper(word[0], before, after)
        return MASK if parts & own or known or introduced or capital else word[0]

    return one_line(re.sub(f"{MASK}(?:[ ,]*{MASK})+", MASK, _WORD.sub(mask, text)), _LONGEST)


def _is_proper(word: str, before: str, after: str) -> bool:
    """A capital is taken for a name, unless an article or the start of a sentence accounts for it."""
    if _SENTENCE_STARTS.search(before):
        return bool(_NAME_ENDS.match(after) or re.match(r" [A-ZÉ][^\W\d]", after)) or (
            "-" in word and word.istitle()
        )
    return not _A_THING_FOLLOWS.search(before)


def subject(text: str) -> dict[str, str]:
    """The words that say what a message is about, as typed, by their stem."""
    typed = re.findall(r"[^\W\d_]{3,}", text.lower())
    return {folded.removesuffix("s"): word for word in typed if (folded := fold(word)) not in _COMMON}


@dataclass(frozen=True)
class Group:
    members: tuple[int, ...]  # positions among the texts given, the most usual wording first
    keywords: tuple[str, ...]  # what most of them say, in their order
    phrase: str  # the shortest stretch of the first text that holds them, or its longest keyword


def alike(texts: Sequence[str]) -> list[Group]:
    """A text joins the first group whose first text shares over half of their subject words."""
    subjects = [subject(text) for text in texts]
    groups: dict[int, list[int]] = defaultdict(list)
    leaders: dict[str, list[int]] = defaultdict(list)
    for at, text in enumerate(texts):
        stems = set(subjects[at]) or {fold(text)}
        shared = Counter(leader for stem in stems for leader in leaders[stem])
        near = (each for each, count in shared.items() if 2 * count > max(len(stems), len(subjects[each])))
        leader = min(near, default=at)
        groups[leader].append(at)
        for stem in stems if leader == at else ():
            leaders[stem].append(at)
    return [_group(members, texts, subjects) for members in groups.values()]


def _group(members: list[int], texts: Sequence[str], subjects: Sequence[dict[str, str]]) -> Group:
    wordings = Counter(words(texts[at]) for at in members)
    members = sorted(members, key=lambda at: (MASK in texts[at], -wordings[words(texts[at])]))
    stems = Counter(stem for at in members for stem in subjects[at])
    usual = tuple(word for stem, word in subjects[members[0]].items() if 2 * stems[stem] > len(members))
    # A name is matched as a whole, so "greffe de cheveux" must keep its "de".
    joined = r"[ '’-](?:\w{1,3}[ '’-]){0,2}".join(usual)
    found = re.search(joined, texts[members[0]].lower())
    return Group(tuple(members), usual, found[0] if found else max(usual, key=len))


def name_words(names: Iterable[str]) -> set[str]:
    return {word for name in names for word in words(name) if word[1:]}
