"""The trials run on the test's own loop, beside the stand-ins, with a staff member who does as asked."""

import asyncio

import pytest

from bot.selftest import trials
from bot.selftest.bench import Bench
from bot.server.settings import Settings
from bot.site import Site
from tests.clinic import NOW
from tests.end_to_end.clinic import open_clinic
from tests.servers.postgres import free_port

STAFF = "+33612345600"


class Results(dict):
    """By step."""

    def having(self, outcome):
        return [step for step, result in self.items() if result.outcome == outcome]

    def failure(self, step):
        """The message of the first step that failed, which must be this one."""
        assert self.having("failed")[:1] == [step], self
        return self[step].message


class Rig:
    def __init__(self, clinic):
        self.clinic, self.ignores, self._doing = clinic, (), []
        clinic.twilio.check_spec = False  # slow, and done by the channel's own tests
        clinic.variables["PORT"] = str(port := free_port())
        clinic.twilio.targets = [f"http://127.0.0.1:{port}"]

    def site(self, **variables):
        settings = Settings.from_environment(self.clinic.variables | variables)
        return Site(self.clinic.folder, NOW, settings=settings)

    async def run(self, service, *, phone=STAFF, patience=10, seen=lambda result: None, **variables):
        results = Results()
        bench = Bench(self.site(**variables), self._do, phone, patience)
        (trial,) = (trial for trial in trials(bench) if trial.service == service)
        await trial.run(lambda result: (results.update({result.step: result}), seen(result)))
        await asyncio.gather(*self._doing)
        return results

    def _do(self, task):
        if any(word in task for word in self.ignores):
            return
        reception, phone = self.clinic.telegram.reception(), self.clinic.twilio.patient(STAFF)
        if "tap the button" in task:
            reception.tap(reception.received[-1], "Test")
        elif "reply to" in task:
            reception.reply(reception.received[-1], "ok")
        else:
            act = phone.tap(phone.received[-1], "Test 2") if "choose" in task else phone.say("test")
            self.meanwhile(act)

    def meanwhile(self, act):
        self._doing.append(asyncio.create_task(act))

    def waiting_for_the_worker(self):
        store = self.site().open_store()
        with store.transaction(write=False) as tx:
            events = [item.event for lane in tx.inbox.lanes() for item in tx.inbox.waiting(lane)]
        store.close()
        return [event.text for event in events if event.type != "receipt"]


@pytest.fixture
async def rig(tmp_path, request):
    async with open_clinic(tmp_path, **getattr(request.module, "SERVICES", {})) as clinic:
        yield Rig(clinic)
