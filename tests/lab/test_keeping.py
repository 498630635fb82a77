"""The page loses nothing that the user did, in a real browser."""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import evolve
from tests.lab.pages import fill_form, open_run

pytestmark = pytest.mark.slow


def test_a_live_run_keeps_clicks_focus_and_scrolling(page, lab):
    page.goto(lab.address)
    fill_form(
        page, experiment="classic", family="curve", population=12, generations=900, human_share=0
    )
    page.get_by_role("button", name="Start").dblclick()
    genes, label = page.locator("#agent .scroll"), page.locator("#generation-label")
    genes.evaluate("table => { table.scrollTop = 60; }")
    for place in range(1, 5):
        link = page.locator("#leaderboard button").nth(place)
        link.hover()
        page.mouse.down()
        name = link.inner_text()
        page.wait_for_timeout(700)
        page.mouse.up()
        expect(page.locator("#agent h2")).to_contain_text(f"{name} ")
    page.keyboard.press("Tab")
    expect(label).not_to_have_text(label.inner_text())
    expect(page.locator("#leaderboard button").nth(5)).to_be_focused()
    assert genes.evaluate("table => table.scrollTop") == 60

    page.locator("#pace").select_option("2")
    page.reload()
    expect(page.locator("#agent h2")).to_contain_text(f"{name} ")
    expect(page.locator("#pace")).to_have_value("2")
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#run-state")).to_have_text("paused")
    expect(page.locator("#toggle")).to_be_focused()
    assert [path.name for path in lab.runs.glob("curve*")] == ["curve-seed1"]


def test_the_parents_of_a_carried_leader_can_be_followed(page, lab, small):
    run = evolve.run("classic", out=lab.runs / "long", report=False, **small | {"generations": 15})
    agents = run.agents([14]).sort_values("fitness", kind="stable").reset_index()
    place = agents.query("origin == 'carried'").parent_1.first_valid_index()
    open_run(page, lab, "long")
    page.locator("#arena button").nth(place).click()
    page.locator("#agent .parent").first.click()
    expect(page.locator("#agent h2")).to_contain_text(f"Agent {agents.parent_1[place]} ")
    assert page.evaluate("document.getElementById('agent').contains(document.activeElement)")
    scrubbed = page.locator("#generation-label")
    expect(scrubbed).not_to_have_text("Generation 14 of 14")
    shown = scrubbed.inner_text()
    page.reload()
    expect(scrubbed).to_have_text(shown)
    page.get_by_role("button", name="Follow the best").click()
    expect(scrubbed).to_have_text("Generation 14 of 14")


def test_a_run_remade_under_its_name_is_shown_afresh(page, lab, finished):
    shutil.copytree(finished.folder, lab.runs / "remade")
    open_run(page, lab, "remade")
    words = ["planet", "plates", "stream", "string", "bright", "fright", "frozen", "dozens"]
    evolve.run(
        out="six", answers=words, family="formula", population=6, generations=7, report=False
    )
    page.get_by_role("link", name="Compare").click()
    shutil.rmtree(lab.runs / "remade")
    shutil.move("six", lab.runs / "remade")
    page.get_by_role("link", name="Lab").click()
    expect(page.locator("#generation-label")).to_have_text("Generation 6 of 6")
    expect(page.locator("#agent .row").first.locator(".tile")).to_have_count(6)
    formula = evolve.Run(lab.runs / "remade").champion.genes["formula"]
    expect(page.locator("#champion-texts")).to_contain_text(formula)
    page.get_by_label("Show").select_option("sizes")
    expect(page.locator("#figure")).to_be_visible()


def test_a_game_ends_only_when_the_player_says_so(page, lab):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(f"{lab.address}#play")
    page.locator("#race-form [name=mode]").select_option("boss")
    page.get_by_role("button", name="New game").click()
    played = page.locator("#your-board [data-tile]")
    page.keyboard.type("crane\n")
    expect(played).to_have_count(5)
    page.locator("#race-form").get_by_label("Hard mode").check()
    page.keyboard.type("moist\n")
    expect(played).to_have_count(10)
    for button in ("New game", "Give up"):
        page.get_by_role("button", name=button).click()
        page.get_by_role("button", name="Keep playing").click()
    top = page.locator("#keyboard").evaluate("keys => keys.offsetTop")
    page.keyboard.type("zzzzz\n")
    expect(page.locator("#play-notice")).to_contain_text("ZZZZZ", ignore_case=True)
    assert page.locator("#keyboard").evaluate("keys => keys.offsetTop") == top
    expect(played).to_have_count(10)


@pytest.mark.slow
def test_the_daily_game_survives_a_new_tab_and_a_new_server(page, lab):
    page.goto(f"{lab.address}#play")
    page.locator("#race-form [name=mode]").select_option("daily")
    page.get_by_role("button", name="New game").click()
    page.keyboard.type("xylyl\n")
    expect(page.locator("#your-board [data-tile]")).to_have_count(5)
    lab.stop()
    lab.start(urlsplit(lab.address).port)
    tab = page.context.new_page()
    tab.goto(f"{lab.address}#play")
    expect(tab.locator("#race-title")).to_contain_text("on the original lists")
    expect(tab.locator("#your-board")).to_have_text("xylyl")


def test_the_daily_game_outlasts_other_games_and_is_played_once(page, lab):
    def new_game(mode):
        page.locator("#race-form [name=mode]").select_option(mode)
        page.get_by_role("button", name="New game").click()
        expect(page.locator("#race-title")).to_contain_text(mode, ignore_case=True)

    page.goto(f"{lab.address}#play")
    new_game("daily")
    key = page.evaluate("localStorage.getItem('race')")
    new_game("random")
    new_game("daily")
    assert page.evaluate("localStorage.getItem('race')") == key  # or two tabs would have a try each
    page.keyboard.type("xylyl\n")
    expect(page.locator("#your-board [data-tile]")).to_have_count(5)
    new_game("random")
    new_game("daily")
    expect(page.locator("#your-board")).to_have_text("xylyl")
    page.get_by_role("button", name="Give up").click()
    page.get_by_role("button", name="Yes, give up").click()
    expect(page.locator("#verdict")).to_contain_text("you X/6")
    new_game("random")
    new_game("daily")
    expect(page.locator("#verdict")).to_contain_text("you X/6")
    expect(page.locator("#daily-note")).to_contain_text("as you left it")


def test_the_assistant_keeps_its_options_and_its_greens(page, lab):
    page.goto(f"{lab.address}#assistant")
    page.locator("#assistant-options").get_by_label("Hard mode").check()
    page.locator("#advice td button").first.dblclick()
    tiles = page.locator("#assistant-board button")
    tiles.first.dblclick()
    page.reload()
    expect(page.locator("#assistant-options").get_by_label("Hard mode")).to_be_checked()
    expect(tiles).to_have_count(5)
    page.get_by_role("button", name="These are the colours").click()
    page.locator("#advice td button").first.click()
    expect(tiles.nth(5)).to_have_attribute("data-tile", "G")
    page.get_by_role("button", name="I won").click()
    expect(page.locator("#assistant-board [data-key^='1-'][data-tile=G]")).to_have_count(5)


def test_a_slow_comparison_does_not_overwrite_a_newer_one(page, lab):
    held = []
    page.route("**/api/compare", lambda route: route.continue_() if held else held.append(route))
    page.goto(f"{lab.address}#compare")
    expect(page.locator("#working")).to_contain_text("Working")
    page.get_by_label("Third").select_option("most-parts")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#standing")).to_contain_text("most-parts")
    held[0].continue_()
    expect(page.locator("#working")).to_be_hidden()
    expect(page.locator("#standing")).to_contain_text("most-parts")
    page.reload()
    expect(page.get_by_label("Third")).to_have_value("most-parts")


def test_a_win_is_on_the_word_that_was_typed(page, lab):
    page.goto(f"{lab.address}#assistant")
    page.get_by_label("Your guess").fill("crane")
    page.keyboard.press("Enter")
    page.get_by_label("Your guess").fill("moist")
    page.get_by_role("button", name="I won").click()
    expect(page.locator("#advice")).to_contain_text("Solved in 2")
