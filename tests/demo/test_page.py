"""The page in a real browser."""

import re

from playwright.async_api import expect

from tests.demo.browser import FIRST_BUTTON, LAST_BUTTON, click, marks, settled, suggestion, write

MARKUP = "<script>document.title='x'</script><img src=x>"


async def test_a_booking_lights_up_lands_and_moves(page):
    await write(page, "Message du patient", "Bonjour, un peeling jeudi ?")
    await expect(marks(page, "offered")).to_have_count(3)
    await expect(page.locator(".understood")).to_contain_text("réserverPeelingjeudi 14 janvier")

    await click(page, FIRST_BUTTON)
    await expect(marks(page, "held")).to_have_count(1)
    await expect(marks(page, "offered")).to_have_count(0)

    await click(page, FIRST_BUTTON)
    ours = page.locator(".open .entry[data-kind=ours]")
    await expect(ours).to_contain_text("Claire Fabre")
    await expect(page.locator("#desk-log")).to_contain_text("Claire Fabre")

    await write(page, "Message du patient", "Je voudrais le déplacer à mercredi 20")
    await click(page, LAST_BUTTON, suggestion("yes"))
    await expect(page.get_by_role("button", name="mercredi 20 janvier", pressed=True)).to_be_visible()
    await expect(ours).to_contain_text("Claire Fabre")
    await click(page, "#previous")
    await expect(marks(page, "freed")).to_have_count(1)
    await expect(page.locator(".entry[data-kind=ours]")).to_have_count(0)


async def test_reception_answers_a_handoff_and_hands_back(page):
    await click(page, suggestion("medical"))
    await expect(page.locator("#desk .card")).to_contain_text("Question médicale")

    await write(page, "Message de l'accueil", "Qui s'en occupe ?")
    await page.get_by_role("button", name="Répondre", exact=True).click()
    await write(page, "Message de l'accueil", "Le médecin vous rappelle.")
    await expect(page.locator("#phone-log")).to_contain_text("Le médecin vous rappelle.")
    await expect(page.locator("#phone-log")).not_to_contain_text("Qui s'en occupe")

    await click(page, "#commands [data-key=open]")
    await expect(page.locator("#desk .message").last).to_contain_text("Claire Fabre")
    await click(page, "#desk button:text('Rendre la main')")
    await expect(page.locator(suggestion("book"))).to_be_visible()


async def test_the_assistant_steps_aside_when_reception_types_in_the_held_cell(page):
    await click(page, suggestion("book"), FIRST_BUTTON, "button[data-lit=held]")
    await write(page, "Contenu de la case", "Mme Durand suivi")
    await expect(marks(page, "lost")).to_have_count(1)

    await click(page, suggestion("yes"))
    await expect(page.locator(".note [data-kind=conflict]")).to_be_visible()
    await expect(marks(page, "offered").first).to_be_visible()
    await expect(page.locator(".entry", has_text="Mme Durand")).to_have_count(1)
    await expect(page.locator(".entry[data-kind=ours]")).to_have_count(0)


async def test_markup_in_a_message_or_a_cell_stays_text(page):
    await click(page, suggestion("human"))
    await write(page, "Message du patient", MARKUP)
    await click(page, "#desk .reply")
    await write(page, "Message de l'accueil", MARKUP)
    await click(page, "button[data-why=open]")
    await write(page, "Contenu de la case", MARKUP)

    for pane in ("#phone", "#desk"):
        await expect(page.locator(f"{pane} .bubble", has_text=MARKUP)).to_have_count(2)
    await expect(page.locator("#grid")).to_contain_text(MARKUP)
    await expect(page.locator("main script, main img")).to_have_count(0)


async def test_the_clock_brings_a_reminder_and_starting_over_forgets_it(page):
    await page.get_by_role("button", name="Samir Lenoir").click()
    await click(page, suggestion("list"), "[data-jump=reminder]")
    await expect(page.locator(".note [data-kind=reminded]")).to_be_visible()
    await expect(page.locator("#now")).to_have_text("sam. 16 janv. · 9h00")

    await click(page, "#restart")
    await expect(page.locator(".message")).to_have_count(0)
    await expect(page.locator("#now")).to_have_text("lun. 11 janv. · 9h00")


async def test_the_grid_is_written_in_by_keyboard_alone(page):
    await settled(page)
    await page.locator("#days button").last.focus()
    for key in ("Tab", "ArrowRight", "End", "Enter"):
        await page.keyboard.press(key)
    await page.keyboard.type("Livraison")
    await page.keyboard.press("Enter")
    await expect(page.locator(":focus")).to_have_accessible_name(re.compile("^Salle 2, .*, Livraison$"))


async def test_english_retells_the_notes_and_every_control_has_a_name(page):
    await click(page, suggestion("book"), "[data-language=en]")
    await expect(page.locator(".understood")).to_contain_text("Friday 15 January")
    await expect(page.locator("html")).to_have_attribute("lang", "en")
    spoken = await page.locator("body").aria_snapshot()
    names = re.findall(r'- \'?(?:button|textbox|log)\b( ")?', spoken)
    assert names
    assert all(names)


async def test_a_narrow_screen_shows_one_pane_and_flags_the_others(page):
    await page.set_viewport_size({"width": 390, "height": 780})
    await click(page, suggestion("book"))
    await expect(page.locator("#diary")).to_be_hidden()
    await expect(page.locator("[data-show=diary]")).to_have_accessible_description("du nouveau")

    await click(page, "[data-show=diary]")
    await expect(marks(page, "offered").first).to_be_attached()
    await expect(page.locator("#phone")).to_be_hidden()
    for box in ("html", "#sheet"):
        assert await page.locator(box).evaluate("box => box.scrollWidth <= box.clientWidth")
