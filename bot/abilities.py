"""Abilities that are off unless `clinic.toml` asks for them, so that an upgrade changes nothing by itself.

`init`, `sample` and `demo` switch them on, and `check` lists those that are off.
"""

from datetime import time
from functools import reduce
from typing import NamedTuple

from domain.clinic import ENCODER, RERANKER, Clinic, Language


class Ability(NamedTuple):
    setting: str
    on: object  # its value in a new clinic; at its default, it is off
    fr: str
    en: str

    def description(self, language: Language) -> str:
        return self.fr if language == "fr" else self.en


# fmt: off
ABILITIES = (
    Ability("policy.relatives", True, "Réserver pour un proche, à son nom.", "Book for someone else, in their name."),
    Ability("policy.swaps", True, "Changer le soin d'un rendez-vous pris.", "Change the treatment of a booked appointment."),
    Ability("policy.rehabilitation", True, "Réserver une rééducation même si le patient parle d'une blessure ou d'une opération passée. L'accueil en est informé.", "Book rehabilitation even if the patient mentions a past injury or operation. Reception is told."),
    Ability("reception.digest", time(8), "L'heure du résumé du matin, dans le groupe de l'accueil.", "When the morning's summary is posted in reception's group."),
    Ability("policy.max_no_shows", 2, "Avec autant d'absences en un an, un patient passe par l'accueil.", "With this many missed in a year, a patient books through reception."),
    Ability("waiting_list.enabled", True, "Proposer les places libérées à une liste d'attente.", "Offer freed slots to a waiting list."),
    Ability("policy.max_sessions", 20, "Planifier une série de séances, jusqu'à ce nombre.", "Plan a course of up to this many sessions."),
    Ability("schedule.free_words", ("Libre", "Free"), "Proposer les cases où n'est écrit qu'un de ces mots.", "Offer cells that hold only one of these words."),
    Ability("privacy.private_metrics", True, "Sur Heroku, fermer la page technique /metrics tant que METRICS_TOKEN n'est pas défini.", "On Heroku, close /metrics until METRICS_TOKEN is set."),
    Ability("reader.encoder", ENCODER, "Lire par le sens : entend plus de symptômes, et les questions reformulées. Un modèle à télécharger (470 Mo), ou son dossier.", "Read by meaning: hears more symptoms, and questions in other words. A model to download (470 MB), or its folder."),
    Ability("reader.reranker", RERANKER, "Donner les réponses approuvées à plus de questions. Un second modèle (470 Mo), téléchargé s'il y a des réponses à mots-clés.", "Give approved answers to more questions. A second model (470 MB), downloaded if any answer has keywords."),
)
# fmt: on


def switched_on() -> dict[str, dict[str, object]]:
    """The settings of a new clinic, by section and key."""
    sections: dict[str, dict[str, object]] = {}
    for ability in ABILITIES:
        section, key = ability.setting.split(".")
        sections.setdefault(section, {})[key] = ability.on
    return sections


def switched_off(clinic: Clinic) -> list[Ability]:
    def value(settings: Clinic, ability: Ability) -> object:
        return reduce(getattr, ability.setting.split("."), settings)

    defaults = Clinic(clinic=clinic.identity)
    return [each for each in ABILITIES if value(clinic, each) == value(defaults, each)]
