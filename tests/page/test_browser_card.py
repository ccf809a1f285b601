"""The scorecard, in real browsers."""

from playwright.sync_api import expect

from tests.page.pages import TESTS, TWINS, VIEWS, Reported, card_title, go_back, scrolls_sideways
from tests.support.repo import Repo

DEPENDENTS = VIEWS + len(TWINS) + 1
MARKUP, ODD = "<img src=x onerror=alert(1)>.py", "a#b %41&colour=é/\u202eyp.py"
SUBJECT = "fix: </script><script>alert(2)</script> <!-- $data"


def show(page, path):
    page.evaluate("path => void (location.hash = `file=${path}`)", path)
    expect(card_title(page)).to_have_text(path)


def test_a_files_link_opens_the_card_that_score_gives(shop, visit):
    page = visit(shop.report, "#file=app/core.py")
    for path in ("app/core.py", "app/views/view_199.py", TWINS[0], "tests/test_00.py", "tools/deploy.lua"):
        show(page, path)
        card, text = shop.json("score", path), page.locator("#card").text_content()
        for sentence in [card["summary"], *card["meaning"], *card["recommendation"], *card["warnings"]]:
            assert sentence.replace("`", "") in text
        assert card["next_step"] in text
        assert (f"{card['score']}/100 {card['band']}" if card["band"] else "Not scored") in text
        assert not scrolls_sideways(page, "#card")
    # The last is in a language that is not analysed.
    expect(page.locator(".related h4 b")).to_contain_text(["Dependents (unknown)", "Dependencies (unknown)"])
    show(page, "%E0gone.py")
    expect(page.locator("#card-body")).to_have_text("This report has no such file.")


def test_one_list_holds_every_dependent_and_test_and_says_how_many_match(shop, visit):
    page = visit(shop.report, "#file=app/core.py")
    related, total = page.locator(".related"), DEPENDENTS + 1 + TESTS
    titles = [f"Dependents ({DEPENDENTS})", "Dependencies (1)", f"Tests ({TESTS})"]
    expect(related.locator("h4 b:visible")).to_have_text(titles)
    expect(related.locator("li")).to_have_count(total)
    expect(related.locator(".key")).to_contain_text("type for types only")
    assert page.evaluate("find('app/views/view_237.py')")

    related.get_by_role("searchbox").fill("view_23")
    expect(related.get_by_role("status")).to_have_text(f"10 of {total} files match")
    page.get_by_role("button", name=f"List all {TESTS} tests").click()
    expect(related.locator(".path")).to_have_text([f"tests/test_{number:02}.py" for number in range(TESTS)])
    expect(related.locator("li").first).to_be_in_viewport()


def test_back_from_a_dependent_restores_the_list_and_the_scroll_position(shop, visit):
    page = visit(shop.report, "#file=app/core.py")
    page.locator(".related").get_by_role("searchbox").fill("view_1")
    link = page.locator(".related a", has_text="view_180")
    link.evaluate("link => link.scrollIntoView({block: 'center'})")
    scrolled = page.locator("#card").evaluate("card => card.scrollTop")
    link.click()
    expect(card_title(page)).to_have_text("app/views/view_180.py")
    assert page.locator("#card").evaluate("card => card.scrollTop") == 0
    go_back(page)
    expect(card_title(page)).to_have_text("app/core.py")
    expect(page.locator(".related li")).to_have_count(100)
    assert page.locator("#card").evaluate("card => card.scrollTop") == scrolled > 1000


def test_closing_a_card_returns_the_focus(shop, visit):
    page = visit(shop.report, "#file=app/core.py")
    page.keyboard.press("Escape")
    expect(page.locator("#lead")).to_be_focused()
    link = page.locator("#lead a").first
    for opener, focused in ((link, link), (page.locator("#board-rows .row").nth(2), page.locator("#board"))):
        opener.click()
        page.locator(".related a").first.click()
        page.locator("#close-card").click()
        expect(focused).to_be_focused()
    assert page.evaluate("location.hash") == ""
    go_back(page)
    expect(card_title(page)).to_be_visible()


def build_with_markup(folder):
    repo = Repo(folder / "<b>&amp;$style")
    repo.commit({MARKUP: "import base\n", ODD: "import base\n", "base.py": "", "__proto__/constructor.py": ""})
    repo.commit({MARKUP: "import base\nx = 1\n"}, SUBJECT)
    return Reported(repo)


def test_repository_text_stays_text(built, visit):
    page = visit(built(build_with_markup).report, "#colour=constructor&folder=__proto__/")
    expect(page.locator("h1")).to_have_text("<b>&amp;$style")
    page.locator("#board-rows .row", has_text=MARKUP).click()
    expect(card_title(page)).to_have_text(MARKUP)
    expect(page.locator("#card-body")).to_contain_text(SUBJECT)
    page.locator(".related a").click()
    page.locator(".related a", has_text="a#b").click()
    expect(card_title(page)).to_have_text(ODD.replace("\u202e", "\\u202e"))
    expect(page.locator("#card-body")).to_contain_text("Overall Score")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
