"""A run's methods, as a paper would give them, from what the run has stored."""

from collections.abc import Iterator, Mapping
from typing import Any

from evolve.agents.usercode.functions import is_reference
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.run_story import duties_of_agents
from evolve.games.openers import opening
from evolve.games.rules import COUNTS
from evolve.runs.building.curriculum import table_game
from evolve.runs.settings.experiment import Experiment, GameTable
from evolve.runs.solvers.game_settings import FILE_KEYS, GameSettings
from evolve.search.algorithms.base import counted

_MOST_NAMED = 8  # genes; more are only counted


def run_methods(run: Run) -> str:
    """Return the paragraph."""
    sentences = [sentence for topic in topics_of(run) for sentence in topic]
    sentences.append(f"The seed was {run.experiment.seed}.")
    if "stopped_by" in run.summary or not run.finished:
        sentences.append(f"The run stopped after {counted(run.generations, 'generation')}.")
    sentences.append(f"The software was {software(run.versions)}.")
    return " ".join(sentences)


def topics_of(run: Run) -> list[list[str]]:
    """Return the sentences that hold for any seed, by topic."""
    experiment = run.experiment
    size = f", with a population of {run.population:,}" if run.population else ""
    return [
        [f"The game had {_game(experiment, experiment.boss)}."],
        list(_genomes(run)),
        list(_instance(experiment)),
        list(_fitness(run)),
        list(_training_targets(run)),
        list(_holdout(experiment)),
        [f"The algorithm was {experiment.algorithm}{size}.", *run.steps],
        list(_ending(run)),
    ]


def software(versions: Mapping[str, str]) -> str:
    """Return each package with its version."""
    return listed([f"{name} {number}" for name, number in versions.items()])


def listed(items: list[str]) -> str:
    """Return words such as "a, b and c"."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def _game(game: GameSettings, boss: float | None, lists: str | None = None) -> str:
    rules = game.rules
    parts = [lists or _lists(game), counted(rules.turns, "turn")]
    parts.append("feedback by counts only" if rules.feedback == COUNTS else "feedback on each tile")
    if rules.hard:
        parts.append("hard mode")
    if rules.consistent:
        parts.append("only guesses that fit every clue")
    if boss is not None:
        parts.append(f"the lazy boss (exponent {boss:g}) in place of a fixed answer")
    return listed(parts)


def _lists(game: GameSettings) -> str:
    files = [key for key in FILE_KEYS if getattr(game, key) is not None]
    if not files:
        return f"the {game.lists or 'original'} lists"
    own = f"the experiment's own {listed(files)}"
    return f"the {game.lists} lists with {own}" if game.lists else own


def _genomes(run: Run) -> Iterator[str]:
    experiment = run.experiment
    if details := _assignments(dict(experiment.family_settings())):
        yield f"Genomes were of the family {experiment.family}, with {listed(details)}."
    elif len(run.genes):
        free = len(run.genes.query("low < high"))
        yield f"Genomes were of the family {experiment.family}, with {counted(free, 'free gene')}."
    else:
        yield f"Genomes were of the family {experiment.family}."
    if run.idle_genes:
        yield f"These could do nothing in its games, and are not shown: {_genes(run.idle_genes)}."
    if own := [*experiment.features, *experiment.statistics]:
        yield f"They also used {listed(own)}."
    if experiment.ranges:
        yield f"Ranges were set for {_genes(_assignments(experiment.ranges))}."
    if experiment.frozen:
        yield f"The experiment froze {_genes(_assignments(experiment.frozen))}."
    if experiment.knockout:
        yield f"The experiment knocked out {_genes(experiment.knockout)}."
    if duties := duties_of_agents(experiment, run.script):
        yield f"Every agent had to {duties}."
    games = {
        "training": experiment.games,
        "validation": experiment.validation,
        "test": experiment.test,
    }
    for kind, tables in games.items():
        for number, table in enumerate(tables, start=1):
            if table.opener:
                opener = opening(table.opener, run.script)
                yield f"In table {number} of the {kind} games, each opened with {opener}."
    if experiment.probe_pool:
        yield f"Besides candidates, agents could guess {counted(experiment.probe_pool, 'word')}."
    if experiment.start_from:
        starts = counted(len(experiment.start_from), "given genome")
        yield f"The first generation had {starts} in place of as many new ones."


def _instance(experiment: Experiment) -> Iterator[str]:
    warped = "The search saw each gene's range warped onto itself, as in"
    if isinstance(experiment.instance, list):
        instances = listed(list(map(str, experiment.instance)))
        yield f"{warped} the instances {instances}, which the seeds took in turn."
    elif experiment.instance:
        yield f"{warped} instance {experiment.instance}."


def _assignments(values: Mapping[str, Any]) -> list[str]:
    return [f"{key} = {value}" for key, value in values.items() if value is not None]


def _genes(items: list[str]) -> str:
    return listed(items) if len(items) <= _MOST_NAMED else f"{len(items)} genes or patterns of them"


def _fitness(run: Run) -> Iterator[str]:
    experiment = run.experiment
    penalty = experiment.loss_penalty or experiment.rules.loss_cost
    if experiment.objective in (None, "cost"):
        yield (
            "Fitness, to be minimised, was the mean number of guesses, "
            f"with a loss counting {penalty:g}."
        )
    elif is_reference(experiment.objective):
        yield f"Fitness, to be minimised, was given by {experiment.objective}."
    else:
        is_more_better = run.direction_of(str(experiment.objective)) > 0
        sign = "minus " if is_more_better else ""
        yield f"Fitness, to be minimised, was {sign}the measure {experiment.objective}."


def _holdout(experiment: Experiment) -> Iterator[str]:
    if experiment.holdout:
        yield (
            f"A share of {experiment.holdout:g} of the answers, drawn by the seed, was held out "
            "of training for a test."
        )
    elif not experiment.games and not experiment.validation_share:
        yield "No answers were held out, so a score on the answers is one on the training words."
    if experiment.test:
        games = "; ".join(_table(experiment, table, 0) for table in experiment.test)
        yield f"Only the champion played these test games, after it had been chosen: {games}."


def _training_targets(run: Run) -> Iterator[str]:
    experiment = run.experiment
    if run.varying_targets and not experiment.sample:
        yield "Each generation was scored on the words that the algorithm chose for it."
        return
    if experiment.games:
        games = [_table(experiment, table, experiment.human_share) for table in experiment.games]
        yield f"Agents were scored on the answers of these games: {'; '.join(games)}."
    else:
        weighted = ", by their weights" if experiment.is_weighted else ""
        human = ""
        if experiment.human_share:
            human = f", and on human-style targets with a share of {experiment.human_share:g}"
        yield f"Agents were scored on the training answers{weighted}{human}."
    if experiment.sample:
        yield (
            f"Each generation played only a fresh sample of up to {experiment.sample:,} "
            "targets from each game."
        )


def series_of(table: GameTable) -> str | None:
    """Return words for a table's suite or seasons, if it has either."""
    if table.suite:
        return f"a suite of {counted(table.suite, 'list')}"
    if table.seasons:
        return f"{counted(table.seasons, 'season')} of the daily game"
    return None


def _table(experiment: Experiment, table: GameTable, usual_human_share: float) -> str:
    """Return words for one table of games."""
    lists = series_of(table)
    if own_files := [key for key in FILE_KEYS if getattr(table, key) is not None]:
        lists = f"its own {listed(own_files)}"
    boss = experiment.boss if table.boss is None else table.boss
    human_share = usual_human_share if table.human_share is None else table.human_share
    share = f"share {table.share:g}"
    if human_share:
        share += f", of which any human-style targets had {human_share:g}"
    return f"{_game(table_game(experiment, table), boss, lists)} ({share})"


def _ending(run: Run) -> Iterator[str]:
    experiment = run.experiment
    if experiment.evaluations:
        each = "each agent of each generation" if run.varying_targets else "each new agent"
        yield f"The budget was {counted(experiment.evaluations, 'evaluation')}, one for {each}."
    else:
        generations = counted(experiment.generations or 0, "generation")
        yield f"The budget was {generations}, the first included."
    if experiment.patience:
        waited = counted(experiment.patience, "generation")
        yield f"A run was to stop early after {waited} without a new best fitness."
    if run.experiment.target_fitness is not None:
        yield f"A run was to stop early at a fitness of {run.experiment.target_fitness:g}."
    if experiment.max_seconds:
        yield f"A run was to stop early after {experiment.max_seconds:g} seconds of search."
    yield _champion(run)


def _champion(run: Run) -> str:
    experiment = run.experiment
    among = "Of each generation's leader and the whole last generation, the champion was"
    if experiment.validation:
        games = "; ".join(_table(experiment, table, 0) for table in experiment.validation)
        return f"{among} the one with the lowest mean cost on these validation games: {games}."
    if experiment.validation_share:
        return (
            f"{among} the one with the lowest mean cost on a share of "
            f"{experiment.validation_share:g} of the answers, kept out of training to validate."
        )
    if run.varying_targets:
        return f"{among} the fittest on all training targets."
    return "The champion was the fittest agent within the budget."
