"""Times writing a repository's report, opening it in a headless browser, and using it."""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks.generate import generate
from benchmarks.timing import BROWNFIELD, Command, print_table
from tests.support.browsers import PROGRAMS, find_browser, launch

RUNS = 5
ACTIONS = {
    "Colour the map by forecast": "document.querySelector('#measures [value=forecast]').click()",
    "Zoom": "treemap.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter'}))",
    "Sort by path": "document.querySelectorAll('#board-head button')[1].click()",
    "Search": "search.value = 's'; search.dispatchEvent(new Event('input'))",
    "Scroll the leaderboard": "board.scrollTop = board.scrollHeight / 2",
    "Open a module": "document.querySelector('.module').click()",
    "Open a scorecard": """document.querySelector('#board-rows a').click();
                           while (!card.open) await new Promise(requestAnimationFrame)""",
}
# From the action until the frame that shows it has been drawn.
TIMED = """async () => {{
    const started = performance.now();
    {action};
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    return performance.now() - started;
}}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="generated there, if there is no such folder")
    parser.add_argument("--files", type=int, default=20_000, help="how many to generate")
    parser.add_argument("--browser", choices=PROGRAMS, default="chromium")
    options = parser.parse_args()
    if not find_browser(options.browser):
        sys.exit(f"{options.browser} is not on PATH")
    if not options.repository.exists():
        generate(options.repository, options.files)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        report = Path(scratch, "report.html")
        Command([BROWNFIELD, "map"], options.repository).run()
        write = Command([BROWNFIELD, "report", "--output", str(report)], options.repository)
        first, again = write.run(), write.run()
        browser = launch(playwright, options.browser)
        visits = [visit(browser, report) for _ in range(RUNS)]
        costs = {"Write the page": first, "Write it again": again}
        rows = [[name, f"{cost.seconds:.1f} s ({cost.cpu_seconds:.1f} s of CPU)"] for name, cost in costs.items()]
        rows.append(["Its size", f"{report.stat().st_size / 1e6:.1f} MB"])
    rows += [[name, f"{median(times[name] for times in visits):,.0f} ms"] for name in visits[0]]
    print_table(["", options.repository.name], rows)


def visit(browser: Browser, report: Path) -> dict[str, float]:
    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        started = time.perf_counter()
        page.goto(report.as_uri())
        page.wait_for_selector("body.ready")
        page.evaluate(TIMED.format(action=""))
        times = {"Open it": 1000 * (time.perf_counter() - started)}
        return times | {name: page.evaluate(TIMED.format(action=action)) for name, action in ACTIONS.items()}


if __name__ == "__main__":
    main()
