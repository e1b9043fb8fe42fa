"""The routes that Twilio calls. They need only an open host, so they also work on a standby instance."""

import mimetypes
from collections.abc import Awaitable, Callable, Mapping
from urllib.parse import parse_qsl, quote

import structlog
from aiohttp import web
from multidict import MultiDict
from twilio.request_validator import (
    SIGNATURE_HEADER,
    SIGNATURE_SETTINGS_HEADER,
    RequestValidator,
    get_signature_algorithm,
)

from adapters.channels.whatsapp.inbound import from_form, receipt
from adapters.channels.whatsapp.links import Links
from domain.errors import RetryLater, Undeliverable
from domain.messages import Event, Media, Receipt, calendar_media
from domain.ports import Host

log = structlog.get_logger()

FORM_LIMIT = 128 * 1024  # bytes; the longest message, all in emoji, takes under half of it
EXPIRED = (
    "Ce lien a expiré. Écrivez-nous « ajoutez-le à mon agenda » pour en recevoir un autre.\n"
    "This link has expired. Write “add it to my calendar” to get another.\n"
)
NO_REPLY = '<?xml version="1.0" encoding="UTF-8"?><Response/>'


class Webhooks:
    def __init__(
        self,
        public_url: str,
        secret: str,
        sender: str,
        on_message: Callable[[], Awaitable[None]],
        on_receipt: Callable[[Receipt], None],
    ) -> None:
        self.host: Host | None = None
        self.public_url = public_url.rstrip("/")
        self._validator = RequestValidator(secret)
        self._links = Links(secret)
        self._sender = sender
        self._on_message, self._on_receipt = on_message, on_receipt
        self.bad_signatures = 0

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/twilio/inbound", self._inbound),
            web.post("/twilio/status", self._status),
            web.get("/twilio/media/{token}", self._media),
            web.get("/twilio/calendar/{ref}.ics", self._calendar),
        ]

    def status_url(self, outgoing: int) -> str:
        """It names the message, since a callback can come before the send has returned its SID."""
        return f"{self.public_url}/twilio/status?id={outgoing}"

    def media_url(self, media: Media) -> str:
        return f"{self.public_url}/twilio/media/{self._links.token(media)}"

    def calendar_url(self, media: Media) -> str:
        """Its ref is a secret already, and the worker knows when it expires."""
        return f"{self.public_url}/twilio/calendar/{media.ref}.ics"

    async def _inbound(self, request: web.Request) -> web.Response:
        form = await self._signed_form(request, "MessageSid", "From", "To")
        if form["To"] == self._sender:
            await self._store(from_form(form))
            await self._on_message()
        else:
            log.warning("whatsapp.other_recipient", mend="check TWILIO_WHATSAPP_FROM")
        return web.Response(text=NO_REPLY, content_type="text/xml")

    async def _status(self, request: web.Request) -> web.Response:
        form = await self._signed_form(request, "MessageSid", "MessageStatus")
        outgoing, error = _number(request.query.get("id")), _number(form.get("ErrorCode"))
        if outgoing is not None and (
            news := receipt(outgoing, form["MessageSid"], form["MessageStatus"], error)
        ):
            await self._store(news)
            self._on_receipt(news)
        return web.Response(status=204)

    async def _media(self, request: web.Request) -> web.Response:
        media = self._links.media(request.match_info["token"])
        if media is None:
            raise web.HTTPForbidden
        return await self._file(media)

    async def _calendar(self, request: web.Request) -> web.Response:
        try:
            return await self._file(calendar_media(request.match_info["ref"]))
        except web.HTTPNotFound:
            raise web.HTTPNotFound(text=EXPIRED) from None

    async def _file(self, media: Media) -> web.Response:
        try:
            content = await self._open_host().fetch(media)
        except RetryLater:
            raise web.HTTPServiceUnavailable from None
        except Undeliverable:
            raise web.HTTPNotFound from None
        name = media.name or media.kind + (mimetypes.guess_extension(media.mime) or "")
        headers = {
            "Content-Type": media.mime or "application/octet-stream",
            "Content-Disposition": f'attachment; filename="{quote(name, safe=" ")}"',
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-store",
        }
        return web.Response(body=content, headers=headers)

    async def _signed_form(self, request: web.Request, *required: str) -> Mapping[str, str]:
        signature = request.headers.get(SIGNATURE_HEADER)
        if not signature:
            raise web.HTTPForbidden
        body = await request.clone(client_max_size=FORM_LIMIT).read()
        # Blank and repeated fields are signed too.
        form = MultiDict(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))
        algorithm = get_signature_algorithm(request.headers.get(SIGNATURE_SETTINGS_HEADER))
        # Twilio signed the URL that it called, which is not the one seen behind a proxy.
        if not self._validator.validate(self.public_url + request.raw_path, form, signature, algorithm):
            self.bad_signatures += 1
            log.warning("whatsapp.bad_signature", mend="check PUBLIC_URL and TWILIO_AUTH_TOKEN")
            raise web.HTTPForbidden
        if not all(form.get(field) for field in required):
            raise web.HTTPBadRequest
        return form

    async def _store(self, event: Event) -> None:
        host = self._open_host()
        try:
            await host.accept([event])
        except Exception as error:  # a database's error can quote the message, so only its type is logged
            log.error("whatsapp.not_stored", error=type(error).__name__)
            raise web.HTTPServiceUnavailable from None

    def _open_host(self) -> Host:
        if self.host is None:
            raise web.HTTPServiceUnavailable
        return self.host


def _number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() else None
