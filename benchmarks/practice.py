"""What the readers practise on: labelled texts, and model-written clinics with their approved answers."""

import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from domain.clinic import Answer

DATA = Path(__file__).parents[1] / "tests/data/language"
TRAINING = DATA / "training"
NONE = -1
JUDGED_EVERY = 5
CONSENT = ("confirm", "decline")


@dataclass(frozen=True)
class Example:
    text: str
    labels: frozenset[str]
    awaiting: str | None = None

    def teaches(self, label: str) -> bool:
        """A yes is only one after a read-back, and "jeudi" in answer to "when?" shows no kind of request."""
        if label in CONSENT:
            return self.awaiting == "confirmation"
        return not (self.awaiting and label in ("book", "move", "cancel"))


@dataclass(frozen=True)
class Clinic:
    answers: list[Answer]
    questions: list[tuple[str, int]]  # each with the place of its answer, or NONE
    examples: list[Example] = field(default_factory=list)  # its texts, if they are sorted by subject
    near: dict[str, int] = field(default_factory=dict)  # the answer that a near miss was written against


def practice_clinics(pattern: str = "*") -> list[Clinic]:
    files = sorted(TRAINING.glob(f"clinics/{pattern}"), key=lambda file: int(file.stem))
    return [by_subject(file) if file.suffix == ".toml" else unsorted(file) for file in files]


def unsorted_clinics(*, for_judge: bool) -> list[Clinic]:
    """The encoder is tuned on some and the judge on the others, or the judge would trust it too far."""
    clinics = enumerate(practice_clinics("*.json"))
    return [each for at, each in clinics if (at % JUDGED_EVERY == 0) is for_judge]


def validation_clinics() -> list[Clinic]:
    return [unsorted(file) for file in sorted(DATA.glob("validation/*.json"))]


def by_subject(file: Path) -> Clinic:
    written, answers, questions, examples = tomllib.loads(file.read_text("utf-8")), [], [], []
    by_answer = {NONE: written.get("near_misses", {})}
    for at, each in enumerate(written["answers"]):
        answers.append(Answer(keywords=each["keywords"], fr=each["fr"], en=each.get("en", "")))
        examples += [Example(each[key], frozenset(each["subjects"])) for key in ("fr", "en") if key in each]
        by_answer[at] = each.get("asked", {})
    for at, asked in by_answer.items():
        for subject, lines in asked.items():
            questions += [(text, at) for text in lines.splitlines()]
            examples += [Example(text, frozenset([subject])) for text in lines.splitlines()]
    return Clinic(answers, questions, examples)


def unsorted(file: Path) -> Clinic:
    written = json.loads(file.read_text("utf-8"))
    ids = [each.pop("id") for each in written["answers"]]
    questions = [(each["text"], ids.index(each["answer"])) for each in written["paraphrases"]]
    questions += [(each["text"], NONE) for each in written["near_misses"]]
    near = {each["text"]: ids.index(each["near"]) for each in written["near_misses"] if "near" in each}
    return Clinic([Answer(**each) for each in written["answers"]], questions, near=near)
