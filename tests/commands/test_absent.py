"""An absence is stored, so the commands that run beside the worker see it too."""


def test_slots_and_explain_know_of_an_absence(creneau, tilleuls):
    start = creneau("slots", tilleuls, "peeling", "--json").json[-1]["start"]
    day = start[:10]

    creneau("chat", tilleuls, "--jsonl", stdin=[{"from": "reception", "text": f"/absent cabinet {day}"}])

    assert not any(day in slot["start"] for slot in creneau("slots", tilleuls, "peeling", "--json").json)
    assert creneau("explain", tilleuls, "peeling", start, "--json").json["rule"] == "absent"
