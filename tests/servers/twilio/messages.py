"""Twilio's records, and its way of saying no."""

import time
from dataclasses import dataclass, field
from email.utils import formatdate
from typing import Any
from uuid import uuid4

Json = dict[str, Any]


def new_sid(prefix: str) -> str:
    return prefix + uuid4().hex


class Refusal(Exception):
    def __init__(self, status: int, code: int, message: str) -> None:
        self.status = status
        self.body = {"status": status, "code": code, "message": message}


@dataclass
class Message:
    sender: str
    to: str
    text: str
    status: str
    sid: str = field(default_factory=lambda: new_sid("SM"))
    created: float = field(default_factory=time.time)
    error: int | None = None
    buttons: dict[str, str] = field(default_factory=dict)  # each one's id, by its label
    is_list: bool = False
    template: str | None = None  # its friendly name
    files: dict[str, tuple[str, bytes]] = field(default_factory=dict)  # MIME type and content, by SID
    form: dict[str, str] = field(default_factory=dict)  # the request that sent it, or its webhook

    @property
    def file(self) -> bytes | None:
        return next((content for _, content in self.files.values()), None)

    @property
    def json(self) -> Json:
        date = formatdate(int(self.created))
        return {
            "sid": self.sid,
            "from": self.sender,
            "to": self.to,
            "body": self.text,
            "status": self.status,
            "error_code": self.error,
            "direction": "inbound" if self.status == "received" else "outbound-api",
            "num_media": str(len(self.files) or int("MediaUrl" in self.form)),
            "date_created": date,
            "date_sent": None if self.status == "queued" else date,
        }
