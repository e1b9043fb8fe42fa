"""The two calls made to Google, within a budget, with bounded waits, and failing in our own terms."""

import json
import re
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
import structlog
from google.auth.exceptions import RefreshError, TransportError
from google.auth.transport.requests import Request
from google.oauth2.service_account import Credentials
from gspread.exceptions import APIError
from gspread.http_client import HTTPClient

from domain.errors import BadInput, SheetUnavailable
from domain.text import one_line

Json = dict[str, Any]
_ORIGIN = "https://sheets.googleapis.com"
_SCOPE = "https://www.googleapis.com/auth/spreadsheets"
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_TIMEOUT = (5, 30)  # seconds to connect, and to wait for a reply
_PAUSES = (0.5, 2, 5)  # seconds before each retry
_MINUTE = 61  # a little long, since Google's clock and ours need not agree

log = structlog.get_logger()


class Refused(SheetUnavailable):
    """Google found the request invalid and applied none of it."""

    def __init__(self, reason: str = "", *, in_doubt: bool) -> None:
        reason = reason or "a filter or a protection may cover the cells"
        super().__init__(f"Google Sheets refused the request: {reason}")
        self.in_doubt = in_doubt  # an earlier attempt got no answer, and may have landed or land yet


class Client:
    def __init__(
        self,
        key: str,
        account: str | None,
        origin: str | None,
        per_minute: int,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        if not account and urlsplit(origin or _ORIGIN).hostname not in _LOOPBACK:
            raise BadInput("GOOGLE_SERVICE_ACCOUNT is not set: a Google Sheet needs a service account's key.")
        self.clock, self._sleep = clock, sleep
        self._url = f"{(origin or _ORIGIN).rstrip('/')}/v4/spreadsheets/{key}"
        self._credentials = _credentials(account, origin) if account else None
        self._http = HTTPClient(None, session=requests.Session())  # type: ignore[arg-type]
        self._http.set_timeout(_TIMEOUT)
        self._sent: deque[float] = deque(maxlen=per_minute)

    @property
    def account(self) -> str:
        return self._credentials.service_account_email if self._credentials else "the service account"

    def get(self, fields: str, ranges: Sequence[str] = ()) -> Json:
        return self._call("get", self._url, {"fields": fields, "ranges": list(ranges)})

    def batch(self, steps: Sequence[Json], fields: str = "", ranges: Sequence[str] = ()) -> Json:
        """Returns `fields` as the batch left them. It is retried, so it must be unable to land twice."""
        body: Json = {"requests": list(steps)}
        if fields:
            body |= {"includeSpreadsheetInResponse": True, "responseIncludeGridData": True}
            body |= {"responseRanges": list(ranges)} if ranges else {}
        mask = f"updatedSpreadsheet({fields})" if fields else "spreadsheetId"
        reply = self._call("post", f"{self._url}:batchUpdate", {"fields": mask}, body)
        return dict(reply.get("updatedSpreadsheet", {}))

    def _call(self, method: str, url: str, query: Json, body: Json | None = None) -> Json:
        query = query | {"prettyPrint": "false"}  # indented, a reply is three times as long
        in_doubt, cause = False, ""
        for pause in (0, *_PAUSES):
            self._sleep(max(pause, self._wait_for_budget()))
            try:
                headers = self._authorization()
                self._sent.append(self.clock())
                return dict(self._http.request(method, url, query, json=body, headers=headers).json())
            except APIError as error:
                status = error.response.status_code
                if status < 500 and status not in (408, 429):
                    raise self._failure(error.response, in_doubt) from None
                cause, in_doubt = f"status {status}", in_doubt or status != 429
            except (requests.RequestException, TransportError) as error:
                cause, in_doubt = type(error).__name__, True
            log.warning("sheets.call_failed", method=method, cause=cause)
        raise SheetUnavailable(f"Google Sheets did not answer ({cause})")

    def _wait_for_budget(self) -> float:
        return self._sent[0] + _MINUTE - self.clock() if len(self._sent) == self._sent.maxlen else 0

    def _authorization(self) -> dict[str, str]:
        if self._credentials is None:
            return {}
        if not self._credentials.valid:
            request = Request(self._http.session)
            try:
                self._credentials.refresh(lambda **call: request(**{**call, "timeout": _TIMEOUT}))  # type: ignore[no-untyped-call]
            except RefreshError as error:
                if error.retryable:
                    raise SheetUnavailable("Google's sign-in service did not answer") from None
                raise BadInput("GOOGLE_SERVICE_ACCOUNT: Google refused this key. Create a new one.") from None
        return {"Authorization": f"Bearer {self._credentials.token}"}

    def _failure(self, response: requests.Response, in_doubt: bool) -> Exception:
        match response.status_code:
            case 400 if "FAILED_PRECONDITION" in response.text:
                return BadInput(
                    "schedule.workbook is an Excel file kept in Drive. Choose File > Save as Google Sheets, "
                    "and use the new file's address."
                )
            case 400:
                return Refused(_reason(response), in_doubt=in_doubt)
            case 403 if "SERVICE_DISABLED" in response.text:
                return BadInput("Enable the Google Sheets API in the service account's Cloud project.")
            case 403:
                return BadInput(
                    f"schedule.workbook: share the Google Sheet with {self.account} as an editor."
                )
            case 404:
                return BadInput("schedule.workbook: Google has no sheet at this address.")
        if self._credentials:
            self._credentials.token = None  # sign in afresh next time
        return SheetUnavailable(f"Google Sheets answered with status {response.status_code}")


def _reason(response: requests.Response) -> str:
    """Google's own words, which name the step at fault, less any value that they quote from a cell."""
    try:
        message = str(response.json()["error"]["message"])
    except (ValueError, LookupError, TypeError):
        return ""
    return one_line(re.sub(r'(?s)".*"', "…", message), 300)


def _credentials(account: str, origin: str | None) -> Credentials:
    try:
        text = account if account.lstrip().startswith("{") else Path(account).read_text(encoding="utf-8-sig")
        key = json.loads(text)
        sign_in = urlsplit(key.get("token_uri", ""))
        if origin and sign_in.netloc.endswith((".googleapis.com", ".google.com")):
            key["token_uri"] = origin.rstrip("/") + sign_in.path  # it replaces every host of Google's
        made: Credentials = Credentials.from_service_account_info(key, scopes=[_SCOPE])  # type: ignore[no-untyped-call]
    except (OSError, ValueError, AttributeError):
        raise BadInput(
            "GOOGLE_SERVICE_ACCOUNT is neither a service account's JSON key nor its path."
        ) from None
    return made
