"""The command menus that Telegram shows beside the text box."""

import structlog
from telegram import BotCommandScopeAllPrivateChats, BotCommandScopeChat
from telegram.error import TelegramError

from adapters.channels.telegram.api import Api
from domain.clinic import Language

log = structlog.get_logger()

PATIENT_MENU = {
    "start": {"fr": "Commencer", "en": "Start"},
    "book": {"fr": "Prendre rendez-vous", "en": "Book an appointment"},
    "appointments": {"fr": "Voir mes rendez-vous", "en": "See my appointments"},
    "move": {"fr": "Déplacer un rendez-vous", "en": "Move an appointment"},
    "cancel": {"fr": "Annuler un rendez-vous", "en": "Cancel an appointment"},
    "reception": {"fr": "Écrire à l’accueil", "en": "Write to reception"},
    "stop": {"fr": "Ne plus recevoir de rappels", "en": "Stop reminders"},
    "help": {"fr": "Aide", "en": "Help"},
}
DESK_MENU = {
    "open": {"fr": "Demandes en attente", "en": "Waiting requests"},
    "today": {"fr": "Rendez-vous du jour", "en": "Today’s appointments"},
    "report": {"fr": "Bilan de la semaine", "en": "The week’s figures"},
    "waiting": {"fr": "Liste d’attente", "en": "Waiting list"},
    "absent": {
        "fr": "Déclarer une absence : /absent Thomas demain",
        "en": "Declare an absence: /absent Tom tomorrow",
    },
    "answers": {"fr": "Réponses validées", "en": "Approved answers"},
    "take": {"fr": "Prendre une conversation : /take numéro", "en": "Take a conversation: /take number"},
    "close": {"fr": "Rendre la main à l’assistant", "en": "Hand back to the assistant"},
    "pause": {"fr": "Tout envoyer à l’accueil", "en": "Send everything to reception"},
    "resume": {"fr": "Relancer l’assistant", "en": "Resume the assistant"},
    "help": {"fr": "Aide", "en": "Help"},
}


async def publish_menus(api: Api, group: int, language: Language) -> None:
    """The clinic's language is the default. Commands work without a menu, so a failure is only logged."""
    other = "en" if language == "fr" else "fr"
    scopes = (PATIENT_MENU, BotCommandScopeAllPrivateChats()), (DESK_MENU, BotCommandScopeChat(group))
    for menu, scope in scopes:
        for words, device in (language, None), (other, other):
            commands = [(name, labels[words]) for name, labels in menu.items()]
            try:
                await api.set_my_commands(commands, scope, device)
            except TelegramError as error:
                log.warning("telegram.menu_not_set", error=type(error).__name__)
