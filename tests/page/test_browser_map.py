"""The treemap, in real browsers."""

import json
import re

from playwright.sync_api import expect

from brownfield.risk.forecast import as_percent
from tests.page.pages import DEEP, card_title, go_back, listed, reload


def picture(page):
    return page.locator("#treemap").evaluate("canvas => canvas.toDataURL()")


def crumbs(page):
    return page.locator("#crumbs button")


def cursor_after(page, key):
    """The box of the map's selection, on the canvas, after a key is pressed."""
    page.locator("#treemap").press(key)
    sides = "({style}) => ['left', 'top', 'width', 'height'].map((side) => parseFloat(style[side]))"
    return dict(zip(("x", "y", "width", "height"), page.locator("#treemap-cursor").evaluate(sides), strict=True))


def double_click(page, x, y):
    """On the map. In Firefox, Playwright's own arrives as two single clicks, so a script makes the events."""
    if page.context.browser.browser_type.name == "chromium":
        page.locator("#treemap").dblclick(position={"x": x, "y": y}, delay=100)
        return
    clicks = """async (canvas, [x, y]) => {
        canvas.scrollIntoView();
        const frame = canvas.getBoundingClientRect(), [clientX, clientY] = [frame.x + x, frame.y + y];
        for (const detail of [1, 2]) {
            const click = new MouseEvent("click", {bubbles: true, cancelable: true, detail, clientX, clientY});
            document.elementFromPoint(clientX, clientY).dispatchEvent(click);
            await new Promise((done) => setTimeout(done, 100));
        }
    }"""
    page.locator("#treemap").evaluate(clicks, [x, y])


def test_back_undoes_a_zoom_and_reload_keeps_the_zoom_colour_and_theme(page):
    pictures = {picture(page)}
    page.get_by_label("Open a folder").select_option(index=1)
    expect(crumbs(page)).to_have_text(["shop", "app"])
    pictures.add(picture(page))
    page.locator("#measures").get_by_role("button", name="Coverage").click()
    expect(page.locator("#legend")).to_contain_text("unmeasured")
    pictures.add(picture(page))
    page.get_by_role("button", name="Dark theme").click()
    assert len(pictures | {picture(page)}) == 4

    reload(page)
    expect(crumbs(page)).to_have_text(["shop", "app"])
    expect(page.locator("#measures [aria-pressed=true]")).to_have_text("Coverage")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    go_back(page)
    go_back(page)
    expect(crumbs(page)).to_have_text(["shop"])


def test_a_small_critical_file_shows_its_mark_and_its_folder_has_a_name_and_zooms(page):
    pin = page.locator(".pin.level-3[title='app/tiny/flag.py']")
    expect(pin).to_have_text("▲")
    pin.click()
    expect(card_title(page)).to_have_text("app/tiny/flag.py")
    page.keyboard.press("Escape")

    spot = pin.evaluate("pin => ({x: parseFloat(pin.style.left), y: parseFloat(pin.style.top)})")
    page.locator("#pins").evaluate("pins => pins.replaceChildren()")
    page.locator("#treemap").click(position=spot)
    expect(crumbs(page)).to_have_text(["shop", "app", "tiny"])
    crumbs(page).nth(1).click()
    expect(page.locator("#crumbs option", has_text="tiny")).to_have_text("tiny (2)")


def test_arrow_keys_go_the_way_they_point(shop, visit):
    page = visit(shop.report, "#folder=app/views/")
    here = cursor_after(page, "ArrowUp")
    for key, axis, sign in (("Right", "x", 1), ("Down", "y", 1), ("Right", "x", 1), ("Up", "y", -1), ("Left", "x", -1)):
        there = cursor_after(page, f"Arrow{key}")
        cross, breadth = ("y", "height") if axis == "x" else ("x", "width")
        assert sign * (there[axis] - here[axis]) > 1, key
        assert there[cross] < here[cross] + here[breadth] and here[cross] < there[cross] + there[breadth], key
        here = there
    page.keyboard.press("Enter")
    expect(card_title(page)).to_contain_text("app/views/view_")
    page.keyboard.press("Escape")
    expect(page.locator("#treemap")).to_be_focused()
    page.keyboard.press("Escape")
    expect(crumbs(page)).to_have_text(["shop", "app"])


def test_a_double_click_acts_once(page):
    double_click(page, 30, 8)
    assert page.evaluate("location.hash") == "#folder=data/"
    double_click(page, 30, 60)
    expect(card_title(page)).to_have_text("data/table.py")


def test_the_breadcrumb_of_a_deep_folder_can_be_read(shop, visit):
    page = visit(shop.report, f"#folder={DEEP}/north/")
    expect(crumbs(page)).to_have_text(["shop", "app", DEEP.removeprefix("app/"), "north"])
    is_whole = "crumb => crumb.scrollWidth <= crumb.clientWidth && crumb.offsetHeight < 60"
    assert all(crumb.evaluate(is_whole) for crumb in crumbs(page).all())


def test_forecasts_with_one_label_have_one_colour(shop, visit, tmp_path):
    html = shop.report.read_text()
    embedded = re.search(r'type="application/json">(.*?)</script>', html)[1]
    data, chances = json.loads(embedded), {"app/core.py": 0.046, "app/money.py": 0.054}
    at = data["fields"].index("forecast")
    for row in data["packs"][0]["rows"]:
        if row[0] in chances:
            row[at : at + 2] = chances[row[0]], as_percent(chances[row[0]])
    (edited := tmp_path / "report.html").write_text(html.replace(embedded, json.dumps(data)))
    page = visit(edited)
    for path in chances:
        row = page.locator("#board-rows .row").nth(listed(page).index(path))
        expect(row.locator(".figure").first).to_have_text("5%")
        expect(row.locator(".bar > span").first).to_have_class("forecast-1")
