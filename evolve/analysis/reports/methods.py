"""The methods of a run or a study, a paragraph for each topic."""

from collections.abc import Iterator
from importlib.metadata import version

from evolve.analysis.frames.across_problems import ABOUT_TARGETS
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.frames.study_frames import Study
from evolve.analysis.run_settings import PHRASES, sentences, some_genes
from evolve.analysis.statistics import MOST_COUNTED, RESAMPLES
from evolve.analysis.study_overview import METRICS, holm_scope, quoted
from evolve.phrasing import counted, listed
from evolve.runs.folders.study_folder import Plan
from evolve.runs.settings.study_file import Pairing

_STEPS = "Steps"
_TOPICS = [*PHRASES, _STEPS, "Software"]


def run_methods(run: Run) -> list[str]:
    """Return its settings, the steps of a generation, its software and its seed."""
    topics = _topics(run) | {"Seed": str(run.experiment.seed)}
    if run.idle_genes:
        topics["Not shown"] = f"{some_genes(run.idle_genes)}, which could do nothing in its games"
    return sentences(topics, *topics)


def study_methods(study: Study) -> list[str]:
    """Return the design, what the runs did, and the statistics."""
    return [" ".join(_design(study)), *_runs(study), " ".join(_statistics(study))]


def _topics(run: Run) -> dict[str, str]:
    software = listed(f"{name} {number}" for name, number in run.versions.items())
    steps = {_STEPS: " ".join(run.steps).removesuffix(".")} if run.steps else {}
    return run.described | steps | {"Software": software}


def _design(study: Study) -> Iterator[str]:
    plan = study.plan
    design = f"The study had {counted(len(plan.arms), 'arm')} ({quoted(plan.arms)})"
    if plan.problems:
        design += f" on {counted(len(plan.problems), 'problem')} ({quoted(plan.problems)})"
    yield f"{design}, each run once with {_seeds(plan.seeds)}."
    if plan.recorded_arms:
        yield (
            f"The results of {quoted(plan.recorded_arms)}, on the same problems, seeds and budget, "
            "were those of wordle-evolve's reference study, which its manual describes."
        )
    if baselines := list(study.baselines["arm"].unique()):
        yield f"No test or rank included a fixed baseline: {quoted(baselines)}."
    if not study.finished:
        planned = len(plan.pairings) * len(plan.seeds)
        yield f"Only {len(study.runs):,} of those {planned:,} runs have a result."


def _seeds(seeds: list[int]) -> str:
    if len(seeds) == 1:
        return f"the seed {seeds[0]}"
    if len(seeds) > 2 and seeds == list(range(seeds[0], seeds[0] + len(seeds))):
        return f"each of the seeds {seeds[0]} to {seeds[-1]}"
    return f"each of the seeds {listed(seeds)}"


def _runs(study: Study) -> Iterator[str]:
    """What all runs share is said once. After an upgrade, even one arm's runs may differ."""
    told = [
        (Pairing(problem.name, arm), _topics(run))
        for problem in study.by_problem
        for arm, runs in problem.runs.items()
        for run in runs.values()
    ]
    for topic in _TOPICS:
        whose: dict[str | None, dict[Pairing, None]] = {}  # by what is said, each pairing once
        for pairing, topics in told:
            whose.setdefault(topics.get(topic), {})[pairing] = None
        for words, pairings in whose.items():
            label = f"{topic} for {_who(list(pairings), study.plan)}" if len(whose) > 1 else topic
            if words:
                yield from sentences({label: words}, label)


def _who(pairings: list[Pairing], plan: Plan) -> str:
    """Name some pairings as briefly as is true."""
    arms = list(dict.fromkeys(pairing.arm for pairing in pairings))
    problems = list(
        dict.fromkeys(pairing.problem for pairing in pairings if pairing.problem is not None)
    )
    if len(pairings) < len(arms) * len(problems):
        return listed([_who([pairing], plan) for pairing in pairings])
    of_arms = f"{'arms' if len(arms) > 1 else 'arm'} {quoted(arms)}"
    of_problems = f"{'problems' if len(problems) > 1 else 'problem'} {quoted(problems)}"
    if len(problems) == len(plan.problems or ()):
        return of_arms
    if len(arms) == len(plan.arms):
        return of_problems
    return f"{of_arms} on {of_problems}"


def _statistics(study: Study) -> Iterator[str]:
    plan = study.plan
    label = METRICS[plan.metric].label
    yield f"A run's result was its {label[0].lower()}{label[1:]}."
    if len(plan.seeds) > 1:
        yield (
            "An arm was summarised by its median over the seeds, with a 95% percentile bootstrap "
            f"interval from {RESAMPLES:,} resamples."
        )
    if study.tests["p"].notna().any():
        yield from _tests(plan)
    if "why_no_test" in study.tests:
        yield "A pair was not tested if its figures were of different things, or partly luck."
    if plan.problems:
        yield "On each problem the arms were ranked by their medians, and the ranks were averaged."
        yield study.friedman
    if plan.problems and len(study.anytime):
        yield f"The anytime curve is the share of (problem, seed, target) reached. {ABOUT_TARGETS}"
    yield f"The statistics used scipy {version('scipy')}."


def _tests(plan: Plan) -> Iterator[str]:
    pairs = "Every two arms were compared"
    if plan.control is not None:
        pairs = f"Each other arm was compared with the control, {quoted([plan.control])},"
    yield (
        f"{pairs} by a two-sided Mann-Whitney test, exact even with ties for up to {MOST_COUNTED} "
        "runs in the two and otherwise by the normal approximation, with Vargha and Delaney's "
        "effect size."
    )
    if plan.at:
        budgets = listed([f"{budget:,}" for budget in plan.at])
        yield f"So was the best fitness of the first {budgets} evaluations."
    yield f"Holm's method corrected the p-values over those pairs{holm_scope(plan)}."
