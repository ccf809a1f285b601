import os
import shutil

import pytest

from tests.support.chromium import QUIET
from tests.support.repo import Repo


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a report. The test fails if the page logs anything or asks for anything."""
    faults, pages = [], []

    def open_page(report, fragment="", **options):
        page = browser.new_page(viewport={"width": 1400, "height": 900}, reduced_motion="reduce", **options)
        pages.append(page)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url == report.as_uri() or faults.append(request.url))
        page.goto(report.as_uri() + fragment)
        page.wait_for_selector("body.ready")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def shop(tmp_path):
    """A hub with many fixes, its 200 dependents, a cycle, an unresolved import and two years of history."""
    repo = Repo(tmp_path / "shop")
    core = "".join(f"price_{number} = {number}\n" for number in range(900))
    files = {f"app/views/view_{number:03}.py": "from app import core\n" for number in range(200)}
    files |= {
        "app/__init__.py": "",
        "app/core.py": "from app import money\n" + core,
        "app/money.py": "from app import core\nimport app.gone\n",
        "tests/test_core.py": "from app import core\n",
        "tools/deploy.lua": "print(1)\n",
        "lcov.info": "SF:app/money.py\nDA:1,1\nDA:2,0\nend_of_record\n",
    }
    repo.commit(files)
    for number in range(12):
        changed = {"app/core.py": f"from app import money\n{core}tax = {number}\n"}
        changed[f"app/views/view_{number:03}.py"] = "from app import core\ntitle = ''\n"
        repo.commit(changed, f"fix: wrong tax {number}", days_later=60)
    return repo
