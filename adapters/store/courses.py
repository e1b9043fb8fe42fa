"""Courses that were booked: what they were asked with, and whether some sessions wait for the diary."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import bindparam, select

from adapters.store.prepared import Prepared
from adapters.store.rows import Rows
from adapters.store.tables import courses
from domain.dialogue.requests import BookedCourse

_OF_CONTACT = Prepared(
    select(courses).where(
        courses.c.phone == bindparam("phone"), courses.c.conversation == bindparam("conversation")
    )
)


class Courses(Rows[BookedCourse]):
    table, shape = courses, BookedCourse

    def of(self, conversations: Sequence[int], phone: str | None) -> list[BookedCourse]:
        found = (
            each for own in conversations for each in self._all(_OF_CONTACT, conversation=own, phone=phone)
        )
        return sorted(found, key=lambda each: each.ends)

    def overtaken_by(self, last_day: date) -> list[BookedCourse]:
        """Those that wait for the diary, which now goes further than when they were last looked at."""
        return self._all(select(courses).where(courses.c.seen_to < last_day))

    def put(self, course: BookedCourse) -> None:
        (self.save if self.get(course.id) else self.add)(course)
