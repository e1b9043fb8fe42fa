"""Proving each service with the clinic's own keys, through the code that `run` uses."""

from bot.selftest.bench import Bench
from bot.selftest.sheet import GoogleTrial, WorkbookTrial
from bot.selftest.storage import StorageTrial
from bot.selftest.trial import Off, Trial


def trials(bench: Bench) -> list[Trial]:
    """Nothing is sent or written until they are run. Only the SDKs in use are imported."""
    site = bench.site
    found: list[Trial] = [StorageTrial(bench), (GoogleTrial if site.on_google else WorkbookTrial)(site)]
    if site.telegram:
        from bot.selftest.telegram import TelegramTrial

        found.append(TelegramTrial(bench, site.telegram))
    else:
        found.append(Off("telegram", "TELEGRAM_BOT_TOKEN"))
    if site.whatsapp:
        from bot.selftest.whatsapp import WhatsAppTrial

        found.append(WhatsAppTrial(bench, site.whatsapp))
    else:
        found.append(Off("whatsapp", "TWILIO_ACCOUNT_SID"))
    if site.model:
        from bot.selftest.mistral import MistralTrial

        found.append(MistralTrial(site, site.model))
    else:
        found.append(Off("mistral", "MISTRAL_API_KEY"))
    return found
