"""Creating the templates at Twilio, and remembering their SIDs."""

import json
from collections.abc import Iterable
from typing import get_args

from adapters.channels.whatsapp.api import FAILURES, Api
from adapters.channels.whatsapp.catalogue import Design, designs, name_of
from adapters.channels.whatsapp.failures import NOT_FOUND, Refused
from domain.clinic import Language
from domain.ports import Finding, Host

SERVICE = "WhatsApp"
UNSUBMITTED = "unsubmitted"
CATEGORY = "UTILITY"
MEND = "Run `creneau templates`."


class Templates:
    def __init__(self, api: Api, host: Host, account: str) -> None:
        self._api, self._host = api, host
        self._key = f"whatsapp.templates.{account}"  # SIDs mean nothing to another account
        self._sids: dict[str, str] = {}

    def sid(self, purpose: str, language: Language) -> str | None:
        return self._sids.get(name_of(purpose, language))

    async def load(self) -> None:
        self._sids = json.loads(await self._host.recall(self._key) or "{}")

    async def find(self) -> None:
        """Take the SIDs from Twilio, so that a new or restored database needs no `creneau templates`."""
        await self.load()
        ours = {design.name for design in designs(get_args(Language))}
        listed = {sid: name for sid, name in (await self._api.templates()).items() if name in ours}
        # Names need not be unique, so one already in use wins.
        kept = {name: sid for name, sid in self._sids.items() if sid in listed}
        if (found := {name: sid for sid, name in listed.items()} | kept) != self._sids:
            self._sids = found
            await self._host.remember(self._key, json.dumps(found))

    async def create(self, languages: Iterable[Language]) -> list[Finding]:
        try:
            await self.find()
        except FAILURES as error:
            return [Finding(SERVICE, False, f"The templates could not be listed ({error}). Try again.")]
        findings = []
        for design in designs(languages):
            try:
                sid = self._sids.get(design.name) or (await self._api.content(body=design.request))["sid"]
                self._sids[design.name] = sid
                if design.needs_approval:
                    findings.append(await self._submit(design, sid))
            except FAILURES as error:
                findings.append(Finding(SERVICE, False, f"{design.name} is not ready ({error}). {MEND}"))
        await self._host.remember(self._key, json.dumps(self._sids))
        return [Finding(SERVICE, True, f"{len(self._sids)} templates are at Twilio."), *findings]

    async def diagnose(self) -> list[Finding]:
        await self.find()
        languages = [language for language in get_args(Language) if self.sid("reminder", language)]
        if not languages:
            return [
                Finding(SERVICE, False, f"Without templates there are no buttons and no reminders. {MEND}")
            ]
        findings = []
        for design in designs(languages):
            if not (sid := self._sids.get(design.name)):
                optional = design.purpose in ("absence", "waiting")  # `reopen` is sent in their place
                findings.append(Finding(SERVICE, optional, f"{design.name} is missing. {MEND}"))
            elif design.needs_approval:
                findings.append(verdict(design, await self.approval(sid)))
        return findings

    async def _submit(self, design: Design, sid: str) -> Finding:
        approval = await self.approval(sid)
        if approval.get("status", UNSUBMITTED) == UNSUBMITTED:
            request = {"name": design.name, "category": CATEGORY}
            approval = await self._api.content(f"{sid}/ApprovalRequests/whatsapp", request)
        return verdict(design, approval)

    async def approval(self, sid: str) -> dict[str, str]:
        try:
            return (await self._api.content(f"{sid}/ApprovalRequests")).get("whatsapp") or {}
        except Refused as error:
            if error.code != NOT_FOUND:
                raise
            return {}


def verdict(design: Design, approval: dict[str, str]) -> Finding:
    match status := approval.get("status", UNSUBMITTED):
        case "approved" if (approval.get("category") or CATEGORY).upper() != CATEGORY:
            return Finding(
                SERVICE,
                False,
                f"Meta filed {design.name} under {approval['category']}, so it costs more and may be "
                "withheld. Ask for a review of its category in WhatsApp Manager.",
            )
        case "approved":
            return Finding(SERVICE, True, f"{design.name} is approved.")
        case "received" | "pending":
            return Finding(SERVICE, True, f"{design.name} awaits WhatsApp's review, which can take a day.")
        case "unsubmitted":
            return Finding(SERVICE, False, f"{design.name} was not submitted for approval. {MEND}")
        case _:
            reason = approval.get("rejection_reason") or "no reason given"
            return Finding(SERVICE, False, f"{design.name} is {status} ({reason}). See Twilio's console.")
