"""Date phrases of every family, bare or in answer to "when?": each is right or asked, never wrong."""

import re
import tomllib
from datetime import date, datetime, timedelta

import pytest

from adapters.readers.builtin import BuiltinReader
from domain.intent import Awaiting, Context, Doubt
from domain.times.resolve import resolve
from tests.readers.clinics import DATA, tilleuls

NOW, READER, TABLE = datetime(2027, 1, 12, 8), BuiltinReader(), tilleuls()
PHRASES = [
    (text.strip(), meant)
    for meant, texts in tomllib.loads((DATA / "language/dates.toml").read_text("utf-8")).items()
    for text in re.split(r"[|\n]", texts.strip())
]
MOST_ASKED = 37


def verdict(text, meant, awaiting):
    intent = READER.parse(text, Context(NOW, TABLE, awaiting))
    wanted = intent.doubt or resolve(intent.wish, NOW)
    windows = [] if isinstance(wanted, Doubt) else wanted.windows(NOW, 60)
    if not windows or meant == "?":
        return "wrong" if windows else "right" if meant == "?" else "asked"
    first, last = windows[0][0].date(), (windows[-1][1] - timedelta(minutes=1)).date()
    days = [date.fromisoformat(f"2027-{day}") for day in re.findall(r"(?<![:\d])\d\d-\d\d(?!:)", meant)]
    hours = re.findall(r"\d\d:\d\d", meant)
    start, end = (f"{moment:%H:%M}" for moment in windows[-1])
    found = [start, end.replace("00:00", "24:00")]
    if len(hours) == 1:
        on_time = found[0] == hours[0] and windows[-1][1] - windows[-1][0] <= timedelta(minutes=30)
    else:
        on_time = found == hours if hours else found[1] == "24:00"
    on_the_day = (first, last) == (days[0], days[-1]) if days else (last - first).days > 7
    return "right" if on_time and on_the_day else "wrong"


@pytest.mark.parametrize("awaiting", [None, Awaiting.TIME])
def test_a_date_phrase_is_right_or_asked(awaiting):
    verdicts = [(text, verdict(text, meant, awaiting)) for text, meant in PHRASES]

    assert [text for text, found in verdicts if found == "wrong"] == []
    assert sum(found == "asked" for _, found in verdicts) <= MOST_ASKED
