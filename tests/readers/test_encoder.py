"""Fetching the encoder, and serving without it."""

import asyncio
import json
import threading
from types import SimpleNamespace

import numpy as np
import pytest
from structlog.testing import capture_logs

from adapters.readers.authority import BARS
from adapters.readers.learned import reader as learned
from adapters.readers.learned.encoder import Pieces
from adapters.readers.learned.reader import LearnedReader
from adapters.readers.learned.source import PROBE_FILE, EncoderSource, LocalModelUnavailable
from domain.clinic import ENCODER
from tests.readers.checkpoint import write_checkpoint
from tests.servers.instance import creneau


class StandIn:
    """A source and its encoder, each of which waits to be let through."""

    name = kind = "stand-in"

    def __init__(self, failure=None):
        self.fetched, self.encoded, self.failure = threading.Event(), threading.Event(), failure

    def fault(self):
        return "not prepared"

    def prepare(self):
        self.fetched.wait(30)

    def load(self):
        return self

    def pieces(self, text):
        self.encoded.wait(30)
        if self.failure:
            raise self.failure
        return Pieces([0], [text], np.array([(0, len(text))]), np.load(PROBE_FILE)[None])


def with_encoder(folder, name):
    with (folder / "clinic.toml").open("a") as settings:
        settings.write(f'\n[reader]\nencoder = "{name}"\n')
    return folder


async def test_patients_are_answered_while_it_is_fetched_and_with_it_afterwards():
    source, reader = StandIn(), LearnedReader()
    source.encoded.set()
    reader.take_up(source)
    assert (await reader.read("bonjour")).model == "ngrams"

    source.fetched.set()

    async with asyncio.timeout(30):
        while (await reader.read("bonjour")).model != "encoder":  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def test_a_slow_encoder_holds_up_neither_the_message_nor_the_loop(monkeypatch):
    monkeypatch.setattr(learned, "DEADLINE_SECONDS", 0.01)
    stuck = StandIn()

    assert (await LearnedReader(stuck).read("bonjour")).model == "ngrams"
    stuck.encoded.set()


async def test_a_broken_encoder_is_skipped_and_none_of_the_message_is_logged():
    broken = StandIn(RuntimeError("un peeling"))
    broken.encoded.set()

    with capture_logs() as logs:
        assert (await LearnedReader(broken).read("un peeling")).model == "ngrams"
    assert logs and "peeling" not in str(logs)


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setenv("CRENEAU_CACHE", str(tmp_path / "cache"))
    write_checkpoint(tmp_path / "tiny")
    return EncoderSource("tiny", tmp_path)


def test_a_folder_is_converted_and_a_damaged_copy_is_named_then_replaced(source):
    source.prepare()
    before = source.load(any_model=True).encode("bonjour \ud800")
    with (source.cache / "model/model.bin").open("r+b") as model:
        model.seek(2000)
        model.write(b"\xff" * 8)

    finding = source.diagnose()
    assert not finding.ok and "damaged" in finding.message

    source.prepare()
    assert np.array_equal(source.load(any_model=True).encode("bonjour \ud800"), before)


def test_an_encoder_that_the_classifiers_do_not_know_is_refused(source):
    source.prepare()

    with pytest.raises(LocalModelUnavailable, match="another encoder"):
        source.load()


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "sentencepiece.bpe.model"])
def test_a_folder_with_a_bad_or_missing_file_is_refused(source, tmp_path, name):
    (tmp_path / "tiny" / name).write_text("{}")
    with pytest.raises(LocalModelUnavailable, match="no sound BERT model"):
        source.prepare()

    (tmp_path / "tiny" / name).unlink()
    with pytest.raises(LocalModelUnavailable, match=f"lacks {name}"):
        source.prepare()


@pytest.mark.slow
def test_with_no_hub_prepare_fails_check_says_what_is_lost_and_messages_are_read(tilleuls):
    with_encoder(tilleuls, ENCODER)

    refused = creneau("prepare", tilleuls)
    checked = creneau("check", tilleuls, "--json")
    read = creneau("understand", tilleuls, stdin='{"text": "un peeling jeudi"}\n')

    assert refused.returncode == 2 and "model hub" in refused.stderr and "Traceback" not in refused.stderr
    assert checked.returncode == 0 and "fewer symptoms" in checked.stdout
    assert "ngrams" in json.loads(read.stdout)["heard"]


def test_once_prepared_it_reads_the_first_line(tilleuls, encoder):
    line = '{"text": "my ribcage is clamped shut and no air is getting in"}\n'

    read = json.loads(creneau("understand", with_encoder(tilleuls, ENCODER), stdin=line, **encoder).stdout)

    assert read["acts"] == ["urgent"] and "encoder" in read["heard"]


async def test_networks_that_are_sure_of_no_danger_cannot_silence_the_ngrams(monkeypatch):
    calm = SimpleNamespace(read=lambda pieces: (np.float32(-30), None))
    monkeypatch.setattr(learned, "trained_networks", lambda: calm)
    encoder = StandIn()
    encoder.encoded.set()

    opinion = await LearnedReader(encoder).read("ma gorge gonfle et je n'arrive plus à respirer")

    assert opinion.model == "encoder" and opinion.scores["urgent"] >= BARS["encoder"].urgent
