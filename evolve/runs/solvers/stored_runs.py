"""A run that is named as a solver, and its own game. The run's store has the last word on both."""

import os
from pathlib import Path

from evolve.files import shipped_files
from evolve.games.game import Game
from evolve.runs.storage.database import CHAMPION_FILE, STORE_FILE, Facts


def run_named_by(wanted: object) -> Path | None:
    """Return the folder of the run that something names, by itself or by its champion's file."""
    if not isinstance(wanted, str | os.PathLike):
        return None
    if isinstance(wanted, str) and wanted.lower() in shipped_files("genomes", ".json"):
        return None
    path = Path(wanted)
    folder = path.parent if path.name == CHAMPION_FILE else path
    return folder if (folder / STORE_FILE).is_file() else None


def stored_facts(folder: Path) -> Facts:
    """Return the facts of a run's store."""
    from evolve.runs.storage.opening import reading  # and DEAP, which most solvers do without

    with reading(folder) as store:
        return store.facts()


def stored_game(folder: Path, facts: Facts, changes: Facts | None = None) -> Game:
    """Return a run's own game, or refuse if its copies of the user's lists have changed."""
    from evolve.runs.solvers.game_settings import FILE_KEYS, GameSettings, game_keys
    from evolve.runs.storage.checks import check_same_inputs

    keys = game_keys(facts["experiment"], {})
    paths = {key: str(folder / keys[key]) for key in FILE_KEYS if key in keys}
    keys |= paths
    game = GameSettings.parse(keys, folder).load_game()
    if paths:
        check_same_inputs(folder, facts, {"word lists": game.digest})
    return GameSettings.parse(keys | changes, folder).load_game() if changes else game
