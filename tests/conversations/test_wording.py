import re
from datetime import date, datetime
from pathlib import Path
from string import Formatter

import pytest

import bot.worker
import domain
from bot.testing import count_phrase
from bot.wording import Wording, catalogue
from domain.dialogue.commands import ChooseSlot
from domain.dialogue.requests import Book, Goal
from domain.dialogue.state import Option
from domain.handoff import Reason
from domain.intent import Doubt, Shift
from domain.planning.visit import Placement
from domain.slot import Slot
from tests.clinic import NADIA, TABLE, settings

FRENCH, ENGLISH = catalogue("fr"), catalogue("en")


def test_both_languages_have_the_same_phrases_with_the_same_values():
    def values(phrases):
        return {key: {part[1] for part in Formatter().parse(text)} - {None} for key, text in phrases.items()}

    assert values(FRENCH) == values(ENGLISH)


def test_every_key_in_the_code_is_in_the_catalogues():
    source = "".join(
        f.read_text("utf-8")
        for p in (domain, bot.worker, bot.wording)
        for f in Path(p.__file__).parent.rglob("*.py")
    )
    keys = set(re.findall(r'(?:\.say|\.say_once|Remark)\(\s*"([\w.]+)"', source))
    keys |= {f"desk.{key}" for key in re.findall(r'\.(?:desk|answer|notice)\(\s*"([\w.]+)"', source)}
    keys |= {f"desk.reason.{each}" for each in Reason} | {f"desk.goal.{each}" for each in Goal}
    keys |= {f"handoff.{each}" for each in Reason if each is not Reason.TAKEN_OVER}
    keys |= {f"doubt.{each}" for each in Doubt} | {f"none.{each}" for each in Shift}

    assert len(keys) > 120 and keys - FRENCH.keys() == set()


@pytest.mark.parametrize("language", ["fr", "en"])
def test_buttons_fit_whatsapps_twenty_characters(language):
    wording = Wording(settings(), TABLE, language)
    moments = [datetime(2027, month, day, 15, 45) for month in range(1, 13) for day in range(20, 27)]
    offers = (ChooseSlot(Placement(Slot("", at, at, at), "Marie"), Book().about) for at in moments)
    labels = [wording.button(Option("", offer)).label for offer in offers]
    labels += [text for key, text in catalogue(language).items() if key.startswith("button.")]

    assert max(map(len, labels)) <= 20


def test_the_first_of_the_month_and_prices():
    french, english = (Wording(settings(), TABLE, language) for language in ("fr", "en"))

    assert (french.day(date(2027, 2, 1)), english.day(date(2027, 2, 1))) == (
        "lundi 1er février",
        "Monday 1 February",
    )
    assert [english.price(typed) for typed in ("60", "45,5", "0", "from 90")] == [
        "€60",
        "€45.50",
        "no charge",
        "from 90",
    ]


def test_braces_in_a_name_or_a_reply_stay_text(clinic, camille):
    camille.says("accueil {clinic.phone} {0}")

    assert clinic.reception.replies("{clinic.name:day}").text == "Accueil : {clinic.name:day}"


def test_a_phrase_is_found_by_its_key_in_either_language_and_by_what_fills_it():
    said = "\n".join(
        Wording(settings(), TABLE, each).say("none.interval", interval=21) for each in ("fr", "en")
    )

    assert count_phrase(said, "none.interval") == count_phrase(said, "none.interval", interval=21) == 2
    assert count_phrase(said, "none.interval", interval=2) == count_phrase(said, "none.full") == 0


@pytest.mark.parametrize(
    ("key", "values"), [("no.such.key", {}), ("none.full", {"day": "lundi"}), ("answer.approved", {})]
)
def test_a_check_that_could_never_fail_is_refused(clinic, key, values):
    with pytest.raises(LookupError):
        clinic.wait().said(key, **values)


def test_a_phrase_counts_for_those_who_were_sent_it(camille):
    reply = camille.says("accueil")

    assert reply.said("handoff.human") and reply.said("desk.reason.human")
    assert not reply.said("handoff.human", to=NADIA)
