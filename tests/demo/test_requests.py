"""What the server refuses."""

import pytest

from tests.demo.visitor import visiting


@pytest.mark.parametrize(
    "headers", [{"Host": "clinic.example"}, {"Origin": "https://clinic.example"}, {"Origin": "null"}]
)
async def test_another_site_can_neither_read_nor_act(sample, headers):
    async with visiting(sample) as visitor:
        read = await visitor.http.get("/view", headers=headers)
        act = await visitor.http.post("/move", json={"move": "restart"}, headers=headers)
        assert (read.status, act.status) == (403, 403)


async def test_the_page_may_load_only_its_own_files(sample):
    async with visiting(sample) as visitor:
        response = await visitor.http.get("/", headers={"Host": "localhost:8765"})
    policy = response.headers["Content-Security-Policy"]
    assert response.status == 200
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


async def test_a_bad_move_is_refused_and_changes_nothing(sample):
    moves = [
        [],
        {"move": "dance"},
        {"move": "say", "patient": "+33639989999", "text": "Bonjour"},
        {"move": "say", "patient": sample.patients[0].phone, "text": " "},
        {"move": "say", "patient": sample.patients[0].phone, "text": "\ud800"},
        {"move": "type", "place": ["Soins", 1, 1], "text": "x"},
        {"move": "say", "patient": sample.patients[0].phone, "text": "a" * 4097},
        {"move": "answer", "text": "Oui", "reply_to": "1", "stage": "another"},
        {"move": "paint", "place": ["Soins", 1, 1], "colour": "#FF0000"},
        {"move": "wait", "until": "2020-01-01T09:00"},
        {"move": "wait", "until": "9999-12-31T23:00"},
    ]
    async with visiting(sample) as visitor:
        before = visitor.view
        assert [(await visitor.http.post("/move", json=move)).status for move in moves] == [400] * len(moves)
        await visitor.look()
        assert visitor.view == before
