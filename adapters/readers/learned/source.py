"""Where the models come from: the model hub or a folder, converted once into this machine's cache."""

import hashlib
import os
import shutil
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np
from filelock import FileLock

from adapters.readers.learned import reranker
from adapters.readers.learned.classifier import WEIGHTS, Vector
from adapters.readers.learned.encoder import CHECKPOINT, CONFIG, PIECES, Encoder, unit
from domain.ports import Finding

# The classifiers only make sense of the encoder that they were trained with. It is known by one vector.
PROBE, PROBE_FILE = "Bonjour, could I move my appointment to jeudi ?", WEIGHTS / "probe.npy"
_SAME_MODEL = 0.98
_FILES = (CONFIG, PIECES, CHECKPOINT)
_CHECKSUM = "sha256"


class LocalModelUnavailable(Exception):
    """Its message says why, to the operator."""


@dataclass(frozen=True)
class Source(ABC):
    name: str  # its setting under `[reader]`
    clinic_folder: Path = Path()
    kind: ClassVar[str]
    lost: ClassVar[str]  # without it

    @abstractmethod
    def load(self) -> object: ...

    @abstractmethod
    def _convert_to(self, source: Path, target: Path) -> None: ...

    @classmethod
    def changes_file(cls) -> Path:
        """What our training adds to the model's own weights."""
        return WEIGHTS / f"{cls.kind}-changes.npz"

    def _changes(self) -> dict[str, Vector]:
        with np.load(self.changes_file(), allow_pickle=False) as stored:
            return {name: each.astype(np.float32) for name, each in stored.items()}

    @property
    def _folder(self) -> Path | None:
        """None for a name on the hub."""
        path = self.clinic_folder / Path(self.name).expanduser()
        return path.resolve() if path.is_dir() or self.name.startswith((".", "/", "~")) else None

    @property
    def cache(self) -> Path:
        root = os.environ.get("CRENEAU_CACHE") or Path.home() / ".cache" / "creneau"
        return Path(root) / f"{self.kind}-{self._key}"

    @cached_property
    def _key(self) -> str:
        """Our changes are in the converted copy, so new ones need a new copy."""
        made_from = str(self._folder or self.name).encode() + self.changes_file().read_bytes()
        return hashlib.sha256(made_from).hexdigest()[:16]

    def fault(self) -> str | None:
        """Why it cannot be loaded as things stand."""
        model = self.cache / "model"
        try:
            sound = (model / _CHECKSUM).read_bytes() == _checksum(model)
        except OSError:
            return "it has not been prepared on this machine"
        return None if sound else f"its copy in {model} is damaged"

    def diagnose(self) -> Finding:
        """One that is yet to be fetched is no fault, since `run` fetches it."""
        try:
            self.load()
        except LocalModelUnavailable as error:
            awaited = not (self.cache / "model" / _CHECKSUM).exists() and (
                not self._folder or self._folder.is_dir()
            )
            return Finding(
                self.kind, awaited, f"Not in use: {error}. Until `creneau prepare` succeeds, {self.lost}."
            )
        return Finding(self.kind, True, f"{self.name} is ready.")

    def prepare(self, *, progress: bool = False) -> None:
        """Fetches and converts it, unless a sound copy is there. An interrupted run leaves no half of one."""
        if not self.fault():
            return
        try:
            self.cache.mkdir(parents=True, exist_ok=True)
            with FileLock(self.cache / "lock"):
                if self.fault():  # another process may have just done it
                    self._convert(self._folder or self._download(progress))
        except OSError as error:
            raise LocalModelUnavailable(
                f"{error.filename or self.cache}: {error.strerror or error}"
            ) from error

    def _prepared(self) -> Path:
        if fault := self.fault():
            raise LocalModelUnavailable(fault)
        return self.cache / "model"

    def _recognise(self, found: Vector, expected: Vector) -> None:
        if found.shape != expected.shape or unit(found) @ unit(expected) < _SAME_MODEL:
            raise LocalModelUnavailable(f"the classifiers were trained with another {self.kind}")

    def _download(self, progress: bool) -> Path:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.utils.tqdm import disable_progress_bars

        if not progress:
            disable_progress_bars()
        try:
            for name in _FILES:
                hf_hub_download(self.name, name, local_dir=self.cache / "download")
        except Exception as error:  # the hub's client lets its transport's errors through
            cause = str(error).strip().partition("\n")[0]
            raise LocalModelUnavailable(
                f"it is no folder, and the model hub did not give it: {cause}"
            ) from error
        return self.cache / "download"

    def _convert(self, source: Path) -> None:
        from safetensors import SafetensorError

        if missing := [name for name in _FILES if not (source / name).is_file()]:
            raise LocalModelUnavailable(f"{source} lacks {', '.join(missing)}")
        model = self.cache / "model"
        shutil.rmtree(model, ignore_errors=True)
        model.mkdir()
        try:
            self._convert_to(source, model)
        except (SafetensorError, LookupError, ValueError, RuntimeError) as error:
            raise LocalModelUnavailable(f"{source} holds no sound BERT model: {error}") from error
        finally:
            shutil.rmtree(self.cache / "download", ignore_errors=True)
        (model / _CHECKSUM).write_bytes(_checksum(model))


class EncoderSource(Source):
    kind = "encoder"
    lost = "fewer symptoms are heard, and approved answers mostly need their keywords"

    def load(self, *, any_model: bool = False) -> Encoder:
        encoder = Encoder(self._prepared())
        if not any_model:
            self._recognise(encoder.encode(PROBE), np.load(PROBE_FILE, allow_pickle=False))
        return encoder

    def _convert_to(self, source: Path, target: Path) -> None:
        from adapters.readers.learned.conversion import Tuning, convert

        convert(source, target, Tuning(changes=self._changes()))
        shutil.copyfile(source / PIECES, target / PIECES)
        Encoder(target)


class RerankerSource(Source):
    kind = "reranker"
    lost = "more questions that an approved answer meets go to reception"

    def load(self) -> reranker.Reranker:
        model = reranker.Reranker(self._prepared())
        self._recognise(model.encode(reranker.PROBE), model.head.probe)
        return model

    def _convert_to(self, source: Path, target: Path) -> None:
        from adapters.readers.learned.conversion import Tuning, convert

        # RoBERTa counts positions from 2.
        convert(source, target, Tuning("roberta.", 2, reranker.trained_head().pieces, self._changes()))


def _checksum(folder: Path) -> bytes:
    """A damaged model would crash the process, or misread in silence."""
    digests = []
    for path in sorted(set(folder.iterdir()) - {folder / _CHECKSUM}):
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return "\n".join(digests).encode()
