"""The page in a real browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect


def report_of(repo):
    result = repo.run("report")
    assert result.code == 0, result
    return Path(result.out.strip())


def listed(page):
    return page.locator("#board-rows .path").all_text_contents()


def picture(page, canvas="treemap"):
    return page.locator(f"#{canvas}").evaluate("canvas => canvas.toDataURL()")


def test_the_leaderboard_is_the_commands_and_sorts_and_searches(shop, visit):
    page = visit(report_of(shop))
    ranked = [file["path"] for file in shop.json("leaderboard", "--all")["files"]]
    assert 10 < len(listed(page)) < 50
    assert listed(page) == ranked[: len(listed(page))]

    page.locator("#board").press("End")
    assert listed(page)[-2:] == [ranked[-1], "tools/deploy.lua"]
    expect(page.locator("#board-rows .row").last).to_contain_text("not scored")

    by_score = page.locator("#board-head").get_by_role("button", name="Score")
    by_score.click()
    assert listed(page)[0] == "app/core.py"
    by_score.click()
    assert listed(page)[0] not in ("app/core.py", "tools/deploy.lua")
    expect(page.locator("[aria-sort=ascending]")).to_have_text("Score")

    page.keyboard.press("/")
    page.keyboard.type("CORE py")
    assert sorted(listed(page)) == ["app/core.py", "tests/test_core.py"]
    page.keyboard.type("zzz")
    expect(page.locator("#matches")).to_have_text("No file matches")


@pytest.mark.parametrize("path", ["app/core.py", "app/views/view_199.py", "tests/test_core.py", "tools/deploy.lua"])
def test_a_files_link_opens_the_card_that_score_gives(shop, visit, path):
    card = shop.json("score", path)
    page = visit(report_of(shop), f"#file={path}")
    text = page.locator("#card").text_content()
    for sentence in [*card["meaning"], *card["recommendation"], *card["warnings"], card["next_step"]]:
        assert sentence.replace("`", "") in text
    assert (f"{card['score']}/100 {card['band']}" if card["band"] else "Not scored") in text


def test_cards_lead_to_their_neighbours_and_back(shop, visit):
    page = visit(report_of(shop))
    page.locator("#board-rows .row").first.click()
    title = page.locator("#card-title code")
    expect(title).to_have_text("app/core.py")
    expect(page.locator(".sides h3")).to_have_text(["Dependents (201)", "Dependencies (1)"])
    expect(page.locator(".neighbours .edge")).to_have_count(9)
    page.get_by_role("button", name="193 more").click()
    expect(page.locator(".neighbours .edge")).to_have_count(202)

    page.locator(".neighbours a").last.click()
    expect(title).to_have_text("app/money.py")
    assert page.url.endswith("#file=app/money.py")
    page.go_back()
    expect(title).to_have_text("app/core.py")
    page.keyboard.press("Escape")
    expect(page).to_have_url(re.compile(r"report\.html$"))
    page.go_back()
    expect(title).to_be_visible()

    page.goto(page.url.replace("core.py", "%E0gone.py"))
    expect(page.locator("#card-body")).to_have_text("This report has no such file.")


def test_the_map_zooms_by_mouse_and_by_keyboard(shop, visit):
    page = visit(report_of(shop))
    crumbs, treemap = page.locator("#crumbs button"), page.locator("#treemap")
    treemap.click(position={"x": 30, "y": 10})
    expect(crumbs).to_have_text(["shop", "app"])
    treemap.hover(position={"x": 60, "y": 60})
    expect(page.locator("#tip")).to_contain_text("app/core.py")
    treemap.click(position={"x": 60, "y": 60})
    expect(page.locator("#card-title code")).to_have_text("app/core.py")
    page.get_by_role("button", name="Close").click()
    crumbs.first.click()

    for key in ("Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(crumbs).to_have_text(["shop", "app", "views"])
    page.keyboard.press("Escape")
    expect(page.locator("#tip")).to_contain_text("app/views/200 files")
    for key in ("ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#card")).to_be_visible()
    page.keyboard.press("Escape")
    expect(treemap).to_be_focused()


def test_each_measure_and_theme_draws_its_own_map(shop, visit):
    page = visit(report_of(shop), color_scheme="dark")
    pictures = {picture(page)}
    for measure in ("Forecast", "Coverage"):
        page.locator("#measures").get_by_role("button", name=measure).click()
        pictures.add(picture(page))
    expect(page.locator("#legend")).to_contain_text("unmeasured")
    page.get_by_role("button", name="Light theme").click()
    assert len(pictures | {picture(page)}) == 4


def test_files_high_on_both_stand_out(shop, visit):
    page = visit(report_of(shop))
    assert page.locator("#hotspots .path").all_text_contents() == ["app/core.py"]
    page.get_by_label("High on both", exact=True).check()
    assert listed(page) == ["app/core.py"]

    core, plot = shop.json("score", "app/core.py"), page.locator("#scatter")
    box = plot.bounding_box()
    x = 52 + (box["width"] - 64) * core["score"] / 100
    for y in range(5, int(box["height"]), 15):
        plot.click(position={"x": x, "y": y})
        if "#file" in page.url:
            break
    expect(page.locator("#card-title code")).to_have_text("app/core.py")


def test_cycles_and_gaps_are_shown(shop, visit):
    page = visit(report_of(shop))
    expect(page.locator("#cycles .loop li")).to_have_text(["core.py:1", "money.py:1", "core.py"])
    expect(page.locator("#unseen")).to_contain_text("app/money.py:2 app.gone")
    page.locator("#unseen a").first.click()
    expect(page.locator("#card-title code")).to_have_text("app/money.py")


def test_repository_text_stays_text(repo, visit):
    name, subject = "<img src=x onerror=alert(1)>.py", "fix: </script><script>alert(2)</script> <!-- $data"
    odd = "a#b %41&é/\u202eyp.py"
    repo.commit({name: "import base\n", odd: "import base\n", "base.py": "", "__proto__/constructor.py": ""})
    repo.commit({name: "import base\nx = 1\n"}, subject)
    repo.root = repo.root.rename(repo.root.with_name("<b>&amp;$style"))
    page = visit(report_of(repo))
    expect(page.locator("h1")).to_have_text("<b>&amp;$style")
    page.locator("#board-rows .row", has_text=name).click()
    expect(page.locator("#card-title code")).to_have_text(name)
    expect(page.locator("#card-body")).to_contain_text(subject)
    page.locator(".neighbours a").click()
    page.locator(".neighbours a", has_text="a#b").click()
    expect(page.locator("#card-title code")).to_have_text("a#b %41&é/\\u202eyp.py")
    expect(page.locator("#card-body")).to_contain_text("Overall Score")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


@pytest.mark.parametrize("files", [{}, {"only.py": ""}])
def test_a_repository_without_history_says_so(repo, visit, files):
    page = visit(report_of(repo.write(files)))
    expect(page.locator("#summary")).to_contain_text("there is no forecast")
    assert listed(page) == list(files)
    for key in ("ArrowRight", "Escape"):
        page.locator("#treemap").press(key)
    page.locator("#board").press("End")
