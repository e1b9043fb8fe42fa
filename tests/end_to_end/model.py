"""What the stand-in for Mistral makes of the few things that patients say in these stories."""

from tests.servers.mistral import form

# Times are left blank, so the built-in reading of them is kept.
_READINGS = {
    "enceinte": {"acts": ["medical"]},
    "une personne": {"acts": ["human"]},
    "adresse": {"acts": ["question"], "topics": ["address"]},
    "se garer": {"acts": ["question"], "topics": ["other"]},
    "drainage": {"acts": ["book"], "treatments": ["drainage"]},
    "LED": {"acts": ["book"], "treatments": ["led"]},
}


def read(message):
    return form(**next((fields for cue, fields in _READINGS.items() if cue in message), {}))
