"""Pages that stand alone in one file, with no script and no outside asset."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from domain.errors import BadInput


def templates(package: str) -> Environment:
    """Every value is escaped."""
    return Environment(
        loader=PackageLoader(package, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def write_page(path: Path, html: str) -> None:
    if path.suffix.lower() in (".xlsx", ".xlsm", ".csv", ".toml", ".db"):
        raise BadInput(f"{path} could be one of the clinic's own files. End the page's name with .html.")
    try:
        path.write_text(html, encoding="utf-8", errors="replace")
    except OSError as error:
        raise BadInput(f"{path} could not be written: {error.strerror}") from error
