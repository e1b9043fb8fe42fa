"""Replies that reception saved as approved answers."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from adapters.store.prepared import Prepared
from adapters.store.rows import Rows
from adapters.store.tables import answers
from domain.clinic import Answer

_APPROVED = Prepared(select(answers).where(answers.c.conversation.is_(None)).order_by("id"))


@dataclass
class SavedAnswer:
    question: str
    text: str
    language: str
    at: datetime
    conversation: int | None  # until it is approved it is that patient's data, and is given to no one
    id: int = 0

    @property
    def answer(self) -> Answer:
        return Answer.model_validate({"questions": [self.question], self.language: self.text})


class SavedAnswers(Rows[SavedAnswer]):
    table, shape = answers, SavedAnswer

    def approved(self) -> list[SavedAnswer]:
        return self._all(_APPROVED)

    def remove(self, saved: SavedAnswer) -> None:
        self._db.execute(answers.delete().where(answers.c.id == saved.id))
