"""From our messages to Twilio's calls."""

from dataclasses import replace

import structlog

from adapters.channels.whatsapp import layout
from adapters.channels.whatsapp.api import FAILURES, Api
from adapters.channels.whatsapp.deliveries import Deliveries
from adapters.channels.whatsapp.failures import BAD_TEMPLATE, Refused
from adapters.channels.whatsapp.templates import Templates
from adapters.channels.whatsapp.webhooks import Webhooks
from domain.messages import CALENDAR, MediaKind, Outgoing

log = structlog.get_logger()

LONGEST_VALIDITY = 36000  # seconds
CLOCK_MARGIN = 2  # Twilio's dates are in whole seconds, on its own clock


class Sender:
    def __init__(self, api: Api, templates: Templates, webhooks: Webhooks, deliveries: Deliveries) -> None:
        self._api, self._templates, self._webhooks, self._deliveries = api, templates, webhooks, deliveries
        self._awaiting_file: set[tuple[int, str]] = set()

    async def send(self, message: Outgoing) -> str:
        message = self._linked(message)
        layout.check_file(message)
        text, last = _parts(message)
        # If only the file fails, the retry must not send its text again.
        attempt = message.id, message.address
        if text and attempt not in self._awaiting_file:
            await self._post(text)
            self._awaiting_file.add(attempt)
        sid = await self._post(last)
        self._awaiting_file.discard(attempt)
        return sid

    def has_buttons_for(self, message: Outgoing) -> bool:
        return "content_sid" in layout.draft(message, self._templates.sid).fields

    async def send_or_fail(self, message: Outgoing) -> str:
        """With no fallback to numbered text, which would hide a refusal from `selftest`."""
        return await self._create(message, layout.draft(message, self._templates.sid))

    async def find(self, message: Outgoing, since: float) -> str | None:
        _, last = _parts(self._linked(message))
        try:
            texts = [layout.draft(last, self._templates.sid).text]
            if last.buttons and not last.template:
                texts.append(last.text)  # it may have gone as numbered text
            records = await self._api.latest_sent(20, to=message.address)
        except FAILURES:
            return None
        for record in records:
            if (
                record.created >= since - CLOCK_MARGIN
                and not self._deliveries.is_known(record.sid)
                and bool(record.files) == bool(last.media and not last.template)
                and any(record.body.startswith(text.strip()) for text in texts)
            ):
                self._deliveries.watch(record.sid, message.id)
                return record.sid
        return None

    def _linked(self, message: Outgoing) -> Outgoing:
        """WhatsApp carries no calendar file, so the patient gets a link to it."""
        if not message.media or message.media.channel != CALENDAR:
            return message
        return replace(
            message, text=f"{message.text}\n{self._webhooks.calendar_url(message.media)}", media=None
        )

    async def _post(self, message: Outgoing) -> str:
        draft = layout.draft(message, self._templates.sid)
        try:
            return await self._create(message, draft)
        except Refused as error:
            if message.template or "content_sid" not in draft.fields or error.code not in BAD_TEMPLATE:
                raise
            log.warning("whatsapp.buttons_refused", code=error.code, mend="run `creneau templates`")
        return await self._create(message, layout.plain(message))

    async def _create(self, message: Outgoing, draft: layout.Draft) -> str:
        fields = draft.fields | {"status_callback": self._webhooks.status_url(message.id)}
        if message.media and not message.template:
            fields["media_url"] = [self._webhooks.media_url(message.media)]
        if message.valid_for is not None:
            fields["validity_period"] = min(max(message.valid_for, 1), LONGEST_VALIDITY)
        sid = await self._api.send(message.address, **fields)
        self._deliveries.watch(sid, message.id)
        return sid


def _parts(message: Outgoing) -> tuple[Outgoing | None, Outgoing]:
    """Only a photo shows a caption, and a short one. Any other text goes ahead of its file."""
    if message.template or not message.media or not (message.text.strip() or message.buttons):
        return None, message
    short = not message.buttons and layout.units(message.text) <= layout.CAPTION_LIMIT
    if message.media.kind == MediaKind.PHOTO and short:
        return None, message
    return replace(message, media=None), replace(message, text="", buttons=())
