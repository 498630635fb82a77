"""A run's settings in words. Reports, the terminal and the lab all quote this one table."""

from collections.abc import Callable, Mapping
from typing import Any

from evolve.games.hosts import boss_name
from evolve.games.openers import openers_tried, opening
from evolve.phrasing import counted, listed
from evolve.runs.building.curriculum import table_game
from evolve.runs.settings.experiment import Experiment, GameTable
from evolve.runs.solvers.game_settings import FILE_KEYS, GameSettings

Values = dict[str, Any]  # by key; one that is missing, None or empty is not mentioned
Phrase = str | Callable[[Any], str]  # in a text, {} is the value

_MOST_NAMED = 8  # genes; more are only counted
_COSTS = (None, "cost", "fitness")  # the ways to ask for the usual objective


def some_genes(genes: list[str] | Mapping[str, Any]) -> str:
    """Return their names, with any values, or their number if they are many."""
    if len(genes) > _MOST_NAMED:
        return f"{len(genes)} genes or patterns"
    return listed(genes) if isinstance(genes, list) else _assigned(genes)


def _assigned(values: Mapping[str, Any]) -> str:
    return listed(f"{key} = {value}" for key, value in values.items())


def _percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def _instance(instance: int | list[int]) -> str:
    if isinstance(instance, int):
        return f"ranges warped as in instance {instance}"
    return f"ranges warped as in the instances {listed(instance)}, which the seeds take in turn"


# By topic, and then by key. A key is an experiment's, or one of those that `_values` adds.
PHRASES: dict[str, dict[str, Phrase]] = {
    "Game": {
        "lists": "the {} lists",
        "suite": lambda count: f"a suite of {counted(count, 'list')}",
        "seasons": lambda count: f"{counted(count, 'season')} of the daily game",
        **{key: f"its own {key}" for key in FILE_KEYS},
        "language": "the language {}",
        "ignore_accents": "accents ignored",
        "modes": ", ".join,
        "boss": lambda exponent: f"against the {boss_name(exponent)}",
    },
    "Agents": {
        "family": "the family {}",
        "free_genes": lambda count: counted(count, "free gene"),
        "family_settings": _assigned,
        "features": lambda names: f"the features {listed(names)}",
        "statistics": lambda names: f"the statistics {listed(names)}",
        "ranges": lambda genes: f"ranges for {some_genes(genes)}",
        "frozen": lambda genes: f"with {some_genes(genes)} frozen",
        "knockout": lambda genes: f"without {some_genes(genes)}",
        "probe_pool": "probes from {:,} words",
    },
    "Play": {
        "opener": "opening with {}",
        "look_ahead": "looking ahead with {:,} guesses",
    },
    "Training": {
        "words": "{}",
        "games": "{}",
        "plays_human_targets": "and words that people choose, drawn by the seed",
        "varying_targets": "in each generation {}",
        "holdout": lambda share: f"{_percent(share)} of the answers held out for a test",
        "validation_share": lambda share: f"{_percent(share)} of the answers held out to validate",
    },
    "Fitness": {
        "objective": "the objective {}",
        "is_negated": "negated",
        "loss_penalty": "guesses a game (a loss counts {:g})",
        "human_share": lambda share: f"weighted {_percent(share)} to words that people choose",
    },
    "Search": {
        "algorithm": "the algorithm {}",
        "population": "a population of {:,}",
        "instance": _instance,
        "start_from": lambda starts: f"starting from {counted(len(starts), 'given genome')}",
    },
    "Budget": {
        "generations": lambda count: counted(count, "generation"),
        "evaluations": lambda count: counted(count, "evaluation"),
        "patience": lambda count: f"or until {counted(count, 'generation')} bring no gain",
        "target_fitness": "or until a fitness of {:g}",
        "max_seconds": "or until {:g} seconds have passed",
    },
    "Champion": {
        "choice": "{}",
        "validation": "which is {}",
    },
    "Test": {"test": "{}"},
}
_OF_A_TABLE = PHRASES["Game"] | PHRASES["Play"]
_OF_A_TABLE |= {
    "share": "share {:g}",
    "human_share": lambda share: f"weighted {_percent(share)} to any words that people choose",
}


def describe(experiment: Experiment, facts: Values) -> dict[str, str]:
    """Return words by topic. `facts` are the values that only a stored run knows."""
    values = _values(experiment, facts)
    topics = {topic: _words(phrases, values) for topic, phrases in PHRASES.items()}
    return {topic: words for topic, words in topics.items() if words}


def sentences(described: Mapping[str, str], *topics: str) -> list[str]:
    """Return those of some topics on which there is anything to say."""
    return [f"{topic}: {described[topic]}." for topic in topics if topic in described]


def game_of(experiment: Experiment) -> str:
    """Return words for the game on which a champion is scored, and for how it must play."""
    return _words(PHRASES["Game"] | PHRASES["Play"], _values(experiment, {}))


def fitness_is_mean(experiment: Experiment) -> bool:
    """Say whether fitness is simply the guesses a game on the answers."""
    if experiment.games or experiment.holdout or experiment.validation_share:
        return False
    is_usual_penalty = experiment.loss_penalty in (None, experiment.rules.loss_cost)
    is_plain_cost = is_usual_penalty and not experiment.human_share
    return experiment.objective == "mean" or (experiment.objective in _COSTS and is_plain_cost)


def _words(phrases: Mapping[str, Phrase], values: Values) -> str:
    said = []
    for key, phrase in phrases.items():
        value = values.get(key)
        if value is not False and value not in (None, "", [], {}):
            said.append(phrase.format(value) if isinstance(phrase, str) else phrase(value))
    return ", ".join(said)


def _values(experiment: Experiment, facts: Values) -> Values:
    """Return an experiment's keys as they act, which is not always as they are set."""
    values = experiment.model_dump(exclude_defaults=True)
    values |= _game_values(experiment) | _fitness_values(experiment)
    values |= {
        "family": experiment.family,
        "family_settings": experiment.family_settings().model_dump(exclude_none=True),
        "algorithm": experiment.algorithm,
        "opener": _opener(experiment, experiment.opener),
        "look_ahead": experiment.looks_ahead and experiment.look_ahead,
        "instance": experiment.instance or None,
        "choice": _choice(experiment, facts),
    }
    if not experiment.games:
        values["words"] = "the answers, by weight" if experiment.is_weighted else "the answers"
    for key in ("games", "validation", "test"):
        tables = [_table(experiment, table, key) for table in getattr(experiment, key)]
        values[key] = "; and ".join(tables)
    return values | facts


def _game_values(game: GameSettings) -> Values:
    values = game.model_dump(include=set(GameSettings.model_fields), exclude_defaults=True)
    if not game.lists and not game.answers and not game.guesses:
        values["lists"] = "original"
    return values | {"modes": game.rules.modes}


def _fitness_values(experiment: Experiment) -> Values:
    values: Values = dict.fromkeys(PHRASES["Fitness"])
    usual_penalty = experiment.rules.loss_cost
    if experiment.objective == "mean":
        return values | {"loss_penalty": usual_penalty}
    if experiment.objective not in _COSTS:
        return values | {"objective": experiment.objective}
    values["loss_penalty"] = experiment.loss_penalty or usual_penalty
    if experiment.human_share and not experiment.games:  # else each table has its own
        values["human_share"] = experiment.human_share
    return values


def _opener(experiment: Experiment, opener: str | None) -> str | None:
    return opening(opener, experiment.script) if opener and openers_tried(opener) != 1 else None


def _choice(experiment: Experiment, facts: Values) -> str:
    among = "of the generations' leaders and the last generation,"
    if experiment.validates:
        return f"{among} the one with the least cost in validation"
    if facts.get("varying_targets"):
        return f"{among} the fittest on all training words"
    return "the fittest agent within the budget"


def _table(experiment: Experiment, table: GameTable, key: str) -> str:
    values = _game_values(table_game(experiment, table))
    if table.suite or table.seasons:
        values |= dict.fromkeys(("lists", *FILE_KEYS))
    values |= table.model_dump(include={"suite", "seasons", "share"}, exclude_defaults=True)
    values["boss"] = experiment.boss if table.boss is None else table.boss
    values["opener"] = table.opener and opening(table.opener, experiment.script)
    usual_share = experiment.human_share if key == "games" else 0
    human_share = usual_share if table.human_share is None else table.human_share
    values["human_share"] = human_share or None
    return _words(_OF_A_TABLE, values)
