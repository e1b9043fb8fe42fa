"""Real hours. The domain's times are on the clinic's wall clock, which jumps twice a year."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo


def after(moment: datetime, delay: timedelta, timezone: str) -> datetime:
    """What the wall clock shows once `delay` has really passed."""
    zone = ZoneInfo(timezone)
    return (moment.replace(tzinfo=zone).astimezone(UTC) + delay).astimezone(zone).replace(tzinfo=None)
