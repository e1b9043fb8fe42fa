"""The Content templates that we need. WhatsApp has no buttons without them, and no late messages.

A template cannot be changed once approved: to reword one, raise `VERSION`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, cast

from domain.clinic import Language
from domain.messages import Button, Outgoing, Template

VERSION = 1
QUICK_REPLIES, LIST_ROWS = 3, 10

# For approval, variables may not be first, last or side by side.
BODIES = {
    ("reminder", "fr"): "Bonjour, {{1}} vous rappelle votre rendez-vous du {{2}}. "
    "Nous vous attendons à {{3}}. Pour ne plus recevoir de rappels, répondez STOP.",
    ("reminder", "en"): "Hello, this is {{1}} with a reminder of your appointment on {{2}}. "
    "Please be there at {{3}}. To stop reminders, reply STOP.",
    (
        "reopen",
        "fr",
    ): "Bonjour, {{1}} a un message pour vous au sujet de votre demande. Répondez ici pour le lire.",
    ("reopen", "en"): "Hello, {{1}} has a message for you about your request. Please reply here to read it.",
    ("absence", "fr"): "Bonjour, {{1}} ne pourra pas vous recevoir comme prévu le {{2}} à {{3}}. "
    "Veuillez nous en excuser. Répondez ici pour choisir un autre horaire.",
    ("absence", "en"): "Hello, {{1}} is sorry that it cannot see you as planned on {{2}} at {{3}}. "
    "Please reply here to choose another time.",
    ("waiting", "fr"): "Bonjour, vous êtes sur la liste d'attente de {{1}}, et une place s'est libérée "
    "le {{2}} à {{3}}. Répondez vite ici si elle vous intéresse, ou STOP pour quitter la liste.",
    ("waiting", "en"): "Hello, you are on the waiting list of {{1}}, and a place has come free on {{2}} "
    "at {{3}}. Reply here soon if you would like it, or STOP to leave the list.",
}
_DATED = ("clinic", "day", "time")
VALUES = {"reminder": _DATED, "reopen": ("clinic",), "absence": _DATED, "waiting": _DATED}
# A label comes back as the patient's text, and Twilio may take a bare "Cancel" for an opt-out.
REMINDER_LABELS = {
    "fr": ("Je confirme", "Déplacer le RDV", "Annuler le RDV"),
    "en": ("I confirm", "Move appointment", "Cancel appointment"),
}
_LIST_LABEL = {"fr": "Choisir", "en": "Choose"}
_SAMPLES = {
    "fr": ("Clinique des Tilleuls", "jeudi 14 janvier", "14h45"),
    "en": ("Lime Tree Clinic", "Thursday 14 January", "2:45 pm"),
}


def name_of(purpose: str, language: str) -> str:
    return f"creneau_{purpose}_{language}_v{VERSION}"


@dataclass(frozen=True)
class Design:
    purpose: str
    language: Language
    types: dict[str, Any]
    samples: tuple[str, ...]  # one for each variable, in order

    @property
    def name(self) -> str:
        return name_of(self.purpose, self.language)

    @property
    def needs_approval(self) -> bool:
        """The others are only sent inside the window."""
        return self.purpose in VALUES

    def example(self, address: str, text: str) -> Outgoing:
        """A message in this approved template, with `text` for its first value and samples for the rest."""
        names = VALUES[self.purpose]
        values = dict(zip(names, (text, *self.samples[1:]), strict=False))
        buttons = tuple(Button(f"selftest:{id_}", id_) for id_ in self.samples[len(names) :])
        template = Template(cast(Any, self.purpose), values)
        return Outgoing(address, text, buttons, template=template, language=self.language)

    @property
    def request(self) -> dict[str, Any]:
        variables = {str(number): sample for number, sample in enumerate(self.samples, 1)}
        return {
            "friendly_name": self.name,
            "language": self.language,
            "variables": variables,
            "types": self.types,
        }


def designs(languages: Iterable[Language]) -> Iterator[Design]:
    for language in dict.fromkeys(languages):
        yield _reminder(language)
        yield from (_invitation(purpose, language) for purpose in VALUES if purpose != "reminder")
        # A template's number of buttons is fixed, so there is one for each count.
        yield from (_buttons(count, language) for count in range(1, QUICK_REPLIES + 1))
        yield from (_list(count, language) for count in range(1, LIST_ROWS + 1))


def _slot(number: int) -> str:
    return "{{" + str(number) + "}}"


def _reminder(language: Language) -> Design:
    actions = [{"title": label, "id": _slot(n)} for n, label in enumerate(REMINDER_LABELS[language], 4)]
    types = {"twilio/quick-reply": {"body": BODIES["reminder", language], "actions": actions}}
    return Design("reminder", language, types, (*_SAMPLES[language], "confirm", "move", "drop"))


def _invitation(purpose: str, language: Language) -> Design:
    types = {"twilio/text": {"body": BODIES[purpose, language]}}
    return Design(purpose, language, types, _SAMPLES[language][: len(VALUES[purpose])])


def _buttons(count: int, language: Language) -> Design:
    actions = [{"title": _slot(2 + 2 * n), "id": _slot(3 + 2 * n)} for n in range(count)]
    types = {"twilio/quick-reply": {"body": _slot(1), "actions": actions}}
    return Design(f"buttons{count}", language, types, _placeholders(1 + 2 * count))


def _list(count: int, language: Language) -> Design:
    items = [
        {"item": _slot(2 + 3 * n), "id": _slot(3 + 3 * n), "description": _slot(4 + 3 * n)}
        for n in range(count)
    ]
    types = {"twilio/list-picker": {"body": _slot(1), "button": _LIST_LABEL[language], "items": items}}
    return Design(f"list{count}", language, types, _placeholders(1 + 3 * count))


def _placeholders(count: int) -> tuple[str, ...]:
    return tuple(f"sample {number}" for number in range(1, count + 1))
