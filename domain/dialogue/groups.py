"""Appointments that belong together: the legs of one visit, and the sessions of one course."""

from collections.abc import Iterable, Sequence

from domain.appointments import Appointment
from domain.copying import replace
from domain.dialogue.facts import Facts
from domain.dialogue.requests import BookedCourse, Cancel, Move, Request, aim
from domain.planning import rules
from domain.planning.legs import LONGEST_WAIT, legs_of
from domain.planning.resources import Resources


def visits(appointments: Iterable[Appointment], facts: Facts) -> list[tuple[Appointment, ...]]:
    """In order, each with all its legs."""
    found: list[tuple[Appointment, ...]] = []
    left = sorted(appointments, key=lambda each: each.start)
    while left:
        chain = [left.pop(0)]
        for each in left:
            chain += [each] if _follows(chain[-1], each) else []
        size = next((n for n in range(len(chain), 1, -1) if _is_one_visit(chain[:n], facts)), 1)
        found.append(tuple(chain[:size]))
        left = [each for each in left if each not in found[-1]] if size > 1 else left
    return found


def _follows(last: Appointment, other: Appointment) -> bool:
    ours = last.reference and other.reference and last.name == other.name
    return bool(ours) and last.end <= other.due < last.end + LONGEST_WAIT


def _is_one_visit(chain: Sequence[Appointment], facts: Facts) -> bool:
    codes = tuple(code for each in chain for code in each.treatments)
    listed = rules.listed_order(facts.table, codes, facts.clinic.policy) == codes
    return listed and legs_of(codes, Resources.of(facts.schedule)) == [each.treatments for each in chain]


def commitments(appointments: Iterable[Appointment], facts: Facts, but: Request) -> int:
    """What `max_upcoming` counts: a visit once, and a course once. A request adds nothing to its own."""
    own = but.session.course if but.session else but.course.id if but.course else None
    firsts = (visit[0] for visit in visits(appointments, facts))
    return len({each.session.course if each.session else each for each in firsts} - {own})


def sessions_of(course: str, facts: Facts) -> list[tuple[Appointment, ...]]:
    """Those that stand on the sheet, past or to come."""
    own = (*facts.appointments.entries, *facts.unproved)
    return visits((each for each in own if each.session and each.session.course == course), facts)


def unbooked(course: BookedCourse, facts: Facts) -> tuple[int, ...]:
    """The numbers of its sessions that were postponed, cancelled, missed or lost."""
    booked = {first.session.number for first, *_ in sessions_of(course.id, facts) if first.session}
    return () if course.abandoned else tuple(n for n in range(1, course.sessions + 1) if n not in booked)


def by_course(meant: Sequence[Appointment], facts: Facts, moving: bool) -> list[tuple[Appointment, ...]]:
    """What one read-back covers. Only the end of a course can be planned again, so others move one by one."""
    groups: dict[object, tuple[Appointment, ...]] = {}
    for visit in visits(meant, facts):
        first = visit[0]
        course = first.session.course if first.session else None
        after = (each for each in facts.upcoming if each.session and each.start > first.start)
        skips = any(each.session and each.session.course == course and each not in meant for each in after)
        key = course if course and not _too_near(first, facts) and not (moving and skips) else first
        groups[key] = groups.get(key, ()) + visit
    # A session that only reception may change comes last, or its handoff would hold up the rest.
    return sorted(groups.values(), key=lambda group: bool(group[0].session) and _too_near(group[0], facts))


def _too_near(appointment: Appointment, facts: Facts) -> bool:
    return bool(rules.check_change_notice(appointment, facts.clinic, facts.now))


def aim_at(request: Move | Cancel, group: Sequence[Appointment]) -> None:
    named = request.treatments if request.treatments != request.old_treatments else ()
    aim(request, group[0])
    request.target.others = tuple(group[1:])
    request.care = replace(request.care, codes=named or request.old_treatments)
