"""A clinic's folder and environment, and the real adapters that they call for.

SDKs are imported only when switched on: together they take seconds to load.
"""

from contextlib import closing
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from adapters.clinic_file import load_clinic
from adapters.sheets.opening import open_sheet
from adapters.sheets.workbook import Workbook
from bot.clock import Clock
from bot.server.settings import Settings
from domain.errors import BadInput

if TYPE_CHECKING:
    from sqlalchemy import URL

    from adapters.channels.telegram import Telegram
    from adapters.channels.whatsapp import WhatsApp
    from adapters.readers.learned.reader import LearnedReader
    from adapters.readers.learned.source import EncoderSource, RerankerSource
    from adapters.readers.mistral.reader import MistralReader
    from adapters.store.store import Store
    from domain.planning.away import Away

_FILE_REFRESH_SECONDS = 1


class Site:
    def __init__(
        self,
        folder: Path,
        now: datetime | None = None,
        *,
        runs: bool = False,
        archive: bool = False,
        settings: Settings | None = None,
    ) -> None:
        """`archive` is for commands that look ahead: they need not wait for years of old tabs."""
        self.folder, self._archive = folder, archive
        self.settings = settings or Settings.from_environment()
        self.clinic = load_clinic(folder)
        self.clock = Clock(self.clinic.identity.timezone, now, runs=runs)

    @cached_property
    def sheet(self) -> Workbook:
        account, url = self.settings.google_service_account, self.settings.google_sheets_api_url
        return open_sheet(
            self.folder,
            self.clinic,
            lambda: self.clock().date(),
            google_account=account,
            google_url=url,
            archive=self._archive,
        )

    @property
    def on_google(self) -> bool:
        return "://" in self.clinic.schedule.workbook

    @property
    def refresh_seconds(self) -> float:
        """Looking at an unchanged file costs nothing, whereas Google counts each read."""
        return self.clinic.schedule.refresh_seconds if self.on_google else _FILE_REFRESH_SECONDS

    @property
    def has_store(self) -> bool:
        from adapters.store.engine import DATABASE_FILE

        return bool(self.settings.database_url) or (self.folder / DATABASE_FILE).exists()

    @property
    def database(self) -> "URL":
        from adapters.store.engine import database_url

        return database_url(self.folder, self.settings.database_url)

    def open_store(self) -> "Store":
        from adapters.store.store import Store

        return Store(self.database)

    def absences(self) -> "list[Away]":
        """Those that reception declared, which the sheet does not show."""
        if not self.has_store:
            return []
        with closing(self.open_store()) as store, store.transaction(write=False) as tx:
            return tx.absences.away(self.clock())

    def verify_store(self) -> None:
        """Raises `BadInput` for a damaged database, and neither creates nor migrates one."""
        if self.has_store and self.on_sqlite and Path(str(self.database.database)).exists():
            from adapters.store.engine import connect, verify

            verify(connect(self.database))

    @property
    def on_sqlite(self) -> bool:
        return self.database.get_backend_name() == "sqlite"

    def would_lose_files(self) -> str | None:
        """What to mend, where the platform discards the disk and bookings would be confirmed, then lost."""
        if not self.settings.dyno or self.settings.creneau_disk_is_kept:
            return None
        remedies = ["set DATABASE_URL to a PostgreSQL database"] if self.on_sqlite else []
        remedies += [] if self.on_google else ["set schedule.workbook to a Google Sheet"]
        if not remedies:
            return None
        return (
            "DYNO is set, and Heroku discards a dyno's files at every restart, at least once a day: "
            f"{' and '.join(remedies)}. If this disk does last, set CRENEAU_DISK_IS_KEPT=1."
        )

    @cached_property
    def model(self) -> "MistralReader | None":
        settings = self.settings
        if not settings.mistral_api_key:
            return None
        from adapters.readers.mistral.reader import MODEL, TRANSCRIPTION_MODEL, MistralReader

        return MistralReader(
            settings.mistral_api_key,
            model=settings.mistral_model or MODEL,
            transcription_model=settings.mistral_transcription_model or TRANSCRIPTION_MODEL,
            server_url=settings.mistral_server_url,
        )

    @property
    def local_models(self) -> "list[EncoderSource | RerankerSource]":
        """The reranker needs the encoder, and weighs only answers that have keywords."""
        from adapters.readers.learned.source import EncoderSource, RerankerSource

        names = self.clinic.reader
        if not names.encoder:
            return []
        encoder = EncoderSource(names.encoder, self.folder)
        if names.reranker and any(each.keywords for each in self.clinic.answers):
            return [encoder, RerankerSource(names.reranker, self.folder)]
        return [encoder]

    @cached_property
    def learned(self) -> "LearnedReader":
        """It has no encoder until one of the next two is called."""
        from adapters.readers.learned.reader import LearnedReader

        return LearnedReader()

    def load_local_models(self) -> None:
        """Now, if they were prepared: for commands whose first line must be read like their last."""
        for source in self.local_models:
            self.learned.load(source, self.clinic.answers)

    def fetch_local_models(self) -> None:
        """In the background, for commands that must answer at once."""
        if sources := self.local_models:
            self.learned.take_up(*sources, answers=self.clinic.answers)

    @cached_property
    def telegram(self) -> "Telegram | None":
        settings = self.settings
        if not settings.telegram_bot_token:
            return None
        if settings.telegram_reception_chat_id is None:
            raise BadInput(
                "TELEGRAM_RECEPTION_CHAT_ID is not set: with no reception group, no one could take over."
            )
        from adapters.channels.telegram import Telegram

        return Telegram(
            settings.telegram_bot_token,
            settings.telegram_reception_chat_id,
            api_url=settings.telegram_api_url,
            language=self.clinic.identity.language,
        )

    @cached_property
    def whatsapp(self) -> "WhatsApp | None":
        settings = self.settings
        if not settings.twilio_account_sid:
            return None
        if not (settings.twilio_auth_token and settings.twilio_whatsapp_from and settings.public_url):
            raise BadInput("WhatsApp needs TWILIO_AUTH_TOKEN, TWILIO_WHATSAPP_FROM and PUBLIC_URL as well.")
        from adapters.channels.whatsapp import WhatsApp

        return WhatsApp(
            settings.twilio_account_sid,
            settings.twilio_auth_token,
            settings.twilio_whatsapp_from,
            settings.public_url,
            api_url=settings.twilio_api_url,
            signing_secret=settings.twilio_signing_secret,
        )
