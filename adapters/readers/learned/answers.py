"""Which approved answers a question gets. A wrong answer is worse than none, so doubt gives none."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from math import inf

import numpy as np

from adapters.readers.learned.encoder import Encoder
from adapters.readers.learned.fit import Gist, Scope, sentences, signs
from adapters.readers.learned.judge import trained_judge
from adapters.readers.learned.reranker import Reranker
from adapters.readers.learned.subjects import UNANSWERED, stem, trained_subjects
from domain.clinic import Answer
from domain.intent import Topic
from domain.text import mentions, words

# The cosine of two questions
SAME_QUESTION = 0.8  # whatever the subject
RELATED = 0.5
MARGIN = 0.05
# The probability of a subject
SURE = 0.65
LIKELY = 0.5
UNLIKELY = 0.1
# The judge's score, which is 0 at the bar
LEAD = 0.5
HOPELESS = -4  # the reranker could not make up for it, and is spared the time
VETO = -2  # the reranker's own score

MOST_PARTS, MOST_RERANKED = 3, 2
PLAIN_WORDS = 4  # "vous avez un parking ?" needs no second look
# "Combien coûte le parking ?" is on parking, and a booking may ask about it too.
_FITS_ANY_SUBJECT = {topic.value for topic in Topic} - {Topic.OTHER.value} | {"own_booking"}
# Words that add nothing to a keyword: "pourriez-vous me donner vos horaires ?", "do you have parking?".
_PLAIN_ASKING = frozenset(
    words(
        "bonjour bonsoir merci svp stp s'il plaît est-ce que qu'il c'est y a-t-il vous avez êtes sont faites "
        "faut je j'aimerais voudrais peux puis on peut pouvez pourriez me m'indiquer donner avoir savoir "
        "dire connaître si quel quelle quels quelles quoi à le la l' les un une de d' du des votre vos chez "
        "cabinet clinique hello hi please thanks do does you have got is are there it what what's which can "
        "could I I'd would need like to know tell give get an any the your at clinic practice"
    )
)
_CLAUSE_BREAK = re.compile(r"[,;] | et | and ")


@dataclass(frozen=True)
class _Studied:
    answer: Answer
    scope: Scope | None  # reception's "Oui, bien sûr" has no keywords, and shows none
    questions: tuple[Gist, ...]
    keywords: tuple[Gist, ...]

    def by_keyword(self, question: Gist) -> bool:
        """Whether a keyword settles it with no judge."""
        held = [each for each in self.keywords if mentions(question.text, each.text)]
        if not (held and self.scope):
            return False
        if len(words(question.text)) <= max(len(words(each.text)) for each in held) + 1:  # "le parking ?"
            return True
        subject = question.subject(LIKELY)
        if question.meaning is not None:
            # The judge knows little of a rare word on a subject of the manager's own, such as "aquarium".
            own = [] if self.scope.has_known_subject else [each for each in held if each.unfamiliar]
            return any(subject in (None, Topic.OTHER, each.subject(LIKELY)) for each in own)
        # N-grams judge poorly, so the keyword stands unless the question is plainly on another subject.
        if subject is None or subject in _FITS_ANY_SUBJECT or not self.scope.has_known_subject:
            return True
        subjects = np.max([self.scope.covered, *(each.chances for each in (*held, *self.questions))], axis=0)
        return bool(question.chances @ subjects >= UNLIKELY)

    def plainly_asked(self, message: Gist) -> bool:
        """Whether it holds a keyword, and says nothing that the answer does not."""
        if not (self.scope and self.answer.has_keyword(message.text)):
            return False
        elsewhere = self.scope.has_known_subject and message.chances @ self.scope.covered < UNLIKELY
        return not elsewhere and {*map(stem, set(message.words) - _PLAIN_ASKING)} <= self.scope.stems

    def by_example(self, question: Gist) -> float:
        """Its nearness to the answer's own questions, or 0 if it asks something else."""
        said, subject = set(words(question.text)), question.subject(SURE)
        examples = [each for each in self.questions if _particulars(each.text) <= said]
        nearness = max(map(question.nearness, examples), default=0)
        if nearness >= SAME_QUESTION:
            same = subject in (None, *UNANSWERED, *(each.subject(0) for each in examples))
        else:
            # Written for one question, an answer may not cover its whole subject.
            shared = {each.subject(LIKELY) for each in examples} - {None, *UNANSWERED, *_FITS_ANY_SUBJECT}
            same = subject in shared and nearness >= RELATED
        return nearness if same else 0


def _particulars(question: str) -> set[str]:
    """Names and numbers, which the encoder hardly tells apart: Dr Roy's leave is not Dr Ray's."""
    return set(words(" ".join(re.findall(r"(?<=\w )[A-ZÀ-Ý][a-zà-ÿ]{2,}|\d+", question))))


class Matcher:
    def __init__(self, encoder: Encoder | None, answers: tuple[Answer, ...] = ()) -> None:
        self._encoder = encoder
        self.reranker: Reranker | None = None
        self._reranked = lru_cache(maxsize=MOST_RERANKED)(self._rerank)
        self._studied = lru_cache(maxsize=None)(self._study)
        for answer in answers:  # now, so that no patient waits for it
            self._studied(answer)

    def match(self, text: str, answers: tuple[Answer, ...], *, requests: bool = False) -> tuple[Answer, ...]:
        """`requests` says that the message also asks for something to be done, such as a booking."""
        studied, gist = [self._studied(answer) for answer in answers], cache(self._gist)

        def stands_alone(clause: str) -> bool:
            """Not so in "avec un coffre de toit, je passe sous la barre du parking ?"."""
            if requests or not self._encoder:
                return True
            return any(each.plainly_asked(gist(clause)) or each.by_keyword(gist(clause)) for each in studied)

        questions = [gist(text)]  # first, while the encoder still holds it
        questions += map(gist, _parts(text, answers, stands_alone))
        found = [each.answer for each in studied if any(map(each.by_keyword, questions))]
        plain = [each.answer for each in studied if each.plainly_asked(questions[0])]
        found += plain if len(plain) == 1 else []
        for question in questions:
            if not any(each.has_keyword(question.text) for each in found):
                found += self._best(question, studied)
        if len(set(found)) == 1 and not requests and self._is_beside_the_point(text, found[0]):
            return ()
        return tuple(each for each in dict.fromkeys(answers) if each in found)

    def _is_beside_the_point(self, text: str, answer: Answer) -> bool:
        """A keyword or a last clause can mislead: "un désistement la veille, c'est facturé ?"."""
        weighed = self.reranker and not answer.questions and words(text)[PLAIN_WORDS:]
        return bool(weighed) and self._reranked(text, answer) < VETO

    def _rerank(self, text: str, answer: Answer) -> float:
        assert self.reranker and self._encoder
        return self.reranker.score(text, answer, self._encoder)

    def _best(self, question: Gist, studied: list[_Studied]) -> list[Answer]:
        """One answer, or none if two fit equally."""
        by_example = {each.answer: each.by_example(question) for each in studied}
        if any(by_example.values()):
            return _leader(by_example, MARGIN)
        scores = self._judged(question, studied)
        if self.reranker:
            best = [(answer, score) for answer, score in scores.items() if score > HOPELESS][:MOST_RERANKED]
            scores = {answer: score + self._reranked(question.text, answer) for answer, score in best}
        return _leader(scores, LEAD)

    def judged(self, text: str, answers: tuple[Answer, ...]) -> dict[Answer, float]:
        """The judge's score for each answer that the question touches, best first."""
        return self._judged(self._gist(text), [self._studied(answer) for answer in answers])

    def _judged(self, question: Gist, studied: list[_Studied]) -> dict[Answer, float]:
        judge = trained_judge(encoded=self._encoder is not None)
        found = signs(question, {each.answer: each.scope for each in studied if each.scope})
        scores = {answer: judge.score(each) for answer, each in found.items()}
        return dict(sorted(scores.items(), key=lambda item: -item[1]))

    def _gist(self, text: str) -> Gist:
        return Gist(text, trained_subjects(encoded=self._encoder is not None), self._encoder)

    def _study(self, answer: Answer) -> _Studied:
        scope = Scope.of(answer, self._gist) if answer.keywords else None
        questions, keywords = (tuple(map(self._gist, each)) for each in (answer.questions, answer.keywords))
        return _Studied(answer, scope, questions, keywords)


def _leader(scores: dict[Answer, float], margin: float) -> list[Answer]:
    best, second, *_ = [*sorted(scores.values(), reverse=True), -inf, -inf]
    alone = best > 0 and (second <= 0 or best - second >= margin)
    return [answer for answer, score in scores.items() if alone and score == best]


def _parts(text: str, answers: tuple[Answer, ...], stands_alone: Callable[[str], bool]) -> list[str]:
    """What a message may ask beside something else: "un peeling jeudi, il y a un parking ?"."""
    whole = sentences(text)
    asked = [each for each in whole if "?" in each]
    for sentence in asked[-MOST_PARTS:] or whole[-1:]:
        clauses = _CLAUSE_BREAK.split(sentence)
        several = sum(each.has_keyword(sentence) for each in answers) > 1
        last = clauses[-MOST_PARTS:] if several else clauses[-1:]
        held = [clause for clause in last if any(each.has_keyword(clause) for each in answers)]
        asked += [clause for clause in held if several or stands_alone(clause)]
    return [each for each in dict.fromkeys(asked) if each != text.strip()][-MOST_PARTS:]
