"""The views, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

import evolve
from tests.lab.pages import start_run

pytestmark = pytest.mark.slow


def test_lab(page, lab):
    page.goto(lab.address)
    start_run(page, experiment="classic", population=20, generations=12, human_share=0)
    page.locator("#pace").select_option("2")
    expect(page.locator("#arena button")).to_have_count(20)
    expect(page.locator("#arena button").first.locator(".row")).to_have_count(6)
    expect(page.locator("#fitness-meaning")).to_contain_text("guesses a game (a loss counts 8)")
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
    assert download.value.suggested_filename == "classic-seed1-champion.json"
    page.locator("#champion").click()
    expect(page.locator("#agent h2")).to_contain_text(f"Agent {run.champion.provenance['agent']} ")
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


def confirm(page):
    page.get_by_role("button", name="These are the colours").click()


def test_assistant(page, lab):
    page.goto(f"{lab.address}#assistant")
    expect(page.locator("#advice")).to_contain_text("Past answers are known up to")
    expect(page.locator("#assistant-board .row")).to_have_count(6)
    page.get_by_label("Your guess").fill("salsa")
    page.keyboard.press("Enter")
    for slot in range(1, 5):
        page.locator(f"#assistant-board [data-key='0-{slot}']").click()
        page.keyboard.press("Space")
    confirm(page)
    expect(page.locator("#advice")).to_contain_text(re.compile(r"Likeliest: BALSA†\s\d"))
    page.locator("#assistant-options").get_by_label("Game").select_option("original")
    expect(page.locator("#assistant-options [name=solver]")).to_have_value("safe")
    expect(page.locator("#advice")).to_contain_text("balsa† palsa")
    expect(page.locator("#advice th").last).to_have_text("loses")
    expect(page.locator("#advice")).to_contain_text("full dictionary")
    page.locator("#assistant-board [data-key='0-0']").click()
    confirm(page)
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
    expect(standing).to_contain_text(
        "champion is best over all 2,315 answers of the original lists, by 0.0432"
    )
    expect(standing).to_contain_text("100 more guesses in all than champion")
    expect(standing).to_contain_text("takes 74 more guesses, and its later play 26 more guesses")
    expect(standing).to_contain_text(f"{8059 / 2315:.4f}")
    page.locator("#compare-form [name=word]").fill("<b>x</b>")
    page.keyboard.press("Enter")
    expect(page.locator("#compare-notice")).to_contain_text("<b>x</b>")


def test_a_wrong_last_answer_is_not_the_only_word_left(page, lab):
    page.goto(f"{lab.address}#compare")
    page.locator("#compare-form [name=word]").fill("balsa")
    page.keyboard.press("Enter")
    expect(page.locator("#one-word")).to_contain_text("BALSA")
    expect(page.locator("#showings")).to_contain_text("but the word is not on that list")
    for turn in page.locator("#showings .turns > div", has_text="The only word left").all():
        expect(turn.locator("[data-tile=G]")).to_have_count(5)


def colour(page, row, tiles):
    for slot, tile in enumerate(tiles):
        button = page.locator(f"#assistant-board [data-key='{row}-{slot}']")
        while button.get_attribute("data-tile") != tile:
            button.click()
    confirm(page)


def type_row(page, guess):
    page.get_by_label("Your guess").fill(guess)
    page.keyboard.press("Enter")


def add_row(page, row, guess, tiles):
    type_row(page, guess)
    colour(page, row, tiles)


def test_the_assistant_states_its_condition_and_marks_past_answers(page, lab):
    page.goto(f"{lab.address}#assistant")
    page.locator("#assistant-options").get_by_label("Game").select_option("original")
    add_row(page, 0, "salet", "YGGBB")
    advice = page.locator("#advice")
    expect(advice).to_contain_text("100.0% if listed")
    expect(advice).to_contain_text("set Game to live")
    guesses = evolve.load_game().guesses
    fitting = {word for word in guesses if evolve.feedback("salet", word) == "YGGBB"}
    others = page.locator("#other-words").inner_text().removeprefix("Off the list:")
    assert set(others.replace("†", "").split()) == fitting - {"palsy"}
    colour(page, 0, "GGGBB")
    expect(advice).to_contain_text("salad† sally† salon salsa† salvo")


def test_the_assistant_explains_a_clash_and_asks_for_the_winning_word(page, lab):
    page.goto(f"{lab.address}#assistant")
    add_row(page, 0, "crane", "BBBBB")
    page.get_by_role("button", name="I won").click()
    notice = page.locator("#assistant-notice")
    expect(notice).to_contain_text("Type the word that won")
    expect(page.locator("#assistant-board [data-tile=G]")).to_have_count(0)
    add_row(page, 1, "cloud", "GBBBB")
    expect(notice).to_have_text(re.compile("^C is grey in row 1 but green in row 2"))


def test_a_suggestion_shows_its_greens_and_is_judged_only_once_coloured(page, lab):
    page.goto(f"{lab.address}#assistant")
    add_row(page, 0, "salet", "BBBBB")
    add_row(page, 1, "cornu", "BGBGY")
    page.locator("#advice [data-key=bound]").click()
    shown = page.locator("#assistant-board button").evaluate_all(
        "tiles => tiles.map((tile) => [tile.dataset.tile, getComputedStyle(tile).backgroundColor])"
    )
    assert shown[10:] == [shown[n] for n in (5, 6, 7, 8, 5)] and shown[5][1] != shown[6][1]
    page.locator("#assistant-board [data-key='2-0']").click()
    expect(page.locator("#advice")).to_contain_text("once BOUND has its colours")
    expect(page.locator("#assistant-notice")).to_be_hidden()
    confirm(page)
    expect(page.locator("#assistant-notice")).to_contain_text("U is")


@pytest.mark.parametrize("typed_again", [False, True])
def test_no_row_vanishes_or_doubles(page, lab, typed_again):
    page.goto(f"{lab.address}#assistant")
    suggestion = page.locator("#advice td button").first
    first = suggestion.inner_text().lower()
    suggestion.click()
    type_row(page, "humph")
    page.locator("#assistant-board [data-key='1-0']").click()
    if typed_again:
        page.get_by_label("Your guess").fill("humph")
    page.get_by_role("button", name="I won").click()
    expect(page.locator("#advice")).to_contain_text("Solved in 2")
    expect(page.locator("#assistant-board")).to_have_text(f"{first}humph")


def test_enter_plays_while_the_link_to_the_view_has_the_focus(page, lab):
    page.goto(lab.address)
    page.get_by_role("link", name="Play").click()
    for key in "xylyl":
        page.locator(f"#keyboard [data-key={key}]").click()
    page.get_by_role("link", name="Play").click()
    page.keyboard.press("Enter")
    expect(page.locator("#your-board [data-tile]")).to_have_count(5)
