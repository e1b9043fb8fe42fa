"""A colour as a person would name it."""

from colorsys import rgb_to_hls

from bot.catalogues import read_catalogue
from domain.clinic import Language

# Each name holds up to that hue, in degrees.
_HUES = (
    (15, "red"), (40, "orange"), (70, "yellow"), (165, "green"), (190, "turquoise"), (250, "blue"),
    (295, "purple"), (345, "pink"), (360, "red"),
)  # fmt: skip
_OWN_WORDS = {
    ("light", "red"): ("plain", "pink"),
    ("dark", "orange"): ("plain", "brown"),
    ("light", "white"): ("plain", "white"),
    ("dark", "black"): ("plain", "black"),
}


def colour_name(colour: str, language: Language) -> str:
    """Such as "light yellow (#FFF2CC)". The code tells apart two colours of one name."""
    say = read_catalogue(__package__, language)["colour"]
    if not colour.startswith("#"):
        return str(say.get(colour, colour))
    red, green, blue = (part / 255 for part in bytes.fromhex(colour[1:]))
    hue, lightness, _ = rgb_to_hls(red, green, blue)
    if max(red, green, blue) - min(red, green, blue) < 0.04:
        name = "white" if lightness > 0.98 else "black" if lightness < 0.12 else "grey"
    else:
        name = next(name for last, name in _HUES if hue * 360 <= last)
    tone = "light" if lightness > 0.75 else "dark" if lightness < 0.35 else "plain"
    tone, name = _OWN_WORDS.get((tone, name), (tone, name))
    return f"{say[tone].format(say[name])} ({colour})"
