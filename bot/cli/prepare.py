"""`creneau prepare`."""

from bot.cli.common import Folder
from domain.clinic import ENCODER
from domain.errors import BadInput


def prepare(folder: Folder) -> None:
    """Fetch the local models ahead of time, and wait until they are ready."""
    from adapters.readers.learned.source import LocalModelUnavailable
    from bot.site import Site

    sources = Site(folder).local_models
    if not sources:
        print(
            f'Nothing to fetch. To read by meaning, put encoder = "{ENCODER}" under [reader] in clinic.toml.'
        )
    for source in sources:
        try:
            source.prepare(progress=True)
            source.load()
        except LocalModelUnavailable as error:
            raise BadInput(f"reader.{source.kind} {source.name!r} cannot be used: {error}") from None
        print(f"The {source.kind} is ready, in {source.cache}.")
