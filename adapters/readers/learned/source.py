"""Where the encoder comes from: the model hub or a folder, converted once into this machine's cache."""

import hashlib
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock

from adapters.readers.learned.classifier import WEIGHTS
from adapters.readers.learned.encoder import CHECKPOINT, CONFIG, PIECES, Encoder
from domain.ports import Finding

# The classifiers only make sense of the encoder that they were trained with. It is known by one vector.
PROBE, PROBE_FILE = "Bonjour, could I move my appointment to jeudi ?", WEIGHTS / "probe.npy"
_SAME_ENCODER = 0.98
_FILES = (CONFIG, PIECES, CHECKPOINT)
_CHECKSUM = "sha256"


class EncoderUnavailable(Exception):
    """Its message says why, to the operator."""


@dataclass(frozen=True)
class EncoderSource:
    name: str  # `reader.encoder`
    clinic_folder: Path = Path()

    @property
    def _folder(self) -> Path | None:
        """None for a name on the hub."""
        path = self.clinic_folder / Path(self.name).expanduser()
        return path.resolve() if path.is_dir() or self.name.startswith((".", "/", "~")) else None

    @property
    def cache(self) -> Path:
        root = os.environ.get("CRENEAU_CACHE") or Path.home() / ".cache" / "creneau"
        return (
            Path(root) / f"encoder-{hashlib.sha256(str(self._folder or self.name).encode()).hexdigest()[:16]}"
        )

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
        except EncoderUnavailable as error:
            awaited = not (self.cache / "model" / _CHECKSUM).exists() and (
                not self._folder or self._folder.is_dir()
            )
            lost = "fewer symptoms are heard, and approved answers mostly need their keywords"
            return Finding(
                "encoder", awaited, f"Not in use: {error}. Until `creneau prepare` succeeds, {lost}."
            )
        return Finding("encoder", True, f"{self.name} is ready.")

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
            raise EncoderUnavailable(f"{error.filename or self.cache}: {error.strerror or error}") from error

    def load(self, *, any_model: bool = False) -> Encoder:
        if fault := self.fault():
            raise EncoderUnavailable(fault)
        encoder = Encoder(self.cache / "model")
        if not any_model:
            found, expected = encoder.encode(PROBE), np.load(PROBE_FILE, allow_pickle=False)
            if found.shape != expected.shape or found @ expected < _SAME_ENCODER:
                raise EncoderUnavailable("the classifiers were trained with another encoder")
        return encoder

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
            raise EncoderUnavailable(
                f"it is no folder, and the model hub did not give it: {cause}"
            ) from error
        return self.cache / "download"

    def _convert(self, source: Path) -> None:
        from safetensors import SafetensorError

        from adapters.readers.learned.conversion import convert

        if missing := [name for name in _FILES if not (source / name).is_file()]:
            raise EncoderUnavailable(f"{source} lacks {', '.join(missing)}")
        model = self.cache / "model"
        shutil.rmtree(model, ignore_errors=True)
        model.mkdir()
        try:
            convert(source, model)
            Encoder(model)
        except (SafetensorError, KeyError, ValueError, RuntimeError) as error:
            raise EncoderUnavailable(f"{source} holds no sound BERT model: {error}") from error
        finally:
            shutil.rmtree(self.cache / "download", ignore_errors=True)
        (model / _CHECKSUM).write_bytes(_checksum(model))


def _checksum(folder: Path) -> bytes:
    """A damaged model would crash the process, or misread in silence."""
    digests = []
    for path in sorted(set(folder.iterdir()) - {folder / _CHECKSUM}):
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return "\n".join(digests).encode()
