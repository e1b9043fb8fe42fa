"""One yes that takes several writes: a course, or a visit in several places.

Each part is an ordinary request, rechecked and written on its own, so a crash between two loses nothing.
"""

from collections.abc import Iterator
from copy import deepcopy
from datetime import date, datetime
from itertools import zip_longest

from domain import guard
from domain.appointments import Appointment
from domain.copying import replace
from domain.dialogue.events import Held
from domain.dialogue.facts import Facts
from domain.dialogue.requests import Agreement, Batch, Book, Cancel, Care, Move, Request, Target, Timing
from domain.dialogue.turn import Turn
from domain.ledger import Session
from domain.planning import rules
from domain.planning.visit import Leg

_Place = tuple[Leg, Session | None]


def agreement_to(request: Request, facts: Facts) -> Agreement:
    first, *rest = parts(request) or [request]
    batch = Batch(request, tuple(rest)) if first is not request else None
    return Agreement(first, facts.contact.number or "", bool(facts.contact.phone), facts.now, batch)


def parts(request: Request) -> list[Request]:
    """In an order in which none needs cells that a later one frees."""
    if not (request.course or request.appointments[1:] or (request.placement and request.placement.legs)):
        return [request]
    pairs = zip_longest(request.appointments, _places(request))
    found = [_part(request, old, new) for old, new in pairs if not _stays(request, old, new)]
    later = [
        each for each in found if each.slot and each.appointment and each.slot.start > each.appointment.start
    ]
    others = sorted((each for each in found if each not in later), key=lambda each: each.slot is not None)
    moved, booked = ([each for each in others if isinstance(each, Book) is new] for new in (False, True))
    return [*moved, *reversed(later), *booked]


def _places(request: Request) -> Iterator[_Place]:
    course = request.course
    for index, line in enumerate(request.lines):
        session = course.session(index) if course else request.mark
        for leg in line.legs or [Leg(request.treatments, line.slot, line.practitioner)]:
            yield leg, session


def _stays(request: Request, old: Appointment | None, new: _Place | None) -> bool:
    if not (old and new):
        return False
    leg = new[0]
    was = (old.room, old.start, old.treatments, old.practitioner or leg.practitioner, old.name)
    return was == (leg.slot.room, leg.slot.start, leg.treatments, leg.practitioner, request.name)


def _part(whole: Request, old: Appointment | None, new: _Place | None) -> Request:
    """The rules of the treatment and the person are the whole's, and are waived for each part."""
    who, waiver = replace(whole.who), replace(whole.waiver, rebooking=True)
    target = Target(old, beside=tuple(each for each in whole.appointments if each != old))
    if not new or not isinstance(whole, Book | Move):
        return Cancel(whole.id, who, Care(old.treatments if old else ()), waiver, target=target)
    leg, session = new
    timing = Timing(whole.timing.wanted, preference=whole.timing.preference, chosen=leg.placement)
    if old:
        return Move(
            whole.id, who, Care(leg.treatments), waiver, session=session, timing=timing, target=target
        )
    instead = whole.displaced if isinstance(whole, Book) else None
    return Book(
        whole.id, who, Care(leg.treatments), waiver, session=session, timing=timing, in_place_of=instead
    )


def hold(turn: Turn, request: Request, agreed: bool = False) -> None:
    """All its cells, but for any that another patient has taken meanwhile."""
    facts, beside = turn.facts, False
    for part in parts(request):
        if (slot := part.slot) and not rules.check_held(slot, facts.holds):
            cells = guard.cells_under(facts.schedule.lane(slot.start.date(), slot.room), slot)
            if cells:
                turn.emit(Held(cells, part, agreed, beside=beside))
                beside = True


def tied(agreement: Agreement) -> list[Request]:
    """The other legs of a visit of which nothing is written yet. It is begun only if it can be finished."""
    batch, part = agreement.batch, agreement.request
    if not batch or any(_day(each) == _day(part) for each in batch.done):
        return []
    return [each for each in batch.rest if _day(each) == _day(part)]


def start_of(part: Request) -> datetime:
    visit = part.slot or part.appointment
    assert visit
    return visit.start


def _day(part: Request) -> date:
    return start_of(part).date()


def after(agreement: Agreement, reference: str | None) -> Batch:
    """Its batch once the part in hand is written under that reference, or with None is lost."""
    batch, part = agreement.batch, agreement.request
    assert batch
    if reference:
        return replace(batch, done=(*batch.done, part), references=(*batch.references, reference))
    legs = tied(agreement)
    rest = tuple(each for each in batch.rest if each not in legs)
    return replace(batch, rest=rest, lost=(*batch.lost, part, *legs))


def next_of(agreement: Agreement, batch: Batch) -> Agreement:
    return replace(agreement, request=batch.rest[0], batch=replace(batch, rest=batch.rest[1:]))


def on_their_own(turn: Turn, unwritten: tuple[Request, ...]) -> list[Request]:
    """Parts as requests that can be taken up again, with the legs of one visit together."""
    days: dict[date, list[Request]] = {}
    for part in sorted(deepcopy(unwritten), key=start_of):
        days.setdefault(_day(part), []).append(part)
    requests = []
    for first, *legs in days.values():
        first.id = turn.new_id()
        first.care = Care(tuple(code for each in (first, *legs) for code in each.treatments))
        if isinstance(first, Move | Cancel):
            first.target.beside = ()
            first.target.others = tuple(each.appointment for each in legs if each.appointment)
            first.target.treatments = first.treatments
        requests.append(first)
    return requests
