"""From a workbook and the operator's answers to a clinic's files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from adapters.clinic_file import FILE_NAME
from adapters.sheets.opening import open_sheet
from adapters.sheets.plain import Tab
from bot.cli import interview
from bot.clock import Clock
from bot.server.settings import Settings
from bot.setup import guesses
from bot.setup.palette import Shade
from bot.setup.settings_file import settings_text
from bot.setup.starter_table import FILE_NAMES, starter_table
from bot.setup.survey import Survey, survey
from domain.cells.look import UNRESOLVED, colour_meaning
from domain.clinic import Clinic, Colours, Identity, Source
from domain.errors import BadInput
from domain.schedule import Why
from domain.text import one_line

_QUESTIONS = {
    "name": "The clinic's name",
    "address": "Its address",
    "phone": "Reception's phone number",
    "country": "Country, in two letters",
    "language": "Reception's language, fr or en",
}


@dataclass(frozen=True)
class Draft:
    clinic: Clinic
    found: Survey

    def write(self, folder: Path) -> list[Path]:
        folder.mkdir(parents=True, exist_ok=True)
        written, table = [folder / FILE_NAME], folder / self.clinic.schedule.treatments
        # A table that is already there holds the operator's own durations.
        if not self.found.table_tab and not table.exists():
            text = starter_table(self.found.schedule, self.clinic.identity.language)
            table.write_text(text, encoding="utf-8-sig", newline="")
            written.append(table)
        remarks = {"colours": [_remark(shade) for shade in self.found.shades if not shade.is_blank]}
        written[0].write_text(settings_text(self.clinic, remarks), encoding="utf-8")
        return written

    def left_to_do(self) -> Iterator[str]:
        identity, colours = self.clinic.identity, self.clinic.colours
        if blank := [key for key, value in identity if value in guesses.TO_FILL.values()]:
            yield f"fill in {', '.join(blank)} under [clinic]: patients read them."
        numbers = " or ".join(identity.emergency_numbers)
        yield (
            f"check the country ({identity.country}), the time zone ({identity.timezone}) "
            f"and the emergency numbers ({numbers})."
        )
        unknown = [
            shade.colour
            for shade in self.found.shades
            if colour_meaning(shade.colour, colours) is Why.UNKNOWN_COLOUR
            and shade.colour not in colours.cosmetic
        ]
        if unknown:
            yield f"give a meaning under [colours] to {', '.join(unknown)}: out of reach until then."
        if not self.found.table_tab:
            yield (
                f"give each treatment its preparation and duration in {self.clinic.schedule.treatments}. "
                "Until then it goes to reception."
            )


def locate(workbook: str, folder: Path | None) -> tuple[Path, str]:
    """The clinic's folder, and the workbook as `clinic.toml` names it."""
    if "://" in workbook:
        return folder or Path(), workbook
    path = Path(workbook)
    if not path.name:
        raise BadInput(f"{workbook!r} is neither an .xlsx file nor the address of a Google Sheet.")
    folder = folder or path.parent
    whole, home = path.parent.resolve() / path.name, folder.resolve()
    return folder, (whole.relative_to(home) if whole.is_relative_to(home) else whole).as_posix()


def draft_clinic(
    folder: Path, workbook: str, given: Mapping[str, str], now: datetime | None, *, ask: bool
) -> Draft:
    """`given` holds the settings of `[clinic]` that need no asking. Nothing is written."""
    source, settings = Source(workbook=workbook), Settings.from_environment()
    identity = _identity(dict.fromkeys(("name", "address", "phone"), "?") | dict(given))
    today = Clock(identity.timezone, now)().date()
    tabs = open_sheet(
        folder,
        Clinic(clinic=identity, schedule=source),
        lambda: today,
        google_account=settings.google_service_account,
        google_url=settings.google_sheets_api_url,
    ).tabs()
    answers = _guessed(tabs, identity, given)
    found = survey(tabs, Clinic(clinic=_identity(answers), schedule=source), today, workbook)
    interview.show(found)
    shades = [shade for shade in found.shades if not shade.is_blank and shade.colour != UNRESOLVED]
    meanings = interview.ask_colours(shades) if ask else {s.colour: s.suggestion or "" for s in shades}
    for key, question in _QUESTIONS.items():
        if ask and key not in given:
            answers = interview.ask(question, answers[key], partial(_amended, answers, key))
    identity = _identity(answers)
    zones = guesses.time_zones(identity.country, identity.phone)
    answers["timezone"] = zones[0]
    if ask and len(zones) > 1:
        answers = interview.ask("Time zone", zones[0], partial(_amended, answers, "timezone"))
    clinic = Clinic(
        clinic=_identity({**answers, "emergency_numbers": guesses.emergency_numbers(identity.country)}),
        schedule=Source(workbook=workbook, treatments=found.table_tab or FILE_NAMES[identity.language]),
        colours=_colours(meanings),
    )
    return Draft(clinic, found)


def _guessed(tabs: Sequence[Tab], identity: Identity, given: Mapping[str, str]) -> dict[str, str]:
    language = identity.language if "language" in given else guesses.guess_language(tabs)
    blank = guesses.TO_FILL[language]
    return {
        "name": guesses.guess_name(tabs) or blank,
        "address": blank,
        "phone": blank,
        "country": guesses.guess_country(tabs, language),
        "language": language,
        **given,
    }


def _identity(values: Mapping[str, object]) -> Identity:
    try:
        return Identity.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault["msg"].removeprefix("Value error, ")
        raise BadInput(": ".join([*map(str, fault["loc"]), cause])) from None


def _amended(answers: dict[str, str], key: str, answer: str) -> dict[str, str]:
    amended = answers | {key: answer}
    _identity(amended)
    return amended


def _colours(meanings: Mapping[str, str]) -> Colours:
    return Colours.model_validate(
        {
            name: (*default, *(colour for colour, meaning in meanings.items() if meaning == name))
            for name, default in Colours()
        }
    )


def _remark(shade: Shade) -> str:
    legend = f', "{shade.legend}"' if shade.legend else ""
    kind = " by a conditional rule" if shade.conditional else ""
    return one_line(
        f"Found {shade.colour}{kind} on {shade.cells} cells, first at {shade.first}{legend}.", 300
    )
