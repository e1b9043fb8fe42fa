"""Painting a cell, and keeping what was typed in one."""

from playwright.async_api import expect

from tests.demo.browser import FIRST_BUTTON, click, marks, on_both_screens, show, suggestion, write

pytestmark = on_both_screens
CELL = "Contenu de la case"


async def test_painting_the_held_cell_makes_the_assistant_step_aside(page):
    await click(page, suggestion("book"), FIRST_BUTTON)
    await show(page, "diary")
    name = await page.locator("button[data-lit=held]").last.get_attribute("data-key")
    cell = f'#grid button[data-key="{name}"]'

    await click(page, cell, "#palette [data-key=reserved]")
    await expect(page.locator(cell)).to_have_css("background-color", "rgb(255, 242, 204)")
    await expect(marks(page, "lost")).to_have_count(1)

    await show(page, "phone")
    await click(page, suggestion("yes"))
    await expect(page.locator(".note [data-kind=conflict]")).to_have_count(1)
    await expect(page.locator(".entry[data-kind=ours]")).to_have_count(0)

    await show(page, "diary")
    await click(page, cell, "#palette [data-key=open]")
    await expect(page.locator(cell)).to_have_attribute("data-why", "open")


async def test_a_cells_text_survives_a_failure_and_is_written_with_its_colour(page):
    await show(page, "diary")
    await click(page, "button[data-why=open]")
    await write(page, CELL, "a" * 4097)
    await expect(page.locator("#editor .trouble")).to_contain_text("4\u202f097")

    await page.route("**/move", lambda route: route.abort("connectionreset"), times=1)
    await write(page, CELL, "Livraison")
    await expect(page.locator("#editor .trouble")).to_be_visible()
    await expect(page.get_by_label(CELL)).to_have_value("Livraison")

    await click(page, "#palette [data-key=reserved]")
    cell = page.locator("#grid button[aria-label$=Livraison]")
    await expect(cell).to_have_css("background-color", "rgb(255, 242, 204)")
