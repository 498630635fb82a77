"""Routes for playing, hints and comparing. Secrets stay here until a game is over."""

import secrets
import threading
from dataclasses import asdict, replace
from typing import Any

from fastapi import APIRouter

from evolve.engine.lexicon import lexicon_of
from evolve.errors import EvolveError
from evolve.games.feedback import Clue
from evolve.games.game import UNUSED, Game
from evolve.games.history import History
from evolve.games.live import past_answers
from evolve.games.loading import game_notice, named_game
from evolve.games.notation import parse_clue
from evolve.lab import requests
from evolve.lab.catalog import Catalog
from evolve.lab.requests import refusable
from evolve.lab.wording import for_the_page
from evolve.play.board import fitting_words
from evolve.play.clashes import find_clash
from evolve.play.hints import Hint, default_adviser, hint_after
from evolve.play.race import Host, Race
from evolve.play.saved_races import Games
from evolve.play.traces import trace
from evolve.runs.solvers.lookup import Solver
from evolve.runs.solvers.scores import play
from evolve.workflows.comparing import explain

_MAX_RACES = 200
_RACES_FILE = "lab.sqlite"
_PARTINGS = 3  # positions shown in which a solver plays otherwise than the best one
_CHOICES = 3  # guesses shown for each turn of a compared game
_SUGGESTIONS = 8
_CANDIDATES = 60


def play_routes(catalog: Catalog) -> APIRouter:
    """Return the routes of the Play, Assistant and Compare views."""
    router = APIRouter()
    lock = threading.Lock()  # two quick moves must not both start from one board

    def saved() -> Games:
        return Games(catalog.home / _RACES_FILE, catalog.solver, _MAX_RACES)

    def find_race(key: str) -> Race:
        race = saved().load(key)
        if race is None:
            raise EvolveError("that game is no longer kept; start a new one")
        return race

    @router.post("/races")
    @refusable
    def start(wanted: requests.NewRace) -> dict[str, Any]:
        game = wanted.game
        solver = catalog.solver(wanted.solver)
        key = secrets.token_hex(16)
        host = Host.create(wanted.mode, game, word=wanted.word, exponent=float(wanted.exponent))
        race = Race.start(game, solver, host, same_opener=wanted.same_opener)
        with lock:
            saved().save(key, race)
        return _race_view(key, race)

    @router.get("/races/{key}")
    @refusable
    def look(key: str) -> dict[str, Any]:
        with lock:
            race = find_race(key)
        return _race_view(key, race)

    @router.post("/races/{key}")
    @refusable
    def move(key: str, made: requests.Move) -> dict[str, Any]:
        with lock:
            race = find_race(key)
            if made.row in (None, len(race.guesses)):
                race = race.give_up() if made.guess is None else race.guess(made.guess)
                saved().save(key, race)
        return _race_view(key, race)

    @router.post("/hint")
    @refusable
    def advise(board: requests.Board) -> dict[str, Any]:
        game = board.game
        solver = catalog.solver(board.solver or default_adviser(game))
        clues = [parse_clue(row, game) for row in board.rows]
        try:
            found = hint_after(clues, solver, game, _SUGGESTIONS)
        except EvolveError as error:
            if clash := find_clash(lexicon_of(game), clues):
                return {"refused": clash.explanation, "clash": clash.places}
            return {"refused": for_the_page(error), "clash": []}
        return _hint_view(found, game)

    @router.post("/compare")
    @refusable
    def compare(contest: requests.Contest) -> dict[str, Any]:
        game = contest.game
        solvers = [catalog.solver(name) for name in contest.solvers]
        showings = [_game_with_choices(solver, game, contest.word) for solver in solvers]
        scores = [play(solver, game) for solver in solvers]
        best = min(scores, key=lambda score: score.total)
        for showing, solver, score in zip(showings, solvers, scores, strict=True):
            behind = explain(best, score, solver, game)
            behind = replace(behind, positions=behind.positions[:_PARTINGS])
            showing["score"] = score.as_dict()
            showing["best_less_this"] = behind.as_dict()
        return {"solvers": showings}

    return router


def _race_view(key: str, race: Race) -> dict[str, Any]:
    return {"key": key, "turns": race.game.rules.turns, "mode": race.host.mode, **race.view()}


def _hint_view(found: Hint, game: Game) -> dict[str, Any]:
    """A hint, with the words that fit but are off the list, and those that have been answers."""
    lexicon = lexicon_of(game)
    fitting = lexicon.words(fitting_words(lexicon, found.clues))
    possible = set(found.candidates)
    others = [word for word in fitting if word not in possible][:_CANDIDATES]
    candidates = found.candidates[:_CANDIDATES]
    shown = {*candidates, *others, *(each.word for each in found.suggestions)}
    used, as_of = _known_past(game)
    return asdict(replace(found, candidates=candidates)) | {
        "notices": [for_the_page(notice) for notice in found.notices],
        "others": others,
        "used": sorted(shown & used),
        "used_as_of": as_of,
        "history": game_notice(game),
    }


def _known_past(game: Game) -> tuple[set[str], str | None]:
    """Return the past answers, and a sentence on how far they are known."""
    try:
        daily_game = game if game.history else named_game(UNUSED)
    except EvolveError as error:  # a hint on other lists does not need the user's history
        sentence = f"Only the shipped ones are marked, since {for_the_page(error)}."
        return past_answers(History()), sentence
    return past_answers(daily_game.history or History()), game_notice(daily_game)


def _game_with_choices(solver: Solver, game: Game, word: str) -> dict[str, Any]:
    """A solver's game, and the choices that it weighed on each turn."""
    traced = trace(solver, game, word)
    clues = [Clue(turn.guess, turn.tiles) for turn in traced.turns]
    hints = [hint_after(clues[:row], solver, game, _CHOICES) for row in range(len(clues))]
    return asdict(traced) | {
        "choices": [asdict(found)["suggestions"] for found in hints],
        "reasons": [found.reason for found in hints],
    }
