"""The Bot API's methods, each named as Telegram names it."""

import time
from collections import defaultdict, deque
from math import ceil
from typing import TYPE_CHECKING, Any

from telegram.constants import ReactionEmoji

from tests.channels.loopback import units
from tests.servers.telegram.chats import Chat, Json, Refusal, Sent, bad_request

if TYPE_CHECKING:
    from tests.servers.telegram.server import TelegramServer

# Messages, and the seconds that they may take. A chat's one a second allows a short burst.
PRIVATE_RATE, GROUP_RATE, OVERALL_RATE = (3, 3), (20, 60), (33, 1)
DOWNLOAD_LIMIT, PHOTO_LIMIT = 20 * 2**20, 10 * 2**20
GIFTS = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription", "gifts_from_channels")


class Methods:
    def __init__(self, server: "TelegramServer") -> None:
        self._server = server
        self._sends: dict[int | None, deque[float]] = defaultdict(deque)

    async def getMe(self) -> Json:
        return self._server.bot | {"can_read_all_group_messages": False}

    async def getWebhookInfo(self) -> Json:
        waiting = len(self._server.updates.waiting)
        return {"url": self._server.webhook, "has_custom_certificate": False, "pending_update_count": waiting}

    async def deleteWebhook(self, drop_pending_updates: bool = False) -> bool:
        self._server.webhook = ""
        if drop_pending_updates:
            self._server.updates.waiting.clear()
        return True

    async def getUpdates(self, **query: Any) -> list[Json]:
        if self._server.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        updates = self._server.updates
        updates.allowed = query.get("allowed_updates", updates.allowed)
        return await updates.fetch(query.get("offset", 0), query.get("limit", 100), query.get("timeout", 0))

    async def getChat(self, chat_id: int) -> Json:
        details = {
            "accent_color_id": 0,
            "max_reaction_count": 11,
            "accepted_gift_types": dict.fromkeys(GIFTS, False),
        }
        return self._chat(chat_id).json | details

    async def getChatMember(self, chat_id: int, user_id: int) -> Json:
        return self._server.membership(self._chat(chat_id))

    async def getFile(self, file_id: str) -> Json:
        if file_id not in self._server.files:
            raise bad_request("invalid file_id")
        if len(self._server.files[file_id]) > DOWNLOAD_LIMIT:
            raise bad_request("file is too big")
        return {"file_id": file_id, "file_unique_id": file_id, "file_path": f"files/{file_id}"}

    async def setMyCommands(self, commands: list[Json], scope: Json, language_code: str = "") -> bool:
        if "chat_id" in scope:
            self._chat(scope["chat_id"])
        self._server.menus[scope.get("chat_id", scope["type"]), language_code] = {
            command["command"]: command["description"] for command in commands
        }
        return True

    async def answerCallbackQuery(self, callback_query_id: str, **_: Any) -> bool:
        self._server.answered_taps.add(callback_query_id)
        return True

    async def deleteMessage(self, chat_id: int, message_id: int) -> bool:
        if not self._chat(chat_id).messages.pop(message_id, None):
            raise bad_request("message to delete not found")
        return True

    async def sendChatAction(self, chat_id: int, action: str) -> bool:
        return bool(self._chat(chat_id))

    async def setMessageReaction(self, chat_id: int, message_id: int, reaction: list[Json]) -> bool:
        chat = self._chat(chat_id)
        if message_id not in chat.messages:
            raise bad_request("message to react not found")
        if not chat.reactions_allowed or reaction[0]["emoji"] not in set(ReactionEmoji):
            raise bad_request("REACTION_INVALID")
        chat.messages[message_id].reaction = reaction[0]["emoji"]
        return True

    async def sendMessage(self, text: str, entities: list[Json] | None = None, **options: Any) -> Json:
        if not text.strip() or units(text) > 4096:
            raise self._breach("message is too long" if text.strip() else "message text is empty")
        return self._post({"text": text} | ({"entities": entities} if entities else {}), options).raw

    async def sendPhoto(self, photo: str | bytes, **options: Any) -> Json:
        if len(photo) > PHOTO_LIMIT:
            raise bad_request("file is too big for a photo")
        return self._post_file("photo", photo, options)

    async def sendVoice(self, voice: str | bytes, **options: Any) -> Json:
        return self._post_file("voice", voice, options)

    async def sendDocument(self, document: str | bytes, **options: Any) -> Json:
        return self._post_file("document", document, options)

    def _post_file(self, kind: str, file: str | bytes, options: Json) -> Json:
        if isinstance(file, str):
            if file not in self._server.files or not file.startswith(kind):
                raise bad_request("type of file mismatch")
            file = self._server.files[file]
        caption = {"caption": options["caption"]} if "caption" in options else {}
        if units(options.get("caption", "")) > 1024:
            raise self._breach("message caption is too long")
        stored = self._server.store(kind, file, **({"duration": 1} if kind == "voice" else {}))
        return self._post({kind: [stored] if kind == "photo" else stored} | caption, options, file).raw

    def _post(self, content: Json, options: Json, file: bytes | None = None) -> Sent:
        chat, topic = self._chat(options["chat_id"]), options.get("message_thread_id")
        if topic and topic not in chat.topics:
            raise bad_request("message thread not found")
        reply = options.get("reply_parameters", {})
        answered = chat.messages.get(reply.get("message_id"))
        if reply and not answered and not reply.get("allow_sending_without_reply"):
            raise bad_request("message to be replied not found")
        markup = options.get("reply_markup", {})
        if inline := markup.get("inline_keyboard"):
            if any(not 0 < len(button["callback_data"].encode()) <= 64 for row in inline for button in row):
                raise self._breach("BUTTON_DATA_INVALID")
            content["reply_markup"] = markup
        keys = [key for row in markup.get("keyboard", []) for key in row]
        if chat.type != "private" and any(key.get("request_contact") for key in keys):
            raise self._breach("phone number can be requested in private chats only")
        if self._server.rate_limits:
            self._spend(chat)

        sent = chat.add(self._server.bot, content, answered, topic)
        sent.keyboard, sent.file = keys, file
        chat.keyboard = [] if markup.get("remove_keyboard") else keys or chat.keyboard
        chat.from_bot.append(sent)
        chat.unread.put_nowait(sent)
        return sent

    def _spend(self, chat: Chat) -> None:
        now = time.monotonic()
        rates = {chat.id: PRIVATE_RATE if chat.type == "private" else GROUP_RATE, None: OVERALL_RATE}
        for key, (count, seconds) in rates.items():
            sends = self._sends[key]
            while sends and sends[0] <= now - seconds:
                sends.popleft()
            if len(sends) >= count:
                wait = ceil(sends[0] + seconds - now)
                raise Refusal(429, f"Too Many Requests: retry after {wait}", retry_after=wait)
        for key in rates:
            self._sends[key].append(now)

    def _chat(self, chat_id: int) -> Chat:
        if not (chat := self._server.chats.get(chat_id)):
            raise bad_request("chat not found")
        if chat.migrated_to:
            raise bad_request(
                "group chat was upgraded to a supergroup chat", migrate_to_chat_id=chat.migrated_to
            )
        if chat.bot_status == "kicked":
            raise Refusal(403, "Forbidden: bot was blocked by the user")
        return chat

    def _breach(self, why: str) -> Refusal:
        """A limit that the client should have kept by itself."""
        self._server.violations.append(why)
        return bad_request(why)
