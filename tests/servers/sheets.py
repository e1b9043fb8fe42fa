"""A loopback stand-in for Google Sheets, loaded from an .xlsx file.

    with SheetsServer(path) as server:
        sheet = open_sheet(folder, clinic_at(server.address), today, google_url=server.url)

Reception's hand is `type`, `paint`, `merge`, `insert_row`, `rename` and the like. `before_call` and
`after_call` run between the adapter's calls, `fail` injects failures, and `quota` caps the requests a minute.
"""

import json
import threading
import time
from collections import deque
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from tests.servers.sheets_model import Invalid, Spreadsheet
from tests.servers.sheets_wire import SPEC, check_body, check_mask, masked, parse_mask, render

__all__ = ["KEY", "SPEC", "Call", "SheetsServer"]

KEY = "1SampleSheetKey"


class Call(NamedTuple):
    kind: str  # "get" or "batchUpdate"
    ranges: list[str]
    body: dict
    authorization: str | None


class SheetsServer(Spreadsheet):
    def __init__(
        self, workbook: Path, *, quota: int | None = None, clock: Callable[[], float] = time.monotonic
    ):
        super().__init__(workbook)
        self.address = f"https://docs.google.com/spreadsheets/d/{KEY}/edit"
        self.quota = quota  # for reads and for writes, each; Google's is 60
        self.calls: list[Call] = []
        self.throttled = 0
        self.refused: dict[str, str] = {}  # kinds of request that always fail, each with its reason
        self.sent_bytes = 0
        self.violations: list[str] = []  # departures from the API's description, where it is at hand
        self.before_call: Callable[[Call], None] = lambda call: None
        self.after_call: Callable[[Call], None] = lambda call: None
        self._clock = clock
        self._recent = {"get": deque(), "batchUpdate": deque()}
        self._failures = deque()

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.sheets = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, failure, *_):
        self._http.shutdown()
        self._http.server_close()
        assert failure or not self.violations, self.violations

    def fail(self, status: int, *, times: int = 1, applied: bool = False, body: str = "<html>error</html>"):
        """Answer the next calls with `status`, or hang up for 0. With `applied`, they take effect first."""
        self._failures.extend([(status, applied, body)] * times)

    def recover(self):
        self._failures.clear()

    def answer(self, path: str, query: dict, body: dict, authorization: str | None) -> tuple[int, str]:
        key, _, verb = path.removeprefix("/v4/spreadsheets/").partition(":")
        if key != KEY:
            return _error(404, "NOT_FOUND", "Requested entity was not found.")
        call = Call(verb or "get", query.get("ranges") or body.get("responseRanges", []), body, authorization)
        with self.lock:
            self.calls.append(call)
            if self._over_quota(call.kind):
                self.throttled += 1
                return _error(429, "RESOURCE_EXHAUSTED", "Quota exceeded.")
        self.before_call(call)
        with self.lock:
            status, applied, text = self._failures.popleft() if self._failures else (None, True, "")
            reply = self._serve(call, query.get("fields", [""])[0]) if applied else None
        if reply and query.get("prettyPrint") != ["false"]:
            reply = reply[0], json.dumps(json.loads(reply[1]), indent=2)
        self.sent_bytes += len(reply[1]) if reply else 0
        self.after_call(call)
        return reply if status is None else (status, text)

    def _serve(self, call: Call, fields: str) -> tuple[int, str]:
        mask = parse_mask(fields)
        if call.kind == "get":
            faults = check_mask(mask, "Spreadsheet")
        else:
            faults = check_mask(mask, "BatchUpdateSpreadsheetResponse")
            faults += check_body(call.body, {"$ref": "BatchUpdateSpreadsheetRequest"})
        self.violations += faults
        try:
            if faults:
                raise Invalid(faults[0])
            if call.kind == "get":
                return 200, render(self, call.ranges, mask)
            with self.atomically():
                for index, request in enumerate(call.body["requests"]):
                    self._step(index, request)
                if call.body.get("includeSpreadsheetInResponse"):
                    return (
                        200,
                        f'{{"updatedSpreadsheet":{render(self, call.ranges, mask["updatedSpreadsheet"])}}}',
                    )
                return 200, json.dumps(masked({"spreadsheetId": KEY}, mask))
        except Invalid as error:
            return _error(400, "INVALID_ARGUMENT", str(error))

    def _step(self, index: int, request: dict):
        (kind,) = request
        try:
            if kind in self.refused:
                raise Invalid(self.refused[kind])
            self.perform(request)
        except Invalid as error:
            raise Invalid(f"Invalid requests[{index}].{kind}: {error}") from None

    def _over_quota(self, kind: str) -> bool:
        recent, now = self._recent[kind], self._clock()
        while recent and recent[0] <= now - 60:
            recent.popleft()
        if self.quota is not None and len(recent) >= self.quota:
            return True
        recent.append(now)
        return False


def _error(code: int, status: str, message: str) -> tuple[int, str]:
    return code, json.dumps({"error": {"code": code, "status": status, "message": message}})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if url.path == "/token":
            status, text = 200, json.dumps({"access_token": "granted", "expires_in": 3600})
        else:
            body, authorization = json.loads(content or "{}"), self.headers.get("Authorization")
            status, text = self.server.sheets.answer(url.path, parse_qs(url.query), body, authorization)
        if not status:
            self.close_connection = True
            return
        payload = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    do_POST = do_GET

    def log_message(self, *_):
        pass
