from dataclasses import replace

import pytest
from playwright.async_api import async_playwright

from bot.demo.setting import sample_clinic
from bot.site import Site
from tests.demo.browser import DESKTOP
from tests.demo.visitor import MONDAY, served

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def written_sample(tmp_path_factory):
    return sample_clinic(tmp_path_factory.mktemp("sample"), MONDAY)


@pytest.fixture
def sample(written_sample):
    """The demo only reads the workbook, so tests share it. It moves the clock, so each has its own."""
    site = Site(written_sample.site.folder, MONDAY)
    site.sheet = written_sample.site.sheet
    return replace(written_sample, site=site)


@pytest.fixture
def screen():
    return DESKTOP


@pytest.fixture
async def page(sample, chromium, screen):
    """The demo in Chromium. Any error on its console, or request to another origin, fails the test."""
    requests, errors = [], []
    async with served(sample) as url, async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=_OFFLINE)
        # A zone far from the clinic's, whose times must not shift.
        page = await browser.new_page(
            viewport=screen,
            locale="fr-FR",
            timezone_id="Pacific/Honolulu",
            reduced_motion="reduce",
        )
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        await page.goto(url)
        yield page
        await browser.close()
    # Only a test cuts a connection, to see what the page then does.
    assert [each for each in errors if "ERR_CONNECTION_RESET" not in str(each)] == []
    assert [each for each in requests if not each.startswith(f"{url}/")] == []
