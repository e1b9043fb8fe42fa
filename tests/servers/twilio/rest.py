"""The REST resources. Each handler takes the request's fields, and the parts of its path by name."""

from datetime import datetime
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from aiohttp import web

from tests.channels.loopback import units
from tests.servers.twilio.content import Template
from tests.servers.twilio.messages import Json, Message, Refusal

if TYPE_CHECKING:
    from tests.servers.twilio.server import TwilioServer


class Rest:
    def __init__(self, server: "TwilioServer") -> None:
        self._server = server

    def send(self, form: Json) -> Json:
        server = self._server
        if code := server.refusals and server.refusals.popleft():
            raise Refusal(400, code, f"Cannot send to {form.get('To')}")
        if form.get("From") != server.sender:
            raise Refusal(400, 63007, "No channel has this From address")
        if not form.get("To", "").startswith("whatsapp:"):
            raise Refusal(400, 21211, f"Invalid 'To' Phone Number: {form.get('To')}")
        message = Message(server.sender, form["To"], form.get("Body", ""), "queued", form=form)
        template = server.templates.get(form.get("ContentSid"))
        if "ContentSid" in form and not template:
            raise Refusal(400, 21655, "The ContentSid is invalid")
        try:
            self._compose(message, template)
        except Refusal as refusal:
            server.violations.append(refusal.body["message"])
            raise
        server.spend()
        server.dispatch(message, approved=template is not None and template.approval == "approved")
        return message.json

    def _compose(self, message: Message, template: Template | None) -> None:
        form = message.form
        if template:
            if "Body" in form or "MediaUrl" in form:
                raise Refusal(400, 21656, "A template goes with no Body or MediaUrl")
            omitted = template.fill(message, form.get("ContentVariables", "{}"))
            self._server.violations += [f"{template.name} showed the sample for {name}" for name in omitted]
        elif not message.text and "MediaUrl" not in form:
            raise Refusal(400, 21602, "Message body is required")
        if units(message.text) > 1600:
            raise Refusal(400, 21617, "The body exceeds 1600 characters")
        if not 1 <= int(form.get("ValidityPeriod", 1)) <= 36000:
            raise Refusal(400, 20001, "ValidityPeriod is out of range")

    def list_messages(self, query: Json) -> Json:
        after = datetime.fromisoformat(query["DateSent>"]).timestamp() if "DateSent>" in query else None
        found = [
            message
            for message in reversed(self._server.messages.values())
            if query.get("To", message.to) == message.to
            and query.get("From", message.sender) == message.sender
            and (after is None or (message.status != "queued" and message.created >= after))
        ]
        page, size = int(query.get("Page", 0)), min(int(query.get("PageSize", 50)), self._server.page_size)
        following = f"{self._server.root}/Messages.json?{urlencode(query | {'Page': page + 1})}"
        return {
            "messages": [message.json for message in found[page * size :][:size]],
            "next_page_uri": following if len(found) > (page + 1) * size else None,
        }

    def list_media(self, _: Json, message: str) -> Json:
        files = self._server.messages[message].files
        return {"media_list": [{"sid": sid, "content_type": mime} for sid, (mime, _) in files.items()]}

    def download(self, _: Json, message: str, file: str) -> web.Response:
        record = self._server.messages.get(message)
        if self._server.late_files:
            self._server.late_files, record = self._server.late_files - 1, None
        if not record or file not in record.files:
            raise Refusal(404, 20404, "Not found")
        return web.Response(status=307, headers={"Location": f"{self._server.storage.url}/{message}/{file}"})

    def list_senders(self, query: Json) -> Json:
        server = self._server
        if query.get("Channel") != "whatsapp":
            raise Refusal(400, 20001, "Missing required parameter Channel")
        sender = {
            "sender_id": server.sender,
            "status": server.sender_status,
            "webhook": {"callback_url": server.webhook, "callback_method": "POST"},
            "offline_reasons": [{"message": server.offline_reason}] if server.offline_reason else None,
        }
        return {"senders": [sender], "meta": {"key": "senders", "next_page_url": None}}

    def create_template(self, request: Json) -> Json:
        template = Template(request)
        self._server.templates[template.sid] = template
        return template.json

    def list_templates(self, _: Json) -> Json:
        contents = [template.json for template in self._server.templates.values()]
        return {"contents": contents, "meta": {"key": "contents", "next_page_url": None}}

    def submit_template(self, request: Json, sid: str) -> Json:
        self._server.templates[sid].submit(self._server.verdict)
        return request | {"status": "received"}

    def fetch_approval(self, _: Json, sid: str) -> Json:
        return {
            "sid": sid,
            "whatsapp": {
                "status": self._server.templates[sid].approval,
                "category": self._server.category,
                "rejection_reason": "",
            },
        }
