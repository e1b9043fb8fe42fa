"""Courses that were booked: what they were asked with, and whether some sessions wait for the diary."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import bindparam, select

from adapters.store.rows import Rows
from adapters.store.tables import courses
from domain.dialogue.requests import BookedCourse

_OF_CONTACT = select(courses).where(
    courses.c.phone == bindparam("phone"), courses.c.conversation.in_(bindparam("own", expanding=True))
)


class Courses(Rows[BookedCourse]):
    table, shape = courses, BookedCourse

    def of(self, conversations: Sequence[int], phone: str | None) -> list[BookedCourse]:
        return sorted(self._all(_OF_CONTACT, own=conversations, phone=phone), key=lambda each: each.ends)

    def overtaken_by(self, last_day: date) -> list[BookedCourse]:
        """Those that wait for the diary, which now goes further than when they were last looked at."""
        return self._all(select(courses).where(courses.c.seen_to < last_day))

    def put(self, course: BookedCourse) -> None:
        (self.save if self.get(course.id) else self.add)(course)
