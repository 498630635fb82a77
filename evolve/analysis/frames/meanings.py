"""What a run's metric measures: which games, at what cost. Only arms that agree are compared."""

from evolve.agents.usercode.functions import is_reference
from evolve.analysis.frames.run_frames import Run
from evolve.notices import collecting_notices
from evolve.runs.building.curriculum import table_game
from evolve.runs.execution.stored_code import recorded_versions
from evolve.runs.settings.experiment import Experiment, GameTable

Meaning = dict[str, object]  # by the words that name each part of it


def meaning_of(run: Run, metric: str) -> Meaning:
    """Return all that decides the metric of a given genome, and the budget for finding one."""
    experiment = run.experiment
    meaning: Meaning = {"budget": (experiment.evaluations, experiment.generations)}
    if metric == "fitness":
        meaning["language"] = experiment.language  # which decides the human targets
        return meaning | _played(run, "games") | _objective(run)
    if metric == "validation":
        return meaning | _validation(run)
    if metric == "test":
        return meaning | {"games": _games_of(run, "test"), "boss": experiment.boss}
    meaning |= _own_game(run)
    if metric == "holdout_mean":
        return meaning | {"holdout": experiment.holdout}
    if metric.startswith("human_"):
        return meaning | {"language": experiment.language}
    return meaning | {"boss": experiment.boss}


def why_unlike(ours: Meaning, theirs: Meaning) -> str | None:
    """Say how two meanings differ, if they do."""
    parts = [part for part in ours if part in theirs and ours[part] != theirs[part]]
    if "games" in parts:
        return "they are scored on different games"
    return f"they differ in {' and '.join(parts)}" if parts else None


def _own_game(run: Run) -> Meaning:
    return {"games": (run.lists_digest, run.rules)}


def _validation(run: Run) -> Meaning:
    meaning = _played(run, "validation") | _loss_penalty(run)
    if run.experiment.validation_share:  # no boss hides among those words
        del meaning["boss"]
    return meaning


def _played(run: Run, key: str) -> Meaning:
    """Return the games of a key's tables, or else the run's own, and which words they lack."""
    experiment = run.experiment
    games = {"games": _games_of(run, key)} if getattr(experiment, key) else _own_game(run)
    return games | {
        "boss": experiment.boss,
        "holdout": experiment.holdout and (experiment.holdout, run.lists_digest),
        "validation_share": experiment.validation_share,
    }


def _games_of(run: Run, key: str) -> object:
    experiment = run.located_experiment()
    return [_game_of(experiment, table) for table in getattr(experiment, key)]


def _game_of(experiment: Experiment, table: GameTable) -> tuple[object, ...]:
    """Lists are known by their words, since every arm's copies have the same names."""
    settings = table_game(experiment, table)
    words: object = (table.suite, table.seasons)
    if not table.suite and not table.seasons:
        with collecting_notices():  # they are kept with the run already
            words = settings.load_game().digest
    return words, settings.rules, settings.language, table.share, table.boss, table.human_share


def _objective(run: Run) -> Meaning:
    experiment = run.experiment
    name = "cost" if experiment.objective in (None, "fitness") else str(experiment.objective)
    meaning: Meaning = {"objective": (name, recorded_versions(run.folder).get(name))}
    if name == "cost" or is_reference(name):  # only the cost, or code that reads it, uses these
        meaning |= _loss_penalty(run) | {"human_share": experiment.human_share}
    return meaning


def _loss_penalty(run: Run) -> Meaning:
    return {"loss_penalty": run.experiment.loss_penalty or run.rules.loss_cost}
