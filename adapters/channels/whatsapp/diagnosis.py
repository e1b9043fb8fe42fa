"""What `creneau check` asks Twilio about the sender. Nothing here sends a message."""

from urllib.parse import urlsplit

from adapters.channels.whatsapp.api import Api
from adapters.channels.whatsapp.failures import BadCredentials
from adapters.channels.whatsapp.silence import MEND, Silence
from adapters.channels.whatsapp.templates import SERVICE
from domain.errors import Undeliverable
from domain.ports import Finding

SANDBOX = "whatsapp:+14155238886"  # shared by all accounts, and registered to none
RETRIES = "#rc=5&rp=all"


def _good(message: str) -> Finding:
    return Finding(SERVICE, True, message)


def _bad(message: str) -> Finding:
    return Finding(SERVICE, False, message)


def failed(error: Exception) -> Finding:
    if isinstance(error, BadCredentials | Undeliverable):
        return _bad(f"{error}. Check TWILIO_ACCOUNT_SID, TWILIO_AUTH_TOKEN and TWILIO_WHATSAPP_FROM.")
    return _bad("Twilio did not answer. Check the network, and TWILIO_API_URL if it is set.")


def public_url(url: str, *, needs_tls: bool) -> Finding:
    parts = urlsplit(url)
    schemes = ("https",) if needs_tls else ("https", "http")
    if parts.scheme not in schemes or not parts.hostname or parts.query or parts.fragment:
        return _bad("PUBLIC_URL must be the https:// address that reaches this server.")
    return _good(f"The sender's webhook must be {url}/twilio/inbound{RETRIES}")


async def sender(api: Api, url: str, silence: Silence) -> Finding:
    if api.sender == SANDBOX:
        return _good("This is Twilio's sandbox, whose status and webhook cannot be read.")
    try:
        found = await api.registration()
    except Undeliverable as error:
        return _good(
            f"The sender's status could not be read ({error}). `creneau selftest` tries it for real."
        )
    if found is None:
        return _bad("TWILIO_WHATSAPP_FROM is not among this account's WhatsApp senders.")
    if not found.status.startswith("ONLINE"):
        why = f" ({'; '.join(found.offline_reasons)})" if found.offline_reasons else ""
        return _bad(f"The sender is {found.status}{why}. Bring it online in Twilio's console.")
    wanted = f"{url}/twilio/inbound"
    if not found.webhook and await silence.last_heard():
        return _good("The sender is online. Its messages come through a Messaging Service's webhook.")
    if urlsplit(found.webhook)[:3] != urlsplit(wanted)[:3] or found.method.upper() != "POST":
        actual = f"{found.method} {found.webhook}" if found.webhook else "not set"
        return _bad(f"The sender's webhook is {actual}. In Twilio's console, make it POST {wanted}{RETRIES}")
    return _good("The sender is online, and its webhook points here.")


async def missed_messages(silence: Silence) -> list[Finding]:
    if not await silence.lasts():
        return []
    return [_bad(f"The last message did not come by webhook. {MEND} The next one that does clears this.")]
