"""What `creneau check` asks Telegram. Nothing here changes anything."""

from telegram import ChatMember, User
from telegram.constants import ChatType
from telegram.error import BadRequest, ChatMigrated, Forbidden, InvalidToken, TelegramError

from adapters.channels.telegram.api import Api
from domain.ports import Finding


def _good(message: str) -> Finding:
    return Finding("Telegram", True, message)


def _bad(message: str) -> Finding:
    return Finding("Telegram", False, message)


async def diagnose(api: Api, group: int) -> list[Finding]:
    try:
        me = await api.get_me()
        return [
            _good(f"The token is that of @{me.username}."),
            await _webhook(api),
            await _group(api, group, me),
        ]
    except InvalidToken:
        return [_bad("The token was refused. Copy it again from @BotFather into TELEGRAM_BOT_TOKEN.")]
    except TelegramError:
        return [_bad("Telegram did not answer. Check the network, and TELEGRAM_API_URL if it is set.")]


async def _webhook(api: Api) -> Finding:
    if (await api.get_webhook_info()).url:
        return _bad("A webhook takes this bot's messages. Remove it with deleteWebhook, or use another bot.")
    return _good("No webhook is set, so messages can be fetched.")


async def _group(api: Api, group: int, me: User) -> Finding:
    try:
        chat = await api.get_chat(group)
        if chat.type not in (ChatType.GROUP, ChatType.SUPERGROUP):
            return _bad("TELEGRAM_RECEPTION_CHAT_ID is not a group. A group's id starts with a minus sign.")
        member = await api.get_chat_member(group, me.id)
    except ChatMigrated as moved:
        return await _group(api, moved.new_chat_id, me)
    except (BadRequest, Forbidden):
        return _bad(
            "The reception group was not found. Add the bot to it and check TELEGRAM_RECEPTION_CHAT_ID."
        )
    if member.status == ChatMember.ADMINISTRATOR:
        return _good(f"The bot is an administrator of “{chat.title}”.")
    if member.status in (ChatMember.LEFT, ChatMember.BANNED):
        return _bad(f"The bot is no longer in “{chat.title}”. Add it again, as an administrator.")
    return _bad(f"Make the bot an administrator of “{chat.title}”, or it may miss reception's commands.")
