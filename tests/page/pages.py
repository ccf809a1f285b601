"""A browser's tab, and the repository whose report most browser tests read."""

from functools import cache
from pathlib import Path

from tests.support.repo import Repo

DEEP = "app/services/integrations/partner_apis/marketplace/connectors"
TWINS = [f"{DEEP}/{folder}/handlers.py" for folder in ("north", "south")]
VIEWS, TESTS = 240, 30
_SETTINGS = """
public-contracts = ["app/tiny/flag.py"]

[[boundaries]]
from = "app/money.py"
forbid = "app/core.py"
reason = "Money knows nothing of the shop."
"""


class Tab:
    def __init__(self, browser, width):
        self.page, self.faults = browser.new_page(viewport={"width": width, "height": 900}), []
        self.page.set_default_timeout(20_000)
        self.page.on("console", lambda message: self.faults.append(message.text))
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        self.page.on("request", lambda request: self._is_own(request.url) or self.faults.append(request.url))
        self._address, self._visits = "", 0

    def open(self, report, fragment=""):
        if self._address:
            self.page.evaluate("localStorage.clear()")
        self.page.bring_to_front()  # in Firefox only one tab has the focus
        self._visits += 1
        self._address = f"{report.as_uri()}?{self._visits}"  # another query makes another document
        self.page.goto(self._address + fragment)
        self.page.wait_for_selector("body.ready")
        return self.page

    def _is_own(self, url):
        return url.split("#")[0] in (self._address, "data:,")


class Reported:
    """A repository with its report, and the answers of other commands to compare it with."""

    def __init__(self, repo, *options):
        result = repo.run("report", *options)
        assert result.code == 0, result
        self.report, self.json = Path(result.out.strip()), cache(repo.json)


def build_shop(folder):
    """Hubs with many fixes, dependents and tests; a cycle, a violation, tiny and deep files, and unread scripts."""
    repo = Repo(folder / "shop")
    core = "from app import money\n" + "".join(f"price_{number} = {number}\n" for number in range(900))
    money = "from app import core\nimport app.gone\n" + "rate = 1\n" * 300
    view = "from app import core, money\nfrom app.tiny import flag\n"
    files = {f"app/views/view_{number:03}.py": view for number in range(VIEWS)}
    files |= {f"tests/test_{number:02}.py": "import app.core\n" for number in range(TESTS)}
    files |= {f"tools/step_{number}.sh": "true\n" for number in range(5)}
    files |= dict.fromkeys(TWINS, "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import app.core\n")
    files |= {
        "app/__init__.py": "",
        "app/core.py": core,
        "app/money.py": money,
        "app/password.py": "length = 8\n" * 200,
        "app/tiny/flag.py": "on = True\n",
        "app/tiny/other.py": "off = True\n",
        "data/table.py": "row = 1\n" * 9000,
        "tools/deploy.lua": "print(1)\n",
        "lcov.info": "SF:app/money.py\nDA:1,1\nDA:2,0\nend_of_record\n",
        "brownfield.toml": _SETTINGS,
    }
    repo.commit(files)
    for number in range(12):
        changed = {"app/core.py": f"{core}tax = {number}\n", "app/money.py": f"{money}tax = {number}\n"}
        changed[f"app/views/view_{number:03}.py"] = f"{view}title = ''\n"
        repo.commit(changed, f"fix: wrong tax {number}", days_later=60)
    return Reported(repo, "--trend")


def go_back(page):
    """Playwright's own waits for a load, which Firefox does not report within a document."""
    page.evaluate("new Promise((done) => { addEventListener('popstate', () => done()); history.back(); })")


def reload(page):
    page.reload()
    page.wait_for_selector("body.ready")


def scrolls_sideways(page, selector):
    return page.locator(selector).evaluate("box => box.scrollWidth > box.clientWidth")


def listed(page):
    """The paths in the leaderboard's rows."""
    return page.locator("#board-rows .path").all_text_contents()


def card_title(page):
    return page.locator("#card[open] #card-title code")
