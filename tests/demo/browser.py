"""Using the page in Chromium."""

import pytest
from playwright.async_api import expect

expect.set_options(timeout=30_000)

DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 390, "height": 720}
SMALL_PHONE = {"width": 320, "height": 568}
on_both_screens = pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])


async def settled(page):
    await page.wait_for_selector("body[aria-busy=false]")


async def write(page, field, text):
    await settled(page)
    await page.get_by_label(field, exact=True).fill(text)
    await page.keyboard.press("Enter")
    await settled(page)


async def click(page, *selectors):
    for selector in selectors:
        await settled(page)
        await page.locator(selector).last.click()
    await settled(page)


def suggestion(key):
    return f"#suggestions [data-key={key}]"


def marks(page, kind):
    return page.locator(f"#grid .mark[data-kind={kind}]")


async def show(page, pane):
    """On a phone, one pane is in sight at a time."""
    await settled(page)
    if not await page.locator(f"#{pane}").is_visible():
        await click(page, f"[data-show={pane}]")


LAST_BUTTON = "#phone .buttons button"
FIRST_BUTTON = "#phone .buttons button:first-child"
