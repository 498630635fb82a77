"""The four views, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

import evolve

pytestmark = pytest.mark.slow


def test_lab(page, lab):
    page.goto(lab.address)
    for field, value in {"Population": "20", "Generations": "12", "Human share": "0"}.items():
        page.get_by_label(field).fill(value)
    page.get_by_role("button", name="Start").click()
    page.locator("#pace").select_option("2")
    expect(page.locator("#arena button")).to_have_count(20)
    expect(page.locator("#arena button").first.locator(".row")).to_have_count(6)
    expect(page.locator("#loss-cost")).to_have_text("A loss counts 8.")
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#run-state")).to_have_text("paused")
    done = evolve.Run(lab.runs / "classic-seed1").generations
    page.get_by_role("button", name="Step").click()
    expect(page.locator("#generation-label")).to_have_text(f"Generation {done} of 11")

    page.reload()
    expect(page.locator("#run-state")).to_have_text("paused")
    page.locator("#pace").select_option("0")
    page.get_by_role("button", name="Resume").click()
    expect(page.locator("#run-state")).to_have_text("finished")
    run = evolve.Run(lab.runs / "classic-seed1")
    expect(page.locator("#leaderboard")).to_contain_text(f"{run.history.best_fitness.min():.4f}")

    page.locator("#scrub").fill("3")
    expect(page.locator("#generation-label")).to_have_text("Generation 3 of 11")
    page.locator("#arena-form input").fill("joker")
    page.keyboard.press("Enter")
    expect(page.locator("#arena-title")).to_contain_text("JOKER")
    page.locator("#arena button.survivor, #arena button.dead").first.click()
    page.locator("#agent .parent").first.click()
    expect(page.locator("#generation-label")).to_have_text("Generation 2 of 11")

    with page.expect_download() as download:
        page.get_by_role("link", name="Download champion").click()
    assert evolve.Genome.load(download.value.path()) == run.champion
    page.get_by_role("link", name="Race it").click()
    expect(page.locator("#opponent")).to_have_text("run:classic-seed1")


def test_play(page, lab):
    page.goto(f"{lab.address}#play")
    expect(page.locator("#race-title")).to_have_text("Random word")
    expect(page.locator("#your-board .row")).to_have_count(6)
    page.locator("#race-form [name=mode]").select_option("chosen")
    page.get_by_label("Secret word").fill("erase")
    page.locator("#race-form").get_by_label("Hard mode").check()
    page.get_by_role("button", name="New game").click()
    page.keyboard.type("speed\nstare\n")
    expect(page.locator("#play-notice")).to_contain_text("hard mode")
    expect(page.locator("#their-board [data-tile]")).to_have_count(5)
    expect(page.locator("#their-board")).to_have_text("")
    page.reload()
    expect(page.locator("#keyboard [data-key=p]")).to_have_attribute("data-tile", "B")
    for key in [*"erasx", "Backspace", "e", "Enter"]:
        page.locator(f"#keyboard [data-key={key}]").click()
    expect(page.locator("#verdict")).to_contain_text("you 2/6")
    expect(page.locator("#share")).to_contain_text("🟨⬛🟨🟨⬛")
    page.get_by_role("button", name="High contrast").click()
    expect(page.locator("#share")).to_contain_text("🟦⬛🟦🟦⬛")
    expect(page.locator("#their-board")).to_contain_text("salet")

    page.locator("#race-form [name=mode]").select_option("boss")
    page.get_by_role("button", name="New game").click()
    expect(page.locator("#proof")).to_have_text(re.compile(r"fingerprint is \w{64}$"))
    page.get_by_role("button", name="Give up").click()
    page.get_by_role("button", name="Yes, give up").click()
    expect(page.locator("#verdict")).to_contain_text("a boss of its own")
    expect(page.locator("#proof")).to_contain_text("--seed")


def test_assistant(page, lab):
    page.goto(f"{lab.address}#assistant")
    expect(page.locator("#advice")).to_contain_text("Past answers are known up to")
    expect(page.locator("#assistant-board .row")).to_have_count(6)
    page.get_by_label("Your guess").fill("salsa")
    page.keyboard.press("Enter")
    for slot in range(1, 5):
        page.locator(f"#assistant-board [data-key='0-{slot}']").click()
        page.keyboard.press("Space")
    expect(page.locator("#advice")).to_contain_text(re.compile(r"Likeliest: \wALSA\s\d"))
    page.locator("#assistant-options").get_by_label("Game").select_option("original")
    expect(page.locator("#assistant-options [name=solver]")).to_have_value("champion")
    expect(page.locator("#advice")).to_contain_text("balsa palsa")
    expect(page.locator("#advice")).to_contain_text("full dictionary")
    page.locator("#assistant-board [data-key='0-0']").click()
    expect(page.locator("#assistant-notice")).to_contain_text("leaves no word")
    expect(page.locator("#assistant-board .clash").first).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#advice")).to_contain_text("2,315")


def test_compare(page, lab):
    page.goto(f"{lab.address}#compare")
    expect(page.locator("#showings .card")).to_have_count(3)
    page.get_by_label("Third").select_option("expected-size")
    page.get_by_role("button", name="Compare").click()
    third = page.locator("#showings .card").nth(2)
    expect(third).to_contain_text("mawks")
    standing = page.locator("#standing")
    expect(standing).to_contain_text("champion is best over all 2,315 answers, by 0.0432")
    expect(standing).to_contain_text("100 more guesses in all than champion")
    expect(standing).to_contain_text("SOARE and not SALET takes 74 more, and its later play 26")
    expect(standing).to_contain_text(f"{8059 / 2315:.4f}")
    page.locator("#compare-form [name=word]").fill("<b>x</b>")
    page.keyboard.press("Enter")
    expect(page.locator("#compare-notice")).to_contain_text("<b>x</b>")


@pytest.mark.parametrize(
    ("view", "content"), [("play", "#keyboard button"), ("assistant", "#advice td")]
)
def test_a_phone_needs_no_sideways_scrolling(page, lab, view, content):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{lab.address}#{view}")
    expect(page.locator(content).first).to_be_visible()
    page.get_by_role("button", name="Dark").click()
    expect(page.locator("html")).to_have_class("dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
