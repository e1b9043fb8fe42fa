"""WhatsApp, through Twilio."""

from adapters.channels.whatsapp.channel import WhatsApp

__all__ = ["WhatsApp"]
