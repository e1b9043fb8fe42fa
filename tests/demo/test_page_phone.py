"""The patient's side of the page: what stays in view, what is kept, and what a stray tap can do."""

import pytest
from playwright.async_api import expect

from tests.demo.browser import (
    DESKTOP,
    FIRST_BUTTON,
    PHONE,
    SMALL_PHONE,
    click,
    on_both_screens,
    settled,
    suggestion,
    write,
)

MESSAGE = "Message du patient"
AT_POINT = "([x, y]) => document.elementFromPoint(x, y).closest('button')?.value"


async def rested(page):
    await settled(page)
    await page.wait_for_selector("#phone:not(.resting)")


async def cancelling_button(page):
    return (await (await page.request.get(f"{page.url}view")).json())["cancels"]


async def centre(locator):
    await locator.scroll_into_view_if_needed()
    box = await locator.bounding_box()
    return [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]


@pytest.mark.parametrize("screen", [DESKTOP, PHONE, SMALL_PHONE], ids=["desktop", "phone", "small"])
async def test_the_reply_is_in_view(page):
    reply = page.locator("#phone .theirs .bubble").last
    for step in ("book", "first", "yes"):
        await click(page, suggestion(step))
        await expect(reply).to_be_in_viewport(ratio=0.99)
    await page.reload()
    await expect(reply).to_be_in_viewport(ratio=0.99)


@on_both_screens
async def test_a_message_that_fails_is_kept_with_its_patient_even_after_a_reload(page):
    await click(page, "#patients [aria-label^=Samir]")
    await page.route("**/move", lambda route: route.abort("connectionreset"), times=1)
    await write(page, MESSAGE, "Bonjour")
    await expect(page.locator("#trouble")).not_to_be_empty()
    await expect(page.get_by_label(MESSAGE)).to_have_value("Bonjour")

    await page.reload()
    await expect(page.locator("#patient")).to_contain_text("Samir")
    await click(page, "#phone .send")
    await expect(page.locator("#phone .mine p")).to_have_text("Bonjour")
    await expect(page.get_by_label(MESSAGE)).to_have_value("")


@on_both_screens
async def test_a_paste_over_the_limit_is_kept_whole_and_said(page):
    longest = "🙂" + "merci " * 682 + "fin"
    await settled(page)
    await page.get_by_label(MESSAGE).focus()
    await page.keyboard.insert_text(longest + "!")
    await expect(page.locator("#trouble")).to_contain_text("4\u202f097")
    await page.keyboard.press("Enter")
    await expect(page.get_by_label(MESSAGE)).to_have_value(longest + "!")

    await page.keyboard.press("Backspace")
    await expect(page.locator("#trouble")).to_be_empty()
    await page.keyboard.press("Enter")
    await expect(page.locator("#phone .mine p")).to_have_text(longest)


@on_both_screens
async def test_a_double_tap_on_cancel_asks_once_and_cancels_nothing(page):
    await click(page, suggestion("book"), FIRST_BUTTON, suggestion("yes"))
    await rested(page)
    point = await centre(page.locator(suggestion("cancel")))

    # The worst case: the answer is drawn between the two taps.
    await page.clock.install(time=0)
    await page.clock.pause_at(3600)
    await page.mouse.click(*point)
    await settled(page)
    await page.clock.run_for(300)
    await page.mouse.click(*point)
    await page.mouse.click(*await centre(page.locator(suggestion("keep"))))  # or the finger slips
    await page.clock.resume()
    await rested(page)

    await expect(page.locator("#phone .mine")).to_have_count(4)
    await expect(page.locator(suggestion("yes"))).to_have_count(0)
    yes = await cancelling_button(page)
    assert await page.evaluate(AT_POINT, point) != yes
    await click(page, f"button[value='{yes}']")
    await expect(page.locator(".note [data-kind=cancelled]")).to_have_count(1)


@on_both_screens
async def test_the_yes_to_a_cancellation_never_comes_under_the_finger(page):
    """Learn where the yes appears, then ask again with a tap that falls on that very spot."""
    await click(page, suggestion("book"), FIRST_BUTTON, suggestion("yes"))
    await write(page, MESSAGE, "Je dois annuler")
    await click(page, suggestion("keep"), suggestion("cancel"))
    await rested(page)
    x, y = await centre(page.locator(f"button[value='{await cancelling_button(page)}']"))
    await click(page, suggestion("keep"))
    await rested(page)

    await page.locator(suggestion("cancel")).dispatch_event("click", {"clientX": x, "clientY": y})
    await rested(page)

    under, yes = await page.evaluate(AT_POINT, [x, y]), await cancelling_button(page)
    assert under and yes and under != yes
