"""Links from which Twilio fetches the files that we send. They are signed, so any instance can serve them."""

import base64
import hmac
import json
import time
from dataclasses import astuple

from domain.messages import Media, MediaKind

LIFETIME = 10 * 3600  # as long as a message can wait in Twilio's queue


class Links:
    def __init__(self, secret: str) -> None:
        self._key = hmac.digest(secret.encode(), b"creneau media links", "sha256")

    def token(self, media: Media) -> str:
        claim = json.dumps([int(time.time()) + LIFETIME, *astuple(media)])
        payload = base64.urlsafe_b64encode(claim.encode()).decode().rstrip("=")
        return f"{payload}.{self._signature(payload)}"

    def media(self, token: str) -> Media | None:
        """None if the token is not ours, or has expired."""
        payload, _, signature = token.partition(".")
        if not token.isascii() or not hmac.compare_digest(signature, self._signature(payload)):
            return None
        expiry, kind, *fields = json.loads(base64.urlsafe_b64decode(payload + "=="))
        return Media(MediaKind(kind), *fields) if time.time() < expiry else None

    def _signature(self, payload: str) -> str:
        return hmac.new(self._key, payload.encode(), "sha256").hexdigest()
