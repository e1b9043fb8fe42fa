"""Each story in a real browser, with one button and nothing to type."""

from playwright.async_api import expect

from tests.demo.browser import LAST_BUTTON, click, on_both_screens, settled

LAST_REPLY = "#phone .theirs .bubble"


async def begin(page, story):
    await click(page, f"#stories [data-key={story}]")
    await expect(page.locator("#story-title")).to_contain_text("1/")


async def go_on(page, times=1):
    for _ in range(times):
        await click(page, "#go-on")
    await expect(page.locator("#caption")).to_be_in_viewport(ratio=1)
    assert await page.locator("html").evaluate("box => box.scrollWidth <= box.clientWidth")


async def sees(page, selector, text):
    await expect(page.locator(selector, has_text=text).last).to_be_in_viewport()


async def finish(page):
    await expect(page.locator("#go-on")).to_have_text("Terminer")
    await click(page, "#go-on")
    await expect(page.locator("#stories")).to_be_visible()


@on_both_screens
async def test_a_course_is_booked(page):
    await begin(page, "course")
    await sees(page, LAST_REPLY, "4/4")
    await go_on(page, 3)
    await sees(page, ".open .entry[data-kind=ours]", "4/4")
    await finish(page)


@on_both_screens
async def test_a_sick_day_is_cleared(page):
    await begin(page, "absence")
    await go_on(page)
    await sees(page, "#desk .bubble", "Absence · Sarah")
    await go_on(page)
    await sees(page, LAST_REPLY, "10h00 avec Nora")
    await go_on(page, 2)
    await sees(page, "#desk .bubble", "Tout est réglé")
    await finish(page)


@on_both_screens
async def test_an_answer_is_learned(page):
    await begin(page, "answer")
    await go_on(page, 4)
    await expect(page.locator("#patient")).to_contain_text("Alex Rivière")
    await sees(page, LAST_REPLY, "du montant de votre choix")
    await finish(page)


@on_both_screens
async def test_a_cancellation_is_refilled(page):
    await begin(page, "refill")
    await click(page, LAST_BUTTON)  # the story's own next step, made by hand
    await sees(page, LAST_REPLY, "Vous êtes sur la liste d'attente")
    await go_on(page)
    await sees(page, LAST_REPLY, "C'est annulé")
    await go_on(page)
    await sees(page, LAST_REPLY, "une place s'est libérée")
    await go_on(page)
    await sees(page, ".open .entry[data-kind=ours]", "Claire Fabre")
    await expect(page.locator(".entry", has_text="Alex Rivière")).to_have_count(0)
    await finish(page)


@on_both_screens
async def test_the_months_report_counts_what_was_played(page):
    await begin(page, "report")
    await go_on(page)
    booked = await page.locator("#desk .bubble", has_text="✅").count()
    await go_on(page)
    report = page.frame_locator("#report-page")
    await expect(report.locator("h1")).to_be_in_viewport()
    await expect(report.locator("dl div", has_text="Rendez-vous pris").locator("b")).to_have_text(str(booked))
    await expect(report.locator("li", has_text="cartes cadeaux").locator("b")).to_have_text("3")
    assert booked > 5
    await click(page, "#report button")
    await finish(page)


async def test_a_story_survives_a_reload_and_changes_language(page):
    await begin(page, "refill")
    await page.reload()
    await settled(page)
    await click(page, "[data-language=en]", "#go-on")
    await expect(page.locator("#caption")).to_have_text("Claire chooses the waiting list.")
    await click(page, "#leave")
    await expect(page.locator("#story")).to_be_hidden()
    await expect(page.locator("#phone .message")).not_to_have_count(0)
