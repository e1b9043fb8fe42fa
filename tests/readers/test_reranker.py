"""The second model: when it is wanted, what it adds, and serving without it."""

import json
import os
from types import SimpleNamespace

import pytest
from structlog.testing import capture_logs

from adapters.readers.learned.answers import Matcher
from adapters.readers.learned.reader import LearnedReader
from adapters.readers.learned.source import EncoderSource, LocalModelUnavailable, RerankerSource
from benchmarks.accuracy import score_answers
from bot.site import Site
from domain.clinic import ENCODER, RERANKER, Answer
from tests.readers.checkpoint import write_checkpoint
from tests.readers.clinics import DATA
from tests.servers.instance import creneau

PARKING = Answer(keywords=("parking",), fr="Un parking gratuit se trouve derrière le bâtiment.")
BOTH = f'\n[reader]\nencoder = "{ENCODER}"\nreranker = "{RERANKER}"\n'
ANSWER = f'\n[[answers]]\nkeywords = ["parking"]\nfr = "{PARKING.fr}"\n'


def with_settings(folder, added):
    file = folder / "clinic.toml"
    file.write_text(file.read_text("utf-8").partition("[[answers]]")[0] + added, "utf-8")
    return folder


@pytest.fixture
def reranker(encoder, tilleuls, monkeypatch):
    """Unlike the encoder, it is not on every mirror of the hub."""
    monkeypatch.setenv("CRENEAU_CACHE", encoder["CRENEAU_CACHE"])
    offline = "0" if os.environ.get("CRENEAU_FULL_TESTS") else "1"
    done = creneau("prepare", with_settings(tilleuls, BOTH + ANSWER), **encoder, HF_HUB_OFFLINE=offline)
    if "the model hub did not give it" in " ".join(done.stderr.split()):
        pytest.skip(f"{RERANKER} could not be fetched")
    assert "The reranker is ready" in done.stdout, done.stderr
    return RerankerSource(RERANKER)


@pytest.mark.parametrize(
    ("added", "kinds"),
    [
        (BOTH + ANSWER, ["encoder", "reranker"]),
        (BOTH, ["encoder"]),
        (f'\n[reader]\nencoder = "{ENCODER}"\n' + ANSWER, ["encoder"]),
        (f'\n[reader]\nreranker = "{RERANKER}"\n' + ANSWER, []),
    ],
)
def test_it_is_fetched_only_where_it_is_set_and_has_work(tilleuls, added, kinds):
    assert [each.kind for each in Site(with_settings(tilleuls, added)).local_models] == kinds


def test_another_model_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("CRENEAU_CACHE", str(tmp_path / "cache"))
    write_checkpoint(tmp_path / "tiny")

    with pytest.raises(LocalModelUnavailable, match="no sound BERT model"):
        RerankerSource("tiny", tmp_path).prepare()


@pytest.mark.slow
def test_check_says_what_is_lost_until_it_is_fetched(tilleuls):
    checked = creneau("check", with_settings(tilleuls, BOTH + ANSWER), "--json")

    assert checked.returncode == 0 and "go to reception" in checked.stdout


async def test_without_it_the_judge_still_answers(with_encoder, tmp_path):
    reader = LearnedReader(EncoderSource(ENCODER).load())

    with capture_logs() as logs:
        reader.load(RerankerSource("./missing", tmp_path))

    assert logs[0]["model"] == "reranker"
    assert (await reader.read("je pourrai stationner ma voiture dans le coin ?", (PARKING,))).answers


def test_it_can_silence_the_judge_but_not_raise_a_hopeless_answer(with_encoder):
    def found(text, score):
        matcher = Matcher(encoder)
        matcher.reranker = SimpleNamespace(score=lambda *_: score)
        return matcher.match(text, (PARKING,))

    encoder = EncoderSource(ENCODER).load()

    assert found("je pourrai stationner ma voiture dans le coin ?", 0)
    assert not found("je pourrai stationner ma voiture dans le coin ?", -99)
    assert not found("pourriez-vous me dire s'il y a un parking ?", -99) and found("le parking ?", -99)
    assert not found("vous prenez les chèques ?", 99)


@pytest.mark.slow
async def test_it_gets_more_questions_their_answer(reranker, with_encoder):
    file = DATA / "language/validation/answers-1.json"
    alone = await score_answers(with_encoder, file)

    with_encoder._learned.load(reranker)
    helped = await score_answers(with_encoder, file)

    assert helped["paraphrases: right"] > alone["paraphrases: right"]
    assert helped["near_misses: silent"] >= 117


@pytest.mark.slow
def test_once_prepared_check_finds_it_ready(reranker, encoder, tilleuls):
    findings = json.dumps(json.loads(creneau("check", tilleuls, "--json", **encoder).stdout))

    assert f"{RERANKER} is ready" in findings
