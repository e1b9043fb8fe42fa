import pytest

from adapters.readers.combined import CombinedReader
from adapters.readers.learned import reader as learned
from adapters.readers.learned.source import EncoderSource
from domain.clinic import ENCODER


@pytest.fixture
def with_encoder(encoder, monkeypatch):
    monkeypatch.setenv("CRENEAU_CACHE", encoder["CRENEAU_CACHE"])
    monkeypatch.setattr(learned, "DEADLINE_SECONDS", 600)
    return CombinedReader(learned=learned.LearnedReader(EncoderSource(ENCODER).load()))
