"""Who gets what reception types."""

from playwright.async_api import expect

from tests.demo.browser import click, on_both_screens, settled, show, suggestion, write

pytestmark = on_both_screens
DESK = "Message de l'accueil"
ADVICE = "Évitez le soleil."


async def as_patient(page, name):
    await show(page, "phone")
    await click(page, f"#patients [aria-label^='{name}']")
    return page.locator("#phone-log")


async def test_a_reply_keeps_its_patient_when_another_writes_and_after_a_reload(page):
    await click(page, suggestion("medical"))
    await show(page, "desk")
    await expect(page.locator("#replying")).to_be_hidden()
    await click(page, "#desk .reply")

    await as_patient(page, "Samir")
    await click(page, suggestion("medical"))
    await show(page, "desk")
    await expect(page.locator("#desk .card")).to_have_count(2)
    await expect(page.locator("#replying")).to_contain_text("Claire Fabre")
    await page.reload()
    await show(page, "desk")
    await expect(page.locator("#replying")).to_contain_text("Claire Fabre")
    await write(page, DESK, ADVICE)

    await expect(await as_patient(page, "Claire")).to_contain_text(ADVICE)
    await expect(await as_patient(page, "Samir")).not_to_contain_text(ADVICE)


async def test_a_remark_after_handing_back_stays_in_the_group(page):
    for hand_back in (
        lambda: write(page, DESK, "/close"),
        lambda: click(page, "#desk button[value^='close:']"),
    ):
        await click(page, suggestion("medical"))
        await show(page, "desk")
        await click(page, "#desk .reply")
        await hand_back()
        await write(page, DESK, "Elle écrit souvent.")

        await expect(page.locator("#desk .message").last).to_contain_text("Elle écrit souvent.")
        await expect(await as_patient(page, "Claire")).not_to_contain_text("Elle écrit souvent.")
        await expect(page.locator(suggestion("book"))).to_be_visible()


async def test_a_reply_that_fails_keeps_its_text_and_its_patient(page):
    await click(page, suggestion("medical"))
    await show(page, "desk")
    await click(page, "#desk .reply")
    await page.route("**/move", lambda route: route.abort("connectionreset"), times=1)

    await write(page, DESK, ADVICE)
    await expect(page.locator("#trouble")).not_to_be_empty()
    await expect(page.get_by_label(DESK)).to_have_value(ADVICE)

    await page.keyboard.press("Enter")
    await settled(page)
    await expect(await as_patient(page, "Claire")).to_contain_text(ADVICE)
