"""`creneau prepare`."""

from bot.cli.common import Folder
from domain.clinic import ENCODER
from domain.errors import BadInput


def prepare(folder: Folder) -> None:
    """Fetch the encoder ahead of time, and wait until it is ready."""
    from adapters.readers.learned.source import EncoderUnavailable
    from bot.site import Site

    source = Site(folder).encoder
    if not source:
        print(
            f'Nothing to fetch. To read by meaning, put encoder = "{ENCODER}" under [reader] in clinic.toml.'
        )
        return
    try:
        source.prepare(progress=True)
        source.load()
    except EncoderUnavailable as error:
        raise BadInput(f"reader.encoder {source.name!r} cannot be used: {error}") from None
    print(f"The encoder is ready, in {source.cache}.")
