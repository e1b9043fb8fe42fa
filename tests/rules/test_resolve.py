from dataclasses import replace
from datetime import date, datetime, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from domain.intent import Doubt
from domain.times.resolve import describes, resolve
from domain.times.wanted import ANY_DAY, ANY_HOUR, Fit, Hours, Wanted
from domain.wish import (
    FRIDAY,
    MONDAY,
    THURSDAY,
    TUESDAY,
    WEDNESDAY,
    Day,
    Part,
    Section,
    Span,
    When,
    Which,
    Wish,
)

NOW = datetime(2027, 1, 11, 9)  # a Monday
NEXT_WEEK = Day(weeks=1, span=Span.WEEK)


def days(wish, now=NOW, **around):
    """As "first-last" stretches of month/day."""
    wanted = resolve(wish if isinstance(wish, Wish) else Wish.of(wish), now, **around)
    ends = ((start, end - end.resolution) for start, end in wanted.windows(now, 20))
    return " ".join("-".join(dict.fromkeys(f"{day.month}/{day.day}" for day in pair)) for pair in ends)


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        (Day(THURSDAY), "1/14"),
        (Day(MONDAY), "1/18"),
        (Day(MONDAY, which=Which.THIS), "1/11"),
        (Day(THURSDAY, which=Which.NEXT), "1/14 1/21"),
        (Day(THURSDAY, which=Which.EVERY), "1/14 1/21 1/28"),
        (Day(THURSDAY, then=7), "1/21"),
        (Day(days=1), "1/12"),
        (Day(weeks=2), "1/25"),
        (Day(months=1, about=True), "2/8-2/14"),
        (Day(day=5), "2/5"),
        (Day(day=2, months=1), "2/2"),
        (NEXT_WEEK, "1/18-1/24"),
        (replace(NEXT_WEEK, weekday=FRIDAY), "1/22"),
        (replace(NEXT_WEEK, section=Section.START), "1/18-1/20"),
        (Day(day=8, span=Span.WEEK), "2/8-2/14"),
        (Day(span=Span.WEEKEND), "1/16-1/17"),
        (Day(span=Span.WEEK, nth=5), "2/1-2/7"),
        (Day(month=2, section=Section.END), "2/20-2/28"),
        (Day(TUESDAY, month=3, nth=2), "3/9"),
        (Day(month=2, nth=-1), "2/28"),
        (Day(month=6, span=Span.WEEK, nth=1), "6/1-6/7"),
        (When(since=Day(day=28), until=Day(day=3)), "1/28-2/3"),
        (When(Day(TUESDAY), after=Day(day=20)), "1/26 2/2 2/9"),
        (When(before=Day(THURSDAY)), "1/11-1/13"),
        (When(before=Day(span=Span.MONTH, section=Section.END)), "1/11-1/31"),
    ],
)
def test_a_day_as_said_gets_its_dates(said, meant):
    assert days(said) == meant


def test_next_thursday_has_one_reading_once_this_weeks_is_past():
    assert days(Day(THURSDAY, which=Which.NEXT), datetime(2027, 1, 15, 9)) == "1/21"


@pytest.mark.parametrize(
    ("said", "doubt"),
    [
        (Day(TUESDAY, day=14, month=1), Doubt.CONTRADICTION),
        (Day(FRIDAY, days=1), Doubt.CONTRADICTION),
        (When(earliest=time(17), latest=time(10)), Doubt.CONTRADICTION),
        (Day(day=30, month=2), Doubt.IMPOSSIBLE),
        (Day(days=10**12), Doubt.IMPOSSIBLE),
        (Day(day=4, month=1), Doubt.PAST),
        (Day(day=30, month=12), Doubt.PAST),
        (When(Day(days=0), at=time(8)), Doubt.PAST),
        (Day(days=1, from_anchor=True), Doubt.UNCLEAR),
        (When(later_by=0), Doubt.UNCLEAR),
    ],
)
def test_what_cannot_be_meant_is_a_doubt(said, doubt):
    assert resolve(Wish.of(said), NOW) is doubt


def test_a_correction_can_keep_what_it_leaves_unsaid():
    thursday, four = resolve(Wish.of(Day(THURSDAY)), NOW), resolve(Wish.of(When(at=time(16))), NOW)

    assert (thursday.options[0].hours, four.options[0].days) == (ANY_HOUR, ANY_DAY)
    assert thursday.amended(four).windows(NOW, 60)[0][0] == datetime(2027, 1, 14, 16)


@pytest.mark.parametrize(
    ("said", "hours"),
    [
        (When(at=time(15)), Hours(900, 930, Fit.AT)),
        (When(around=time(15)), Hours(855, 945, Fit.AROUND)),
        (When(part=Part.MORNING), Hours(360, 720, Fit.PART)),
        (When(part=Part.MORNING, earliest=time(10)), Hours(600, 720)),
        (When(part=Part.MORNING, earliest=time(13)), Hours(780)),
        (When(latest=time(12)), Hours(0, 720)),
    ],
)
def test_hours_keep_how_they_are_to_fit(said, hours):
    assert resolve(Wish.of(said), NOW).options[0].hours == hours


def test_relative_times_count_from_the_anchor():
    def start(when):
        return resolve(Wish.of(when), NOW, anchor=datetime(2027, 1, 20, 10)).windows(NOW, 60)[0][0]

    assert start(When(Day(days=1, from_anchor=True), later_by=0)) == datetime(2027, 1, 21, 10)
    assert start(When(later_by=60)) == datetime(2027, 1, 20, 11)
    assert start(When(replace(NEXT_WEEK, from_anchor=True))) == datetime(2027, 1, 25)


def test_postponing_to_a_weekday_looks_after_the_appointment():
    wish = replace(Wish.of(Day(TUESDAY)), postpones=True)

    assert days(wish, anchor=datetime(2027, 1, 15, 10)) == "1/19"


def test_a_bare_day_is_looked_for_in_the_week_or_month_in_view():
    assert days(Day(THURSDAY), focus=date(2027, 1, 25)) == "1/28"
    assert days(Day(day=20), focus=date(2027, 3, 1)) == "3/20"
    assert days(Day(THURSDAY), focus=date(2027, 1, 4)) == "1/14"


def test_a_weekday_ruled_out_is_ruled_out_every_week_unless_nothing_is_left():
    not_wednesday = (When(Day(WEDNESDAY)),)

    assert days(Wish((When(NEXT_WEEK),), not_wednesday)) == "1/18-1/19 1/21-1/24"
    assert days(Wish((When(Day(day=20)),), not_wednesday)) == "1/20"


@pytest.mark.parametrize(
    ("wish", "fits"),
    [
        (Wish(), True),
        (Wish.of(Day(WEDNESDAY)), True),
        (Wish.of(Day(day=17)), True),
        (Wish.of(When(at=time(10))), True),
        (Wish.of(When(Day(WEDNESDAY), part=Part.MORNING)), True),
        (Wish.of(Day(THURSDAY)), False),
        (Wish.of(Day(days=2)), False),
        (Wish.of(When(at=time(15))), False),
        (Wish(excluded=(When(Day(WEDNESDAY)),)), False),
    ],
)
def test_an_appointment_weeks_away_is_described_leniently(wish, fits):
    assert describes(wish, datetime(2027, 2, 17, 10), NOW) is fits


def maybe(strategy):
    return st.none() | strategy


number = maybe(st.integers(-3, 40))
any_day = st.builds(
    Day,
    *(number, number, number, maybe(st.integers(2020, 2030)), number, number, number, st.booleans()),
    *(maybe(st.sampled_from(Span)), maybe(st.sampled_from(Section)), number, maybe(st.sampled_from(Which))),
)
any_when = st.builds(
    When, maybe(any_day), maybe(any_day), maybe(any_day), at=maybe(st.times()), later_by=number
)
whens = st.lists(any_when, max_size=2).map(tuple)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.builds(Wish, whens, whens), maybe(st.just(datetime(2027, 1, 20, 10))))
def test_any_wish_resolves_and_survives_storage(wish, anchor):
    stored = TypeAdapter(Wish)

    assert isinstance(resolve(wish, NOW, anchor=anchor), Wanted | Doubt)
    assert describes(wish, NOW, NOW) in (True, False)
    assert stored.validate_json(stored.dump_json(wish)) == wish
