"""The parts of an .xlsx file, which is a zip of XML files that refer to each other."""

import io
import posixpath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from adapters.sheets.xlsx.rows import without_far_blanks

LARGEST_UNPACKED = 300_000_000
LARGEST_PART = 60_000_000


class TooLarge(Exception):
    """Past one of the limits above."""


class Parts:
    def __init__(self, content: bytes) -> None:
        self.content, self._archive = content, ZipFile(io.BytesIO(content))
        self._parts = {part.filename.lower(): part for part in self._archive.infolist()}
        if sum(part.file_size for part in self._parts.values()) > LARGEST_UNPACKED:
            raise TooLarge

    def read(self, name: str) -> bytes:
        return self._archive.read(self._parts[name])

    def size(self, name: str) -> int:
        return self._parts[name].file_size

    def xml(self, name: str) -> Element:
        if not name:
            return Element("absent")
        if len(xml := without_far_blanks(self.read(name))) > LARGEST_PART:
            raise TooLarge
        return ElementTree.fromstring(xml)

    def checksum(self, name: str) -> tuple[int, int] | None:
        return (self._parts[name].CRC, self._parts[name].file_size) if name else None

    def links(self, name: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that this one refers to."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        return {
            link.attrib["Id"]: (
                link.attrib["Type"].rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/").lower(),
            )
            for link in (self.xml(listing) if listing in self._parts else ())
        }

    def related(self, name: str, *kinds: str) -> list[str]:
        return [part for kind, part in self.links(name).values() if kind in kinds and part in self._parts]
