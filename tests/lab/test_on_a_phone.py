"""On a small screen, what a tap asks for comes into view."""

import pytest
from playwright.sync_api import expect

from tests.lab.pages import start_run

pytestmark = pytest.mark.slow

WIDTH = 320
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("body *")]
    .filter((element) => element.checkVisibility() && element.textContent.trim())
    .map((element) => parseFloat(getComputedStyle(element).fontSize)))"""


def check_layout(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= WIDTH
    assert page.evaluate(SMALLEST_TEXT) >= 11


@pytest.fixture
def phone(page):
    """A small page, which must end with no sideways scrolling and no tiny text."""
    page.set_viewport_size({"width": WIDTH, "height": 640})
    yield page
    check_layout(page)


def test_a_new_run_and_a_chosen_agent_come_into_view(phone, lab):
    phone.goto(lab.address)
    start_run(phone, experiment="classic", population=8, generations=2, seed=51)
    expect(phone.locator("#run-state")).to_have_text("finished")
    expect(phone.locator("#outcome-text")).to_be_in_viewport()
    expect(phone.locator("#cloud circle").first).to_be_visible()
    assert phone.locator("#dashboard").bounding_box()["y"] < 50
    expect(phone.locator("#dashboard")).to_be_focused()
    phone.locator("#champion").click()
    expect(phone.locator("#agent h2")).to_be_in_viewport()
    check_layout(phone)
    phone.get_by_role("link", name="Runs").click()
    phone.get_by_label("Draw classic-seed51").check()
    expect(phone.locator("#overlay polyline")).to_be_visible()
    assert phone.locator("#run-table").evaluate("list => list.scrollWidth <= list.clientWidth")


def test_the_advice_and_what_it_assumes_are_on_the_first_screen(phone, lab):
    phone.goto(f"{lab.address}#assistant")
    suggestion = phone.locator("#advice td button").first
    assert phone.locator("#advice .figures strong").first.bounding_box()["height"] < 40  # one line
    for _ in range(2):
        suggestion.click()
        expect(phone.locator("#assistant-board .uncoloured")).to_be_in_viewport()
        phone.get_by_role("button", name="These are the colours").click()
    expect(suggestion).to_be_visible()
    phone.evaluate("scrollTo(0, 0)")
    expect(suggestion).to_be_in_viewport(ratio=1)
    assert suggestion.bounding_box()["height"] >= 44
    expect(phone.locator("#advice .figures")).to_contain_text("%chance of losing")
    expect(phone.locator("#assumed")).to_contain_text("the daily game now (live), in normal mode")
    phone.get_by_role("button", name="Change").click()
    expect(phone.locator("#assistant-options [name=lists]")).to_be_in_viewport()


def test_an_error_leaves_the_navigation_free(phone, lab):
    phone.goto(f"{lab.address}#play")
    phone.get_by_role("button", name="Dark").click()
    expect(phone.locator("html")).to_have_class("dark")
    for key in [*"zzzzz", "Enter"]:
        phone.locator(f"#keyboard [data-key={key}]").click()
    notice = phone.locator("#play-notice")
    expect(notice).to_be_in_viewport()
    navigation = phone.locator("nav").bounding_box()
    assert notice.bounding_box()["y"] >= navigation["y"] + navigation["height"]


def test_a_comparison_comes_into_view(phone, lab):
    phone.goto(f"{lab.address}#compare")
    phone.get_by_role("button", name="Compare").click()
    expect(phone.locator("#standing table")).to_be_in_viewport(ratio=1)
