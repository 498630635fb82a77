"""A genome as a solver, and which of the loaded functions it plays with."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import chain, product

from evolve.agents.usercode.code import Code
from evolve.agents.usercode.functions import IN_MEMORY
from evolve.agents.usercode.loaded import loaded_function
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy
from evolve.games.game import LISTS, Game
from evolve.games.loading import named_game
from evolve.notices import notify
from evolve.runs.solvers.genome import Genome, StoredScore
from evolve.runs.solvers.scores import play
from evolve.runs.solvers.solver import Solver
from evolve.runs.solvers.stored_runs import stored_facts, stored_game


def genome_solver(genome: Genome, name: str, code: Code) -> Solver:
    """Return a genome as a solver that plays with `code`."""
    representation = lru_cache(maxsize=2)(partial(genome.representation, code))

    def make_policy(lexicon: Lexicon) -> Policy:
        reader = representation(lexicon.game)
        return reader.policy(lexicon, [reader.read(genome.genes)])

    def term_names(game: Game, turn: int) -> dict[str, str]:
        return representation(game).term_names(turn)

    return Solver(
        name,
        make_policy,
        genome.opener,
        genome,
        term_names,
        genome.look_ahead or 1,
        genome.loss_penalty,
    )


def solver_with_loaded_code(genome: Genome, name: str, game: Game | None) -> Solver:
    """Return a genome as a solver that plays with its own code, or else with what is loaded."""
    if not genome.playing_references:
        return genome_solver(genome, name, Code())
    return genome_solver(genome, name, genome.user_code() or _loaded_code(genome, game))


def _loaded_code(genome: Genome, game: Game | None) -> Code:
    """Return the functions that the user has loaded, and say so if they seem to have changed."""
    references = genome.playing_references
    code = Code({each: loaded_function(each, genome.code.get(each)) for each in references})
    files = {each: version for each, version in genome.code.items() if version != IN_MEMORY}
    is_same = all(code[each].version == files.get(each, code[each].version) for each in code)
    if is_same and (stored := next(_stored_scores(genome, game), None)):
        is_same = _repeats(genome, code, *stored)
    if not is_same:
        notify(
            f"The code loaded as {', '.join(map(repr, references))} differs from the code that "
            "this genome evolved with, or reads other values, so it may play differently. A run "
            "folder keeps a copy of your files, for --plugin."
        )
    return code


def _stored_scores(genome: Genome, game: Game | None) -> Iterator[tuple[Game, StoredScore]]:
    """Yield the genome's score with the game that it is of, wherever that game can be found."""
    if genome.score is None:
        return
    games = [game] if game else []
    if folder := genome.run_folder():
        games.append(stored_game(folder, stored_facts(folder)))
    built_in = (named_game(lists, hard=hard) for lists, hard in product(LISTS, (False, True)))
    for each in chain(games, built_in):
        if genome.score.is_of(each):
            yield each, genome.score


def _repeats(genome: Genome, code: Code, game: Game, score: StoredScore) -> bool:
    solver = genome_solver(genome, "genome", code.as_it_was())
    boss = None if score.boss is None else float(score.boss)
    return play(solver, game, boss=boss).total == score.total
