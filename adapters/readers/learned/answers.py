"""Which approved answers a question gets. A wrong answer is worse than none, so doubt gives none.

Nearness of meaning alone confuses "la carte vitale" with "la carte bleue". So a classifier also sorts
both the question and each answer into the subjects that clinics are asked about, and the two must agree.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from adapters.readers.learned.classifier import Scores, Vector, trained
from adapters.readers.learned.encoder import Encoder
from domain.clinic import Answer
from domain.intent import Topic
from domain.text import words

# The cosine of two questions
SAME_QUESTION = 0.75  # whatever the subject
RELATED = 0.35
MARGIN = 0.05
# The probability of a subject
SURE = 0.65
LIKELY = 0.5
UNLIKELY = 0.1

MOST_SENTENCES = 2
OTHER = "other"
_FACTS = {topic.value for topic in Topic} - {
    OTHER
}  # answered from the table, the grid and the clinic's identity
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")


@dataclass(frozen=True)
class Gist:
    text: str
    meaning: Vector | None
    subjects: Scores

    def subject(self, at_least: float) -> str | None:
        best = max(self.subjects, key=self.subjects.__getitem__)
        return best if self.subjects[best] >= at_least else None

    def nearness(self, other: "Gist") -> float:
        if self.meaning is None or other.meaning is None:
            ours, theirs = set(words(self.text)), set(words(other.text))
            return len(ours & theirs) / (len(ours | theirs) or 1)
        return float(self.meaning @ other.meaning)


@dataclass(frozen=True)
class _Studied:
    answer: Answer
    questions: tuple[Gist, ...]
    wordings: tuple[Gist, ...]
    subjects: frozenset[str]

    def nearness(self, question: Gist) -> float:
        return max(map(question.nearness, self.questions + self.wordings))

    def share(self, question: Gist) -> float:
        return sum(question.subjects[subject] for subject in self.subjects)

    def by_keyword(self, question: Gist) -> bool:
        """A keyword is obeyed, unless the question is plainly on another subject."""
        elsewhere = question.subject(LIKELY) not in (None, *_FACTS) and self.share(question) < UNLIKELY
        return self.answer.has_keyword(question.text) and not (self.subjects and elsewhere)

    def by_meaning(self, question: Gist) -> bool:
        examples = (each for each in self.questions if _particulars(each.text) <= set(words(question.text)))
        nearness = max(map(question.nearness, examples), default=0)
        if nearness >= SAME_QUESTION:
            return question.subject(SURE) in (None, OTHER, *(each.subject(0) for each in self.questions))
        # Written for one question, it may not cover its whole subject.
        return self.share(question) >= SURE and (bool(self.answer.keywords) or nearness >= RELATED)


def _particulars(question: str) -> set[str]:
    """Names and numbers, which the encoder hardly tells apart: Dr Roy's leave is not Dr Ray's."""
    return set(words(" ".join(re.findall(r"(?<=\w )[A-ZÀ-Ý][a-zà-ÿ]{2,}|\d+", question))))


class Matcher:
    def __init__(self, encoder: Encoder | None, answers: tuple[Answer, ...] = ()) -> None:
        self._encoder, self._subjects = encoder, trained("subjects", encoded=encoder is not None)
        self._studied = lru_cache(maxsize=None)(self._study)
        for answer in answers:  # now, so that no patient waits for it
            self._studied(answer)

    def gist(self, text: str) -> Gist:
        meaning = self._encoder.encode(text) if self._encoder else None
        return Gist(text, meaning, self._subjects.scores(text, meaning))

    def match(self, message: Gist, answers: tuple[Answer, ...]) -> tuple[Answer, ...]:
        studied = [self._studied(answer) for answer in answers]
        sentences = [each.strip() for each in _SENTENCE.findall(message.text)]
        asked = [each for each in sentences if "?" in each] if studied and sentences[1:] else []
        questions = [message, *map(self.gist, asked[-MOST_SENTENCES:])]
        found = [each.answer for each in studied if any(map(each.by_keyword, questions))]
        for question in questions[1:] if found else questions:
            fitting = [each for each in studied if each.by_meaning(question)]
            fitting.sort(key=lambda each: -each.nearness(question))
            tied = fitting[1:] and fitting[0].nearness(question) - fitting[1].nearness(question) < MARGIN
            if fitting and not tied and not any(each.answer in found for each in fitting):
                found.append(fitting[0].answer)
        return tuple(found)

    def _study(self, answer: Answer) -> _Studied:
        questions = tuple(map(self.gist, answer.questions))
        wordings = tuple(self.gist(text) for text in (answer.fr, answer.en) if text)
        # Reception's "Oui, bien sûr" shows no subject, and a keyword such as "frais" shows the wrong one.
        telling = questions or (*wordings, self.gist(f"{', '.join(answer.keywords)} ? {wordings[0].text}"))
        subjects = {each.subject(LIKELY) or OTHER for each in telling} - {OTHER, *_FACTS}
        return _Studied(answer, questions, wordings, frozenset(subjects))
