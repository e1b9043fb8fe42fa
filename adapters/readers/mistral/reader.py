"""Mistral as a reader and a transcriber. The SDK takes a second to import, so nothing else imports it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path

import httpx2
from mistralai.client import Mistral, errors, models
from mistralai.client.types import UNSET
from mistralai.client.utils import BackoffStrategy, RetryConfig

from adapters.readers.mistral.form import Form, schema
from adapters.readers.mistral.prompt import system_prompt, user_prompt
from domain.errors import ReaderUnavailable
from domain.intent import Context, Intent
from domain.ports import Finding
from domain.treatment import Table

MODEL = "mistral-small-2603"
TRANSCRIPTION_MODEL = "voxtral-mini-transcribe-3-0"
# A synthetic voice in Opus, as the messengers record it.
VOICE_SAMPLE = Path(__file__).with_name("voice-sample.ogg")
VOICE_SAMPLE_WORDS = "Bonjour, je voudrais un rendez-vous jeudi matin."
CONNECTIONS = 100
LONGEST_ANSWER = 2000  # tokens
_EXTENSIONS = {"mpeg": "mp3", "x-wav": "wav", "mp4": "m4a", "opus": "ogg"}
_ADVICE = {
    "HTTP 400": "check MISTRAL_MODEL: it must support structured output",
    "HTTP 401": "check MISTRAL_API_KEY",
    "HTTP 403": "check what MISTRAL_API_KEY is allowed to use",
    "HTTP 429": "the account's rate limit is reached; a paid plan raises it",
}
VOICE_ADVICE = (
    "set MISTRAL_TRANSCRIPTION_MODEL to a model that this region serves. "
    "Until then, patients are asked to type"
)


def advice(error: ReaderUnavailable) -> str:
    return _ADVICE.get(str(error), "check the network, MISTRAL_SERVER_URL and MISTRAL_MODEL")


class MistralReader:
    name = "mistral"

    def __init__(
        self,
        api_key: str,
        *,
        model: str = MODEL,
        server_url: str | None = None,
        deadline: float = 6.0,
        transcription_model: str = TRANSCRIPTION_MODEL,
        transcription_deadline: float = 30.0,
    ) -> None:
        self._model, self._deadline = model, deadline
        self._transcription_model, self._transcription_deadline = transcription_model, transcription_deadline
        self._format = models.ResponseFormat(
            type="json_schema",
            json_schema=models.JSONSchema(name="intent", schema_definition=schema(), strict=True),
        )
        self._http = httpx2.AsyncClient(limits=httpx2.Limits(max_connections=CONNECTIONS))
        backoff = BackoffStrategy(200, 1000, exponent=2, max_elapsed_time=int(deadline * 1000 / 3))
        self._client = Mistral(
            api_key=api_key,
            server="eu",  # patients' words stay in the Union, unless the operator names another server
            server_url=server_url,
            async_client=self._http,
            retry_config=RetryConfig("backoff", backoff, retry_connection_errors=False),
            timeout_ms=int(max(deadline, transcription_deadline) * 1000),
        )

    async def read(self, text: str, context: Context) -> Intent:
        messages: list[models.SystemMessage | models.UserMessage] = [
            models.SystemMessage(content=system_prompt(context)),
            models.UserMessage(content=user_prompt(text, context)),
        ]
        async with _attempt(self._deadline):
            response = await self._client.chat.complete_async(
                model=self._model,
                messages=messages,
                response_format=self._format,
                temperature=0,
                max_tokens=LONGEST_ANSWER,
                # Other models either never reason or refuse to stop.
                reasoning_effort="none" if self._model.startswith("mistral-small") else UNSET,
            )
            return Form.model_validate_json(_answer(response)).intent()

    async def transcribe(self, audio: bytes, mime: str) -> str:
        if not (text := await self._transcript(audio, mime)):
            raise ReaderUnavailable("no words in the recording")
        return text

    async def _transcript(self, audio: bytes, mime: str) -> str:
        mime = mime.partition(";")[0].strip()
        kind = mime.rpartition("/")[2]
        file = models.File(file_name=f"voice.{_EXTENSIONS.get(kind, kind)}", content=audio, content_type=mime)
        async with _attempt(self._transcription_deadline):
            response = await self._client.audio.transcriptions.complete_async(
                model=self._transcription_model, file=file
            )
        return response.text.strip()

    async def diagnose(self, table: Table) -> list[Finding]:
        try:
            async with _attempt(self._deadline):
                listed = await self._client.models.list_async()
        except ReaderUnavailable as error:
            return [self._failure("The models could not be listed", error)]
        names = {
            name
            for card in listed.data or ()
            for name in (getattr(card, "id", None), *(getattr(card, "aliases", None) or ()))
        }
        findings = [
            Finding(self.name, True, f"{model} is available.")
            if model in names
            else Finding(self.name, False, f"{model} is not among this account's models: {consequence}.")
            for model, consequence in (
                (self._model, "set MISTRAL_MODEL to one that is"),
                (self._transcription_model, "set MISTRAL_TRANSCRIPTION_MODEL to one that is"),
            )
        ]
        try:
            await self.read("Bonjour, auriez-vous une place jeudi matin ?", Context(datetime.now(), table))
        except ReaderUnavailable as error:
            return [*findings, self._failure("A sample message could not be read", error)]
        findings.append(Finding(self.name, True, "A sample message was read with the real schema."))
        try:
            await self._transcript(VOICE_SAMPLE.read_bytes(), "audio/ogg")
        except ReaderUnavailable as error:
            refused = f"A voice note could not be transcribed ({error}): {VOICE_ADVICE}."
            return [*findings, Finding(self.name, False, refused)]
        return [*findings, Finding(self.name, True, "A voice note was accepted.")]

    async def close(self) -> None:
        await self._http.aclose()

    def _failure(self, what: str, error: ReaderUnavailable) -> Finding:
        return Finding(self.name, False, f"{what} ({error}): {advice(error)}.")


@asynccontextmanager
async def _attempt(deadline: float) -> AsyncIterator[None]:
    """A total deadline, which the SDK's own is not. Its errors quote bodies, so only their kind is kept."""
    try:
        async with asyncio.timeout(deadline):
            yield
    except (TimeoutError, httpx2.TimeoutException):
        raise ReaderUnavailable("no answer in time") from None
    except errors.MistralError as error:
        cause = f"HTTP {error.status_code}" if error.status_code >= 300 else "malformed answer"
        raise ReaderUnavailable(cause) from None
    except (httpx2.HTTPError, httpx2.InvalidURL, errors.NoResponseError) as error:
        raise ReaderUnavailable(f"network: {type(error).__name__}") from None
    except (ValueError, OverflowError):
        raise ReaderUnavailable("malformed answer") from None


def _answer(response: models.ChatCompletionResponse) -> str:
    choice = response.choices[0] if response.choices else None
    if choice is None or choice.message is None or choice.finish_reason != "stop":
        raise ReaderUnavailable("unfinished answer")
    content = choice.message.content
    if isinstance(content, list):  # thinking comes in chunks of its own
        return "".join(chunk.text for chunk in content if isinstance(chunk, models.TextChunk))
    return content or ""
