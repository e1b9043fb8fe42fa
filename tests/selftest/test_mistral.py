import pytest

from bot.selftest.sample import Case, cases
from domain.intent import Act, Intent
from tests.conftest import CLINICS
from tests.servers.mistral import form

SERVICES = {"model": True}


def from_the_labels(message):
    """A model that knows each act and treatment, and leaves the times out."""
    (case,) = (case for case in cases() if case.text == message)
    known = [act for act in case.acts if act is not Act.CONFIRM]
    return form(acts=known, treatments=sorted(case.treatments or ()))


@pytest.fixture
def mistral(rig):
    rig.clinic.mistral.reader = from_the_labels
    return rig.clinic.mistral


async def test_a_good_model_passes_with_its_figures_beside_the_local_readers(rig, mistral):
    results = await rig.run("mistral")

    assert results.having("passed") == ["latency", "voice", "accuracy"], results
    assert all(words in results["accuracy"].message for words in ("Mistral alone", "local", "Together"))
    assert len(mistral.requests) == len(cases())


async def test_a_wrong_key_comes_with_mistrals_reason(rig, mistral):
    message = (await rig.run("mistral", MISTRAL_API_KEY="wrong")).failure("latency")

    assert "Unauthorized" in message and "MISTRAL_API_KEY" in message


async def test_a_slow_model_is_named(rig, mistral, monkeypatch):
    monkeypatch.setattr("bot.selftest.mistral._SLOW_SECONDS", 0.02)
    mistral.delay = 0.03

    assert "smaller MISTRAL_MODEL" in (await rig.run("mistral")).failure("latency")


@pytest.mark.slow
async def test_a_voice_model_that_the_region_lacks_is_named(rig, mistral):
    mistral.elsewhere = {"voxtral-mini-transcribe-3-0"}

    assert "Invalid model" in (await rig.run("mistral")).failure("voice")
    mistral.models.append("other")
    assert "voice" in (await rig.run("mistral", MISTRAL_TRANSCRIPTION_MODEL="other")).having("passed")


@pytest.mark.slow
async def test_a_misheard_voice_note_is_named(rig, mistral):
    mistral.will_transcribe("Sous-titres réalisés par la communauté")

    assert "Sous-titres" in (await rig.run("mistral")).failure("voice")


@pytest.mark.slow
async def test_a_model_that_misreads_is_named(rig, mistral):
    mistral.reader = lambda message: form(acts=["cancel"])

    assert "does not help" in (await rig.run("mistral")).failure("accuracy")


@pytest.mark.parametrize(
    ("acts", "treatments", "verdict"),
    [
        ({Act.BOOK}, ("led",), "right"),
        ({Act.BOOK}, (), "asked"),
        ({Act.BOOK, Act.MEDICAL}, ("led",), "asked"),
        ({Act.BOOK}, ("peeling",), "wrong"),
        ({Act.CANCEL}, ("led",), "wrong"),
    ],
)
def test_a_reading_is_right_incomplete_or_wrong(acts, treatments, verdict):
    case = Case(text="une LED", acts={Act.BOOK}, never={Act.CANCEL}, treatments={"led"})

    assert case.verdict(Intent(frozenset(acts), treatments)) == verdict


def test_the_sample_is_in_no_file_that_a_reader_is_trained_or_tuned_on():
    files = (CLINICS.parent / "language").rglob("*.*")
    known = "".join(file.read_text(encoding="utf-8") for file in files)

    assert known and [case.text for case in cases() if f'"{case.text}"' in known] == []
