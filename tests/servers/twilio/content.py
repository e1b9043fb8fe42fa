"""Content templates: creating them, approving them and filling them."""

import json
import re
from dataclasses import dataclass, field

from tests.channels.loopback import units
from tests.servers.twilio.messages import Json, Message, Refusal, new_sid

_SLOT = re.compile(r"\{\{(\d+)\}\}")
_BAD_VALUE = re.compile(r"[\n\t]| {5}|^\s*$")


@dataclass
class Template:
    request: Json
    sid: str = field(default_factory=lambda: new_sid("HX"))
    approval: str = "unsubmitted"

    @property
    def name(self) -> str:
        return self.request["friendly_name"]

    @property
    def json(self) -> Json:
        return self.request | {"sid": self.sid}

    def submit(self, verdict: str) -> None:
        ((kind, layout),) = self.request["types"].items()
        if self.approval != "unsubmitted" or kind == "twilio/list-picker":
            raise Refusal(400, 20001, "This template cannot be submitted")
        body = layout["body"].strip()
        numbers = sorted({int(number) for number in _SLOT.findall(json.dumps(layout))})
        well_formed = (
            numbers == list(range(1, len(numbers) + 1))
            and all(str(number) in self.request["variables"] for number in numbers)
            and not re.search(r"^\{\{|\}\}\W*$|\}\}\s*\{\{", body)
        )
        self.approval = verdict if well_formed else "rejected"

    def fill(self, message: Message, variables: str) -> list[str]:
        """Write the message as the patient would see it, and return the variables left to their samples."""
        try:
            values = dict(json.loads(variables))
        except (ValueError, TypeError):
            raise Refusal(400, 21656, "ContentVariables is not a JSON object") from None
        if any(not isinstance(value, str) or _BAD_VALUE.search(value) for value in values.values()):
            raise Refusal(400, 21656, "A variable is empty or holds a line break")

        def filled(text: str, limit: int) -> str:
            text = _SLOT.sub(lambda slot: (self.request["variables"] | values)[slot[1]], text)
            if units(text) > limit:
                raise Refusal(400, 63021, "Channel invalid content error")
            return text

        (layout,) = self.request["types"].values()
        message.template, message.is_list = self.name, "items" in layout
        message.text = filled(layout["body"], 1024)
        for action in layout.get("actions", []):
            message.buttons[filled(action["title"], 20)] = filled(action["id"], 200)
        for row in layout.get("items", []):
            message.buttons[filled(row["item"], 24)] = filled(row["id"], 200)
            filled(row["description"], 72)
        return [number for number in self.request["variables"] if number not in values]
