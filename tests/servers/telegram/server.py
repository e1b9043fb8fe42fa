"""The server, and the handles that a test holds on it."""

import json
from itertools import count
from typing import Any

from aiohttp import web

from tests.channels.loopback import PATIENCE, Loopback
from tests.servers.telegram import spec
from tests.servers.telegram.chats import Chat, Json, Refusal, Sent, Updates
from tests.servers.telegram.methods import Methods
from tests.servers.telegram.people import Person

TOKEN = "424242:stand-in-token"
GROUP = -4001
TEXT_FIELDS = {
    "text",
    "caption",
    "callback_query_id",
    "file_id",
    "language_code",
}  # even if they look like JSON
RIGHTS = """can_be_edited is_anonymous can_manage_chat can_delete_messages can_manage_video_chats
can_restrict_members can_promote_members can_change_info can_invite_users can_post_stories
can_edit_stories can_delete_stories"""


class TelegramServer(Loopback):
    sending = "send"

    def __init__(
        self,
        token: str = TOKEN,
        group: int = GROUP,
        *,
        forum: bool = False,
        rate_limits: bool = True,
        check_spec: bool = True,
        port: int = 0,
    ) -> None:
        super().__init__(port)
        self.token, self.group, self.rate_limits = token, group, rate_limits
        self.check_spec = check_spec and spec.SPEC.exists()
        self.bot = {
            "id": int(token.split(":")[0]),
            "is_bot": True,
            "first_name": "Créneau",
            "username": "creneau_bot",
        }
        self.chats = {group: Chat(group, "supergroup" if forum else "group", forum=forum)}
        self.updates = Updates()
        self.webhook = ""
        self.files: dict[str, bytes] = {}
        self.expired_links = 0  # how many of the next downloads get a 404
        self.menus: dict[tuple[int | str, str], dict[str, str]] = {}  # by scope and language
        self.answered_taps: set[str] = set()
        self._ids = count(7001)
        self._methods = Methods(self)
        self.app.router.add_route("*", "/bot{token}/{method}", self._call)
        self.app.router.add_get("/file/bot{token}/files/{file}", self._download)

    @property
    def environment(self) -> dict[str, str]:
        """What points `creneau run` here."""
        return {
            "TELEGRAM_BOT_TOKEN": self.token,
            "TELEGRAM_RECEPTION_CHAT_ID": str(self.group),
            "TELEGRAM_API_URL": self.url,
        }

    def patient(self, phone: str = "+33612345601", language: str = "fr") -> Person:
        """A new user, with a private chat of their own."""
        user = {"id": next(self._ids), "is_bot": False, "first_name": "Patient", "language_code": language}
        self.chats[user["id"]] = chat = Chat(user["id"], "private")
        return Person(self, chat, user, phone)

    def reception(self, name: str = "Claire", group: int | None = None) -> Person:
        """A member of the reception group, or of another `group`."""
        group = group or self.group
        chat = self.chats.setdefault(group, Chat(group, "group"))
        return Person(self, chat, {"id": next(self._ids), "is_bot": False, "first_name": name})

    async def next(self, chat: int | str, patience: float = PATIENCE) -> Sent:
        return await Person(self, self.chats[int(chat)], {}).next(patience)

    def migrate(self, *, announce: bool = True, forum: bool = False) -> int:
        """Turn the reception group into a supergroup, and return its new id."""
        old, new = self.chats[self.group], Chat(-(10**12) + self.group, "supergroup", forum=forum)
        new.unread, new.from_bot = old.unread, old.from_bot
        self.chats[new.id], old.migrated_to = new, new.id
        if announce:
            owner = {"id": 1, "is_bot": False, "first_name": "Owner"}
            self.updates.push("message", old.add(owner, {"migrate_to_chat_id": new.id}).raw)
            self.updates.push("message", new.add(owner, {"migrate_from_chat_id": old.id}).raw)
        return new.id

    def duplicate(self, batches: int = 1) -> None:
        """Deliver the next batches twice, as if their confirmation had been lost."""
        self.updates.repeats += batches

    def store(self, kind: str, content: bytes, **details: Any) -> Json:
        file_id = f"{kind}-{next(self._ids)}"
        self.files[file_id] = content
        size = {"width": 90, "height": 90} if kind == "photo" else {}
        return {"file_id": file_id, "file_unique_id": file_id} | size | details

    def membership(self, chat: Chat) -> Json:
        details = {"administrator": dict.fromkeys(RIGHTS.split(), False), "kicked": {"until_date": 0}}
        return {"status": chat.bot_status, "user": self.bot} | details.get(chat.bot_status, {})

    def too_many_requests(self) -> web.Response:
        return _refuse(Refusal(429, "Too Many Requests: retry after 1", retry_after=1))

    async def _call(self, request: web.Request) -> web.Response:
        if request.match_info["token"] != self.token:
            return _refuse(Refusal(401, "Unauthorized"))
        method = request.match_info["method"]
        form = {**request.query, **await request.post()}
        fields = {name: _decode(name, value) for name, value in form.items()}
        if self.check_spec:
            self.violations += spec.violations(method, fields)

        async def work() -> web.Response:
            if method.startswith("_") or not hasattr(self._methods, method):
                return _refuse(Refusal(404, "Not Found"))
            try:
                return web.json_response(
                    {"ok": True, "result": await getattr(self._methods, method)(**fields)}
                )
            except Refusal as refusal:
                return _refuse(refusal)

        return await self.serve(request, method, fields, work)

    async def _download(self, request: web.Request) -> web.Response:
        async def work() -> web.Response:
            content = self.files.get(request.match_info["file"])
            if self.expired_links:
                self.expired_links, content = self.expired_links - 1, None
            if content is None or request.match_info["token"] != self.token:
                return _refuse(Refusal(404, "Not Found"))
            return web.Response(body=content)

        return await self.serve(request, "download", {}, work)

    def _next_fault(self, name: str):
        # The typing indicator is no message, and would use up a fault meant for the reply.
        return super()._next_fault("typing" if name == "sendChatAction" else name)


def _decode(name: str, value: str | web.FileField) -> Any:
    if isinstance(value, web.FileField):
        with value.file as file:
            return file.read()
    try:
        return value if name in TEXT_FIELDS else json.loads(value)
    except ValueError:
        return value


def _refuse(refusal: Refusal) -> web.Response:
    return web.json_response(refusal.body, status=refusal.status)
