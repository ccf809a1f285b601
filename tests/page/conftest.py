import os
from functools import cache

import pytest

from tests.page.pages import Tab, build_shop
from tests.support.browsers import PROGRAMS, find_browser, launch

WIDTHS = {"desktop": 1400, "phone": 390}


@pytest.fixture(scope="package")
def tabs():
    """Gives one tab for each browser and width, which all the tests share. A browser starts when it is first needed."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = cache(lambda name: launch(playwright, name))
        yield cache(lambda name, width: Tab(browser(name), width))


@pytest.fixture(params=[(name, size) for name in PROGRAMS for size in WIDTHS], ids="-".join)
def visit(request, tabs):
    """Opens a report afresh. The test fails if the page logs anything or asks for anything."""
    name, size = request.param
    if not find_browser(name):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH")
    tab = tabs(name, WIDTHS[size])
    tab.faults.clear()
    yield tab.open
    assert tab.faults == []


@pytest.fixture(scope="package")
def built(tmp_path_factory):
    """Runs a function that makes a report, once for all the browsers."""
    return cache(lambda build: build(tmp_path_factory.mktemp("page")))


@pytest.fixture
def shop(built):
    return built(build_shop)


@pytest.fixture
def page(shop, visit):
    return visit(shop.report)
