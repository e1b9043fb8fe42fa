"""The parts of an update that we read. Everything else may change without troubling us."""

from pydantic import BaseModel, Field


class User(BaseModel):
    id: int
    first_name: str = ""
    language_code: str | None = None


class Chat(BaseModel):
    id: int
    type: str


class Contact(BaseModel):
    phone_number: str
    user_id: int | None = None


class File(BaseModel):
    file_id: str
    mime_type: str = ""
    file_name: str = ""
    duration: int = 0


class Posted(BaseModel):
    """Where a message stands."""

    message_id: int
    chat: Chat
    message_thread_id: int | None = None
    is_topic_message: bool = False

    @property
    def ref(self) -> str:
        return f"{self.chat.id}:{self.message_id}"

    @property
    def topic(self) -> int | None:
        """Ordinary chains of replies have a thread id too, and a forum's General topic has none."""
        return self.message_thread_id if self.is_topic_message else None


class Message(Posted):
    date: int
    edit_date: int | None = None
    sender: User | None = Field(None, alias="from")
    sender_chat: Chat | None = None
    author_signature: str = ""
    forward_origin: object = None
    reply_to_message: "Message | None" = None

    text: str = ""
    caption: str = ""
    contact: Contact | None = None
    photo: tuple[File, ...] = ()  # one picture, from its smallest size to its largest
    voice: File | None = None
    document: File | None = None
    video: File | None = None
    video_note: File | None = None
    audio: File | None = None
    animation: object = None

    migrate_to_chat_id: int | None = None
    migrate_from_chat_id: int | None = None
    pinned_message: object = None
    message_auto_delete_timer_changed: object = None
    chat_background_set: object = None

    @property
    def answered(self) -> "Message | None":
        """Inside a topic, a message that answers nothing is shown as a reply to the topic's first."""
        replied = self.reply_to_message
        return replied if replied and replied.message_id != self.topic else None

    @property
    def is_notice(self) -> bool:
        """Written by Telegram about the chat, and not by the person."""
        return bool(self.pinned_message or self.message_auto_delete_timer_changed or self.chat_background_set)


class Tap(BaseModel):
    id: str
    sender: User = Field(alias="from")
    message: Message | None = None
    data: str | None = None


class Member(BaseModel):
    status: str


class Membership(BaseModel):
    chat: Chat
    new_chat_member: Member


class Update(BaseModel):
    update_id: int
    message: Message | None = None
    edited_message: Message | None = None
    callback_query: Tap | None = None
    my_chat_member: Membership | None = None

    @property
    def subject(self) -> Message | None:
        """The message that was written, edited or tapped."""
        return self.callback_query.message if self.callback_query else self.message or self.edited_message
