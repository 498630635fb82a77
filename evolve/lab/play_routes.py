"""Routes for playing, hints and comparing. Secrets stay here until a game is over."""

import secrets
import threading
from dataclasses import asdict, replace
from typing import Any

from cachetools import LRUCache
from fastapi import APIRouter

from evolve.errors import EvolveError
from evolve.lab import requests
from evolve.lab.catalog import Catalog
from evolve.lab.requests import refusable
from evolve.play.hints import default_solver, hint, hint_after
from evolve.play.race import Host, Race
from evolve.play.traces import trace
from evolve.solvers.lookup import Solver
from evolve.solvers.scores import play
from evolve.wordle.feedback import Clue
from evolve.wordle.game import Game
from evolve.wordle.loading import game_notice

_MAX_RACES = 200
_SUGGESTIONS = 8
_CANDIDATES = 60


def play_routes(catalog: Catalog) -> APIRouter:
    """Return the routes of the Play, Assistant and Compare views."""
    router, lock = APIRouter(), threading.Lock()
    races: LRUCache[str, Race] = LRUCache(_MAX_RACES)

    def find_race(key: str) -> Race:
        if key not in races:
            raise EvolveError("that game has ended with its server; start a new one")
        return races[key]

    @router.post("/races")
    @refusable
    def start(wanted: requests.NewRace) -> dict[str, Any]:
        game, solver, key = wanted.game, catalog.solver(wanted.solver), secrets.token_hex(16)
        host = Host.create(wanted.mode, game, word=wanted.word, exponent=float(wanted.exponent))
        race = Race.start(game, solver, host, same_opener=wanted.same_opener)
        with lock:
            races[key] = race
        return {"key": key, **race.view()}

    @router.get("/races/{key}")
    @refusable
    def look(key: str) -> dict[str, Any]:
        with lock:
            race = find_race(key)
        return {"key": key, **race.view()}

    @router.post("/races/{key}")
    @refusable
    def move(key: str, made: requests.Move) -> dict[str, Any]:
        with lock:
            race = find_race(key)
            races[key] = race = race.give_up() if made.guess is None else race.guess(made.guess)
        return {"key": key, **race.view()}

    @router.post("/hint")
    @refusable
    def advise(board: requests.Board) -> dict[str, Any]:
        game = board.game
        solver = catalog.solver(board.solver or default_solver(game))
        found = hint(*board.rows, solver=solver, game=game, top=_SUGGESTIONS)
        shown = replace(found, candidates=found.candidates[:_CANDIDATES])
        return asdict(shown) | {"history": game_notice(game)}

    @router.post("/compare")
    @refusable
    def compare(contest: requests.Contest) -> dict[str, Any]:
        solvers = [catalog.solver(name) for name in contest.solvers]
        return {"solvers": [_showing(solver, contest.game, contest.word) for solver in solvers]}

    return router


def _showing(solver: Solver, game: Game, word: str) -> dict[str, Any]:
    """A solver's game, the choices that it weighed on each turn, and its score on all answers."""
    traced = trace(solver, game, word)
    clues = [Clue(turn.guess, turn.tiles) for turn in traced.turns]
    hints = [hint_after(clues[:row], solver, game, 3) for row in range(len(clues))]
    return asdict(traced) | {
        "choices": [list(map(asdict, found.suggestions)) for found in hints],
        "reasons": [found.reason for found in hints],
        "score": play(solver, game).as_dict(),
    }
