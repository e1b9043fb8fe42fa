"""`clinic.toml` as text. It is written from the settings' own models, so that none can be left out."""

from collections.abc import Iterator, Mapping, Sequence

import tomli_w

from domain.clinic import Clinic, Section

_HEAD = """\
# Drafted by `creneau init`. Every setting is here, at its default unless the workbook or you said otherwise.
# Secrets go in the environment, never in this file. After a change, run `creneau check`.
"""
_ANSWERS = """
# Words that the clinic has approved, given when a question holds one of the keywords. Repeat the block for
# each answer. A question with no answer goes to reception.
# [[answers]]
# keywords = ["parking", "garer"]
# fr = "Un parking gratuit se trouve derrière le bâtiment."
# en = "There is free parking behind the building."
"""
NOTES = {
    "clinic.name": "As patients read it.",
    "clinic.address": "Given in confirmations and reminders.",
    "clinic.phone": "Reception's number, given to patients who want a person.",
    "clinic.country": "Decides how phone numbers and dates are read, and the public holidays.",
    "clinic.timezone": "The grid's times are in this zone.",
    "clinic.language": 'Reception\'s language, "fr" or "en". Patients are answered in their own.',
    "clinic.emergency_numbers": "What a patient is told to call in an emergency.",
    "clinic.region": 'Where public holidays differ within the country, such as "ENG" or "57".',
    "schedule.workbook": "An .xlsx file, from this folder, or the address of a Google Sheet.",
    "schedule.treatments": "The treatment table: a tab of the workbook, or a CSV file.",
    "schedule.refresh_seconds": "How often a Google Sheet is reread. It is always reread before a write.",
    "schedule.google_requests_per_minute": "Keep it under Google's quota of 60.",
    "schedule.free_words": 'What reception writes in a cell to say that it is free, such as ["Libre"].',
    "colours.open": "Empty cells of these fills may be booked. A fill in no list is out of reach.",
    "colours.reserved": "Kept for follow-ups and consultations: only reception gives these cells.",
    "colours.closed": "The room is shut. Opening hours are read from what is left.",
    "colours.cosmetic": "Colours of conditional rules that only decorate, such as a highlight on today.",
    "policy.booking_notice_hours": "The least time between booking and the patient's arrival.",
    "policy.change_notice_hours": "Any closer to the appointment, a move or cancellation goes to reception.",
    "policy.horizon_days": "How far ahead a patient may book.",
    "policy.max_upcoming": "A patient who has this many appointments to come is sent to reception for more.",
    "policy.combinations": 'Treatments that may be booked back to back, in order: [["peeling", "led"]].',
    "policy.unknown_entry_minutes": "How long a lone cell naming no known treatment lasts. "
    "Unset: the room's longest treatment.",
    "policy.relatives": "Let a patient book for someone else, under that person's name.",
    "policy.swaps": "Let a patient change the treatment of a booked appointment.",
    "reception.notices": "Tell reception of each booking, move and cancellation.",
    "reception.approve_changes": "Write nothing to the sheet until reception approves it.",
    "reception.discreet": "Keep treatments and patients' words out of the reception group.",
    "reception.nudge_minutes": "Remind reception of a handoff left unanswered this long.",
    "reception.diary_warning_days": "Warn reception when the grid ends within this many days.",
    "reminders.enabled": "Remind patients who have written to the assistant.",
    "reminders.days_before": "How many days before the appointment.",
    "reminders.earliest": "No reminder leaves before this time of day,",
    "reminders.latest": "nor from this one on.",
    "privacy.retention_days": "The text of messages is erased after this many days; 0 keeps it.",
    "limits.messages_per_minute": "A patient who writes faster is slowed down. No message is dropped.",
    "limits.pace_sending": "Space outgoing messages to stay within each channel's limits.",
}
# TOML cannot say "unset", so these are shown commented out.
_EXAMPLES = {"clinic.region": "ENG", "policy.unknown_entry_minutes": 60}


def settings_text(clinic: Clinic, remarks: Mapping[str, Sequence[str]]) -> str:
    """`remarks` are printable lines to put under a section's heading."""
    lines = [_HEAD]
    for name, field in Clinic.model_fields.items():
        if isinstance(section := getattr(clinic, name), Section):
            title = field.alias or name
            lines += [f"[{title}]", *(f"# {remark}" for remark in remarks.get(title, ()))]
            lines += [*_settings(title, section), ""]
    return "\n".join(lines) + _ANSWERS


def _settings(title: str, section: Section) -> Iterator[str]:
    for key, value in section:
        if note := NOTES.get(f"{title}.{key}"):
            yield f"# {note}"
        if value is None:
            yield f"# {key} = {_literal(_EXAMPLES.get(f'{title}.{key}', ''))}"
        else:
            yield f"{key} = {_literal(value)}"


def _literal(value: object) -> str:
    """tomli-w would give each item of a list its own line."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return tomli_w.dumps({"value": value}).removeprefix("value = ").removesuffix("\n")
