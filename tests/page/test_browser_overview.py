"""The lead list, the plot, the leaderboard and the structure, in real browsers."""

from playwright.sync_api import expect

from brownfield.risk.forecast import as_percent
from tests.page.pages import TWINS, VIEWS, Reported, card_title, go_back, listed, scrolls_sideways
from tests.support.repo import Repo


def sort_by(page, title):
    """With the column's heading, or with the menu where there is no room for them all."""
    if page.locator("#sort").is_visible():
        page.locator("#sort").select_option(label=f"By {title.lower()}")
    else:
        page.locator("#board-head").get_by_role("button", name=title).click()


def test_the_page_opens_with_the_leaderboards_lead_and_each_number_opens_its_own_file(shop, page):
    lead = shop.json("leaderboard")["look_first"]
    assert len(lead) > 2
    expect(page.locator("#lead .path")).to_have_text([file["path"] for file in lead])
    expect(page.locator("#lead .path").first).to_be_in_viewport()
    assert all(file["reason"][1:] in page.locator("#lead").text_content() for file in lead)
    assert not scrolls_sideways(page, "html")
    for number, file in enumerate(lead, 1):
        page.locator("#badges").get_by_text(str(number)).click()
        expect(card_title(page)).to_have_text(file["path"])
        page.keyboard.press("Escape")


def test_the_leaderboard_is_the_commands_and_every_sort_is_at_hand(shop, page):
    files = shop.json("leaderboard", "--all")["files"]
    assert 10 < len(listed(page)) < 50
    assert listed(page) == [file["path"] for file in files[: len(listed(page))]]
    page.locator("#board").press("End")
    expect(page.locator("#board-rows .row").last).to_contain_text("not scored")

    keys = {"Score": "score", "Priority": "priority", "Fan-in": "fan_in", "Fixes": "bug_fixes", "Lines": "lines"}
    for title, key in (keys | {"Coverage": "coverage"}).items():
        sort_by(page, title)
        assert listed(page)[0] == max(files, key=lambda file: file[key] or 0)["path"]
        expect(page.locator("[aria-sort=descending]")).to_have_text(title)
        expect(page.locator("[aria-sort]")).to_be_visible()
    sort_by(page, "Forecast")
    likeliest = max(file["forecast"]["probability"] for file in files)
    expect(page.locator("#board-rows .figure").first).to_have_text(as_percent(likeliest))
    sort_by(page, "File")
    assert listed(page)[0] == "app/__init__.py"
    assert not scrolls_sideways(page, "#board")


def test_a_search_takes_a_path_as_tools_print_it(page):
    page.keyboard.press("/")
    expect(page.locator("#search")).to_be_focused()
    for typed in ("./app/core.py", "app\\core.py", "app/core.py:120", "C:\\shop\\app\\core.py(12,3)", "CORE py"):
        page.locator("#search").fill(typed)
        assert listed(page) == ["app/core.py"], typed
    page.locator("#search").fill("zzz")
    expect(page.locator("#matches")).to_have_text("No file matches")


def test_files_of_one_name_show_the_folders_that_tell_them_apart(page):
    page.locator("#search").fill("handlers")
    assert listed(page) == TWINS
    page.locator("#board").scroll_into_view_if_needed()
    is_end_shown = """folder => {
        const range = new Range(), text = folder.lastChild, frame = folder.closest("a").getBoundingClientRect();
        range.setStart(text, text.length - "north/".length);
        range.setEnd(text, text.length);
        const box = range.getBoundingClientRect();
        return box.left >= frame.left && box.right <= frame.right + 1 && box.top >= frame.top - 1;
    }"""
    assert [folder.evaluate(is_end_shown) for folder in page.locator("#board-rows .folder").all()] == [True, True]


def test_a_safe_file_that_needs_care_is_never_drawn_as_calm(shop, page):
    card = shop.json("score", "app/password.py")
    assert card["band"] == "Safe" and card["care"]
    page.locator("#only-care").check()
    assert set(listed(page)) <= {file["path"] for file in shop.json("leaderboard", "--all")["files"] if file["care"]}
    page.locator("#search").fill("password")
    expect(page.locator("#board-rows .chip.care")).to_have_text("15 !")
    expect(page.locator("#summary")).to_contain_text("Safe, but needs care")
    page.keyboard.press("Enter")
    expect(page.locator(".overall")).to_contain_text("15/100 Safe, needs care")
    expect(page.locator("#card .bar .level-0, .overall .tone-Safe")).to_have_count(0)


def test_a_module_opens_into_its_files_and_a_link_into_its_edges(shop, page):
    expect(page.locator(".module")).to_have_count(len(shop.json("modules")["modules"]))
    assert page.locator(".graph .edge").count() > 0
    page.locator(".module[title='app/views']").click()
    detail = page.locator("#module-detail")
    expect(detail.locator("h3")).to_be_in_viewport()
    expect(detail.get_by_role("status")).to_have_text(f"{VIEWS} files, by priority")
    detail.get_by_role("button", name="app/tiny").click()
    expect(detail.get_by_role("status")).to_have_text(f"{VIEWS} edges")
    detail.get_by_role("searchbox").fill("view_017")
    expect(detail.locator(".files .path")).to_have_text(["app/views/view_017.py", "app/tiny/flag.py"])
    detail.locator(".files a").first.click()
    expect(card_title(page)).to_have_text("app/views/view_017.py")
    go_back(page)
    expect(detail.get_by_role("searchbox")).to_have_value("view_017")


def test_cycles_violations_the_trend_and_gaps_are_shown_with_their_keys(shop, page):
    expect(page.locator("#cycles .chain li")).to_have_text(["core.py:1", "money.py:1", "core.py"])
    expect(page.locator("#cycles .key")).to_contain_text("a:12 → b means that line 12 of a uses b")
    expect(page.locator("#cycles .cuts")).to_contain_text("To leave no cycle, cut")
    expect(page.locator("#boundaries .chain li")).to_have_text(["app/money.py:1", "app/core.py"])
    expect(page.locator("#boundaries")).to_contain_text("Money knows nothing of the shop.")
    lines = [point["lines"] for point in shop.json("trend")["points"]]
    expect(page.locator("#trend tr", has_text="Lines")).to_contain_text(f"{lines[-1] - lines[0]:+,}")
    assert page.locator("#trend svg").count() == page.locator("#trend tbody tr").count()
    expect(page.locator("#unseen")).to_contain_text("app/money.py:2 app.gone")
    page.get_by_text("All 5 .sh files").click()
    expect(page.locator("#unseen details a")).to_have_text([f"tools/step_{number}.sh" for number in range(5)])
    page.locator("#cycles .cuts a").first.click()
    expect(card_title(page)).to_contain_text("app/")


def build_unanalysed(folder):
    repo = Repo(folder / "elixir")
    for number in range(12):
        files = {"lib/cart.ex": f"total = {number}\n" * 300, "lib/tax.ex": "rate = 1\n", "app.js": "start();\n"}
        repo.commit(files, "fix: a wrong total", days_later=30)
    return Reported(repo)


def test_code_that_is_not_analysed_is_led_by_its_forecast_and_never_called_free_of_cycles(built, visit):
    page = visit(built(build_unanalysed).report)
    expect(page.locator("#lead .path").first).to_have_text("lib/cart.ex")
    expect(page.locator("#lead .chip").first).to_have_text("? !")
    expect(page.locator("#measures [aria-pressed=true]")).to_have_text("Forecast")
    expect(page.locator(".tile", has_text="Cycles")).to_contain_text("Unknown")


def build_empty(folder):
    return Reported(Repo(folder / "empty"))


def build_uncommitted(folder):
    return Reported(Repo(folder / "new").write({"only.py": ""}))


def test_a_repository_without_history_or_files_says_so(built, visit):
    for build, paths in ((build_empty, []), (build_uncommitted, ["only.py"])):
        page = visit(built(build).report)
        expect(page.locator("#lead")).to_contain_text("There is no forecast, because there is no history")
        expect(page.locator("#plot, #trend, #boundaries")).to_have_count(0)
        assert listed(page) == paths
        for key in ("ArrowRight", "Escape"):
            page.locator("#treemap").press(key)
        page.locator("#board").press("End")
