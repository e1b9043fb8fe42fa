"""A copy of the sample clinic, the services around it, and its workers."""

import asyncio
import re
import shutil
from contextlib import AsyncExitStack, asynccontextmanager

import openpyxl
from openpyxl.utils import get_column_letter

from tests.conftest import CLINICS
from tests.end_to_end.model import read
from tests.end_to_end.people import Patient, Reception
from tests.end_to_end.process import Worker
from tests.servers.instance import creneau
from tests.servers.mistral import MistralServer
from tests.servers.sheets import SheetsServer
from tests.servers.telegram import TelegramServer
from tests.servers.twilio import TwilioServer

MONDAY = "2027-01-11T09:00"
_BUGS = {"lane_failed", "job_failed", "send_crashed", "message_parked"}
_PHONE = re.compile(r"6[ .]?12[ .]?34[ .]?5\d")  # every patient's, in any spelling


class Clinic:
    twilio = mistral = google = None

    def __init__(self, folder, telegram, stack):
        self.folder, self.telegram, self._stack = folder, telegram, stack
        self.variables = dict(telegram.environment)
        self.reception = Reception(telegram.reception())
        self.workers, self._written = [], []

    @property
    def worker(self):
        return self.workers[0]

    async def start(self, active=True):
        """Return once it listens and, unless it may have to stand by, is at work."""
        worker = self._stack.enter_context(Worker(self.folder, self.variables, MONDAY))
        self.workers.append(worker)
        if self.twilio:
            self.twilio.targets.append(worker.url)
        await (worker.becomes(role="active") if active else worker.becomes(ok=True))
        return worker

    async def command(self, name, *arguments, **variables):
        """On a thread, because the servers that it calls run on this loop."""
        return await asyncio.to_thread(creneau, name, self.folder, *arguments, **self.variables | variables)

    def on_telegram(self, phone):
        return Patient(self.telegram.patient(phone), phone, self._written)

    def on_whatsapp(self, phone):
        return Patient(self.twilio.patient(phone), phone, self._written)

    def cells_with(self, fragment):
        """Text by address, read without the assistant's own reader."""
        return {address: text for address, text in self._cells() if fragment in text}

    def _cells(self):
        if not self.google:
            for tab in openpyxl.load_workbook(self.folder / "planning.xlsx"):
                cells = (cell for row in tab.iter_rows() for cell in row if cell.value)
                yield from ((f"{tab.title}!{cell.coordinate}", str(cell.value)) for cell in cells)
            return
        with self.google.lock:
            grids = [grid for grid in self.google.grids.values() if not grid.hidden]
        for grid in grids:
            for (row, column), cell in grid.cells.items():
                yield f"{grid.title}!{get_column_letter(column)}{row}", cell.text

    def assert_nothing_went_wrong(self):
        """What every story must also show: valid requests, no crash, and a log that is safe to share."""
        for server in filter(None, (self.telegram, self.twilio, self.google)):
            assert server.violations == []
        secrets = [value for name, value in self.variables.items() if name.endswith(("_TOKEN", "_KEY"))]
        # Shorter texts, such as "1" or "oui", could be there by chance.
        private = [*secrets, *(text for text in self._written if len(text) > 8)]
        for worker in self.workers:
            assert [each for each in worker.events if each["event"] in _BUGS or "at" in each] == []
            for event in worker.events:
                assert {"event", "level", "timestamp"} <= event.keys()
                line = str(event | {"timestamp": ""})
                assert not _PHONE.search(line) and not any(text in line for text in private), line


@asynccontextmanager
async def open_clinic(
    parent,
    *,
    source=CLINICS / "tilleuls",
    whatsapp=True,
    model=False,
    google=False,
    forum=False,
    paced=False,
    database=None,
):
    """No worker is started yet. Unless `paced`, neither side keeps to the channels' sending rates."""
    folder = shutil.copytree(source, parent / source.name)
    settings = (folder / "clinic.toml").read_text(encoding="utf-8")
    async with AsyncExitStack() as stack:
        telegram = await stack.enter_async_context(TelegramServer(forum=forum, rate_limits=paced))
        clinic = Clinic(folder, telegram, stack)
        if whatsapp:
            clinic.twilio = await stack.enter_async_context(TwilioServer(rate_limits=paced))
            clinic.variables |= clinic.twilio.environment
        if model:
            clinic.mistral = mistral = await stack.enter_async_context(MistralServer())
            mistral.reader = read
            clinic.variables |= {"MISTRAL_API_KEY": mistral.key, "MISTRAL_SERVER_URL": mistral.url}
        if google:
            clinic.google = stack.enter_context(SheetsServer(folder / "planning.xlsx"))
            clinic.variables["GOOGLE_SHEETS_API_URL"] = clinic.google.url
            # With no rereads in the background, each call that a hook sees belongs to the story.
            address = f'"{clinic.google.address}"\nrefresh_seconds = 3600\ngoogle_requests_per_minute = 6000'
            settings = settings.replace('"planning.xlsx"', address)
        if database:
            clinic.variables["DATABASE_URL"] = database
        settings += f"\n[limits]\npace_sending = {str(paced).lower()}\n"
        (folder / "clinic.toml").write_text(settings, encoding="utf-8")
        # pytest shows these with a failure.
        stack.callback(lambda: print(*(worker.log for worker in clinic.workers), sep="\n"))
        yield clinic
    clinic.assert_nothing_went_wrong()
