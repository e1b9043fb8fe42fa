"""The stories, in the order that the page lists them."""

from bot.demo.stories.month import fortnight
from bot.demo.stories.script import DeskSays, DeskTaps, Says, Scene, Story, Taps
from bot.sample.content import PATIENTS, Patient
from domain.dialogue.commands import Agree, ChooseSlot, JoinList

CLAIRE, SAMIR, MANON, ALEX = PATIENTS


def _accepts(patient: Patient) -> tuple[Taps, Taps]:
    return Taps(patient, ChooseSlot), Taps(patient, Agree)


# fmt: off
STORIES = {
    "course": Story(scenes=(
        Scene("planned", (Says(CLAIRE, "ask"),), "read_back", CLAIRE),
        Scene("changed", (Says(CLAIRE, "change"), Taps(CLAIRE, ChooseSlot, optional=True)),
              "read_back", CLAIRE),
        Scene("booked", (Taps(CLAIRE, Agree),), "booked", CLAIRE),
        Scene("written", (), None, CLAIRE, "diary"),
    )),
    "refill": Story(about=ALEX, scenes=(
        Scene("full", (Says(ALEX, "book"), *_accepts(ALEX), Says(CLAIRE, "same_time")), "offered", CLAIRE),
        Scene("waits", (Taps(CLAIRE, JoinList),), "waiting", CLAIRE),
        Scene("cancelled", (Says(ALEX, "cancel"), Taps(ALEX, Agree)), "cancelled", ALEX),
        Scene("offered", (), None, CLAIRE),
        Scene("refilled", _accepts(CLAIRE), "booked", CLAIRE, "diary"),
    )),
    "absence": Story(about=SAMIR, scenes=(
        Scene("busy", (Says(SAMIR, "list"),), "message", SAMIR, "diary"),
        Scene("sick", (DeskSays("absent"),), "absence", SAMIR, "desk"),
        Scene("told", (DeskTaps("tell_all"),), "apologised", SAMIR),
        Scene("moved", _accepts(SAMIR), "moved", SAMIR),
        Scene("phoned", (DeskTaps("all_phoned", otherwise="phoned"),), "settled", SAMIR, "desk"),
    )),
    "answer": Story(scenes=(
        Scene("unknown", (Says(MANON, "question"),), "handoff", MANON),
        Scene("replied", (DeskSays("reply"),), "relayed", MANON, "desk"),
        Scene("checked", (DeskTaps("answer_save"),), None, MANON, "desk"),
        Scene("saved", (DeskTaps("answer_approve"),), "answer", MANON, "desk"),
        Scene("known", (Says(ALEX, "again"),), "answered", ALEX),
    )),
    "report": Story(about=CLAIRE, scenes=(
        Scene("first_half", fortnight(0), "booked", CLAIRE, "desk"),
        Scene("second_half", fortnight(1), "booked", CLAIRE, "diary"),
        Scene("report", (), None, CLAIRE, "report"),
    )),
}
# fmt: on
