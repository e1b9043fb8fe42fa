"""Filling the page's template. All that comes from the sheet is escaped."""

import re
from collections import Counter
from datetime import date, datetime, time
from functools import partial
from pathlib import Path

from bot.catalogues import day_in, read_catalogue
from bot.pages import templates, write_page
from bot.problems.groups import grouped, worth_mending
from bot.signoff.boards import boards
from domain.clinic import Clinic
from domain.phone import dialled
from domain.planning.rules import check_holiday, check_horizon
from domain.schedule import Schedule, Why


def write_report(path: Path, clinic: Clinic, schedule: Schedule, today: date) -> None:
    """One file with no script and no outside asset, in the clinic's language."""
    write_page(path, _render(clinic, schedule, today))


def _render(clinic: Clinic, schedule: Schedule, today: date) -> str:
    language = clinic.identity.language
    environment = templates(__package__)
    environment.filters["day"] = partial(day_in, language)
    environment.filters["dialled"] = partial(dialled, country=clinic.identity.country)
    names = {each.code: each.name for each in schedule.table}
    environment.filters["treatment"] = lambda code: names.get(code, code)
    environment.filters["paint"] = _paint
    # With nothing ahead, the past is all there is to show.
    since = today if schedule.last_day >= today else date.min
    coming = [cell for cell in schedule.cells() if cell.start.date() >= since]
    reasons = Counter(cell.why for cell in coming)
    midnight = datetime.combine(today, time())
    return environment.get_template("page.html").render(
        say=read_catalogue(__package__, language),
        clinic=clinic,
        schedule=schedule,
        today=today,
        legend=[
            (why, reasons[why], list(dict.fromkeys(cell.fill for cell in coming if cell.why is why)))
            for why in Why
            if reasons[why]
        ],
        problems=grouped(worth_mending(schedule, since), schedule, language),
        coming=list(boards(schedule, (day for day in schedule.days if day >= since))),
        past=list(boards(schedule, (day for day in schedule.days if day < since))),
        day_rule=lambda day: (
            check_holiday(day, clinic.identity) or check_horizon(day, clinic.policy, midnight)
        ),
    )


def _paint(fill: str) -> str:
    """A cell's own colour, under ink that can be read on it. Nothing but a colour gets into a style."""
    if not re.fullmatch("#[0-9A-F]{6}", fill) or fill == "#FFFFFF":
        return ""
    red, green, blue = bytes.fromhex(fill[1:])
    dark = 0.299 * red + 0.587 * green + 0.114 * blue < 140
    return f"background-color:{fill}" + (";color:#fff" if dark else "")
