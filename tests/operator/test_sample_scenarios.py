"""The scenarios that the sample clinic ships pass on any day, and fail once their policy changes."""

from dataclasses import replace
from datetime import date, datetime, timedelta

import holidays
import pytest

from adapters.sheets.memory import MemorySheet
from bot.sample import write_sample
from bot.scenarios.files import find_scenarios, load_scenario, write_sample_scenarios
from bot.scenarios.moments import Calendar
from bot.scenarios.runner import Stage
from bot.site import Site
from domain.clinic import Clinic
from domain.schedule import Schedule
from domain.treatment import Table
from tests.marks import slow_after
from tests.sheets.clinics import a_clinic

NOW = datetime(2027, 1, 11, 9)
# Each weekday once, with late evenings, holidays, the run of May holidays and a change of year.
DAYS = [
    "2027-03-29T09:00",
    "2026-04-21T23:50",
    "2027-07-14T12:00",
    "2026-12-31T23:59",
    "2026-12-25T19:00",
    "2027-05-01T00:05",
    "2027-02-21T22:30",
]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    write_sample(folder, NOW.date())
    write_sample_scenarios(folder)
    return Site(folder, NOW)


@pytest.mark.parametrize(("turn", "now"), slow_after(1, enumerate(DAYS)))
def test_they_pass_whatever_the_day(creneau, tmp_path, turn, now):
    """Each day plays its share, and between them they play all."""
    assert creneau("sample clinic", now=now).status == 0
    share = [path.name for path in find_scenarios(tmp_path / "clinic", [])][turn :: len(DAYS)]

    result = creneau(f"test clinic {' '.join(share)}", now=now)

    assert result.status == 0, result.out
    assert f"{len(share)} passed, 0 failed" in result.out


def test_on_any_day_the_samples_grid_has_a_coming_week_with_no_holiday():
    closed, identity = holidays.country_holidays("FR"), a_clinic().identity
    for today in (date(2026, 1, 1) + timedelta(n) for n in range(0, 20 * 366, 3)):
        mondays = [today + timedelta(7 * week - today.weekday()) for week in range(-1, 6)]
        monday = Calendar.of(Schedule({day: {} for day in mondays}, (), Table(())), identity, today).monday
        assert monday > today and not any(monday + timedelta(n) in closed for n in range(7))


@pytest.mark.parametrize(
    ("name", "settings", "row"),
    [
        ("booking-notice", {"policy": {"booking_notice_hours": 1}}, {}),
        ("booking-notice", {"policy": {"booking_notice_hours": 3}}, {}),
        ("change-notice", {"policy": {"change_notice_hours": 12}}, {}),
        ("change-notice", {"policy": {"change_notice_hours": 48}}, {}),
        ("horizon", {"policy": {"horizon_days": 61}}, {}),
        ("horizon", {"policy": {"horizon_days": 59}}, {}),
        ("max-upcoming", {"policy": {"max_upcoming": 4}}, {}),
        ("combinations", {"policy": {"combinations": []}}, {}),
        ("reserved-cells", {"colours": {"open": ["none", "#FFF2CC"], "reserved": []}}, {}),
        ("reserved-follow-up", {"colours": {"reserved": []}}, {}),
        ("closed-cells", {"colours": {"open": ["none", "#D9D9D9"], "closed": []}}, {}),
        ("reminders", {"reminders": {"days_before": 3}}, {}),
        ("emergency", {"clinic": {"emergency_numbers": ["112"]}}, {}),
        ("approved-answer", {"answers": []}, {}),
        ("arrival-time", {}, {"microneedling": {"preparation": 15}}),
        ("consultation-first", {}, {"botox": {"consultation_first": False}}),
        ("not-bookable", {}, {"cryolipolyse": {"bookable": True}}),
    ],
)
@pytest.mark.slow
def test_each_fails_once_its_policy_is_changed(sample, name, settings, row):
    before = sample.clinic.model_dump(by_alias=True)
    after = {key: before[key] | value if value else value for key, value in settings.items()}
    clinic = Clinic.model_validate(before | after)
    table = Table(replace(each, **row.get(each.code, {})) for each in sample.sheet.read().table)
    coming_week = [tab for tab in sample.sheet.tabs() if tab.title == "Sem 3"]
    stage = Stage(clinic, MemorySheet(clinic, table, coming_week, NOW.date), NOW)

    outcome = stage.play(load_scenario(sample.folder / "scenarios" / f"{name}.toml"))

    assert outcome.failures and all(failure.startswith("must") for failure in outcome.failures)


def test_the_sample_goes_only_into_a_new_folder(creneau, tilleuls):
    before = (tilleuls / "planning.xlsx").read_bytes()

    assert creneau("sample tilleuls").status == creneau("sample tilleuls/clinic.toml").status == 2
    assert (tilleuls / "planning.xlsx").read_bytes() == before
