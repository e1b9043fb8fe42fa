"""From a workbook to a clinic's files. Nothing is asked here: the operator amends the draft."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from adapters.clinic_file import FILE_NAME
from adapters.sheets.opening import open_sheet
from adapters.sheets.plain import Tab
from bot.abilities import switched_on
from bot.catalogues import read_catalogue
from bot.clock import Clock
from bot.server.settings import Settings
from bot.setup import guesses
from bot.setup.everyday_names import everyday_names
from bot.setup.palette import Shade
from bot.setup.settings_file import settings_text
from bot.setup.starter_table import FILE_NAMES, starter_table
from bot.setup.survey import Survey, survey
from domain.cells.look import UNRESOLVED, colour_meaning
from domain.clinic import Clinic, Colours, Identity, Source
from domain.errors import BadInput
from domain.schedule import Why
from domain.text import one_line


@dataclass(frozen=True)
class Draft:
    workbook: str
    found: Survey
    details: Mapping[str, str]  # of [clinic]; the time zone follows from the country unless it is here
    meanings: Mapping[str, str]  # by colour
    free_words: tuple[str, ...]  # of those that the grid holds
    other_names: Mapping[str, tuple[str, ...]]  # by treatment

    @property
    def identity(self) -> Identity:
        """Raises `BadInput`."""
        given = _identity(self.details)
        zone = guesses.time_zones(given.country, given.phone)[0]
        numbers = guesses.emergency_numbers(given.country)
        line = guesses.CRISIS_LINES.get(given.country)
        return _identity(
            {"timezone": zone, "emergency_numbers": numbers, "crisis_line": line, **self.details}
        )

    @property
    def clinic(self) -> Clinic:
        identity, sections = self.identity, switched_on()
        sections["schedule"] |= {
            "workbook": self.workbook,
            "treatments": self.found.table_tab or FILE_NAMES[identity.language],
            "other_names": [(name, *others) for name, others in self.other_names.items() if others],
        }
        if self.found.free_words:
            sections["schedule"]["free_words"] = self.free_words
        colours = {
            name: (*default, *(colour for colour, meaning in self.meanings.items() if meaning == name))
            for name, default in Colours()
        }
        return Clinic.model_validate({**sections, "clinic": identity, "colours": colours})

    @property
    def say(self) -> dict[str, Any]:
        """The wording of `init`, in the clinic's language."""
        return read_catalogue(__package__, _identity(self.details).language)

    def write(self, folder: Path) -> list[Path]:
        folder.mkdir(parents=True, exist_ok=True)
        clinic = self.clinic
        written, table = [folder / FILE_NAME], folder / clinic.schedule.treatments
        # A table that is already there holds the operator's own durations.
        if not self.found.table_tab and not table.exists():
            text = starter_table(self.found.schedule, clinic.identity.language)
            table.write_text(text, encoding="utf-8-sig", newline="")
            written.append(table)
        remarks = {"colours": [self._remark(shade) for shade in self.found.shades if not shade.is_blank]}
        written[0].write_text(settings_text(clinic, remarks), encoding="utf-8")
        return written

    def left_to_do(self) -> Iterator[str]:
        clinic, say = self.clinic, self.say["to_do"]
        identity, colours = clinic.identity, clinic.colours
        if blank := [key for key, value in identity if value in guesses.TO_FILL.values()]:
            yield say["identity"].format(keys=", ".join(blank))
        yield say["country"].format(numbers=", ".join(identity.emergency_numbers), **dict(identity))
        unknown = [
            shade.colour
            for shade in self.found.shades
            if colour_meaning(shade.colour, colours) is Why.UNKNOWN_COLOUR
            and shade.colour not in (*colours.cosmetic, *colours.came, *colours.missed)
        ]
        if unknown:
            yield say["colours"].format(colours=", ".join(unknown))
        if not self.found.table_tab:
            yield say["table"].format(file=clinic.schedule.treatments)

    def _remark(self, shade: Shade) -> str:
        say, legend = self.say, f', "{shade.legend}"' if shade.legend else ""
        colour = (
            say["found"]["conditional"].format(colour=shade.colour) if shade.conditional else shade.colour
        )
        remark = say["file"]["colour"].format(
            colour=colour, count=shade.cells, first=shade.first, legend=legend
        )
        return one_line(remark, 300)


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


def draft_clinic(folder: Path, workbook: str, given: Mapping[str, str], now: datetime | None) -> Draft:
    """`given` holds the settings of `[clinic]` that need no guessing. Nothing is written."""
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
    details = _guessed(tabs, identity, given)
    found = survey(tabs, Clinic(clinic=_identity(details), schedule=source), today, workbook)
    meanings = {
        s.colour: s.suggestion or "" for s in found.shades if not s.is_blank and s.colour != UNRESOLVED
    }
    names = everyday_names(found.schedule.table, _identity(details).language)
    return Draft(workbook, found, details, meanings, tuple(found.free_words), names)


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
