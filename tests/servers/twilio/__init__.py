"""A stand-in for Twilio's WhatsApp, with its rules on the window, templates, callbacks and signatures."""

from tests.servers.twilio.messages import Message
from tests.servers.twilio.people import Patient
from tests.servers.twilio.server import TwilioServer

__all__ = ["Message", "Patient", "TwilioServer"]
