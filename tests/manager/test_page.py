"""The report's page, in Chromium."""

import re

import pytest
from playwright.async_api import async_playwright

from tests.manager.week import MARKUP

_OVERFLOWING = """() => [...document.querySelectorAll("main *")]
    .filter(each => each.getBoundingClientRect().right > document.documentElement.clientWidth).length"""


@pytest.fixture
def drawn(week, january, tmp_path):
    assert january(week, "--html", tmp_path / "report.html").status == 0
    return tmp_path / "report.html"


def test_it_shows_no_name_and_no_number(drawn):
    html = drawn.read_text(encoding="utf-8")

    assert "carte vitale" in html
    assert not re.search(r"Zoé|Marchal|Yann|Kerbrat|Hugo|Vasseur|39.?98", html)


def test_it_never_replaces_one_of_the_clinics_files(tilleuls, january):
    before = (tilleuls / "planning.xlsx").read_bytes()

    assert january(tilleuls, "--html", tilleuls / "planning.xlsx").status == 2
    assert (tilleuls / "planning.xlsx").read_bytes() == before


async def test_it_fits_a_phone_and_a_sheet_of_paper_and_fetches_nothing(chromium, drawn):
    requests = []
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page(viewport={"width": 360, "height": 740}, offline=True)
        page.on("request", lambda request: requests.append(request.url))
        await page.goto(drawn.as_uri())

        assert await page.evaluate(_OVERFLOWING) == 0
        assert MARKUP in await page.inner_text("main")
        assert await page.locator("img, script, .label *").count() == 0
        monday, tuesday = [await page.locator(".chart i.alone").nth(n).bounding_box() for n in (10, 11)]
        assert monday["height"] > 10 and tuesday["height"] == 0
        assert len(re.findall(rb"/Type /Page\b", await page.pdf(prefer_css_page_size=True))) == 1
        await browser.close()
    assert requests == [drawn.as_uri()]
