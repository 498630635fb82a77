"""A study's methods, as a paper would give them. What its arms share is said once."""

from collections.abc import Iterator
from importlib.metadata import version

from evolve.analysis.frames.across_problems import ABOUT_TARGETS
from evolve.analysis.frames.study_frames import Study
from evolve.analysis.reports.run_methods import listed, software, topics_of
from evolve.analysis.statistics import MOST_COUNTED, RESAMPLES
from evolve.analysis.study_overview import METRICS, holm_scope
from evolve.runs.folders.study_folder import Plan
from evolve.runs.settings.study_file import Pairing
from evolve.search.algorithms.base import counted

Sentences = tuple[str, ...]


def study_methods(study: Study) -> list[str]:
    """Return the paragraphs: the design, what the runs did, and the statistics."""
    return [
        " ".join(_design(study)),
        *_runs(study),
        " ".join([*_statistics(study), *_software(study)]),
    ]


def _design(study: Study) -> Iterator[str]:
    plan = study.plan
    design = f"The study had {counted(len(plan.arms), 'arm')} ({_names(plan.arms)})"
    if plan.problems:
        design += f" on {counted(len(plan.problems), 'problem')} ({_names(plan.problems)})"
    yield f"{design}, each run once with {_seeds(plan.seeds)}."
    if plan.recorded_arms:
        yield (
            f"The results of {_names(plan.recorded_arms)}, on the same problems, seeds and budget, "
            "were those of wordle-evolve's reference study, which its manual describes."
        )
    if baselines := list(study.baselines["arm"].unique()):
        yield f"No test or rank included a fixed baseline: {_names(baselines)}."
    if not study.finished:
        planned = len(plan.pairings) * len(plan.seeds)
        yield f"Only {len(study.runs):,} of those {planned:,} runs have a result."


def _seeds(seeds: list[int]) -> str:
    if len(seeds) == 1:
        return f"the seed {seeds[0]}"
    if len(seeds) > 2 and seeds == list(range(seeds[0], seeds[0] + len(seeds))):
        return f"each of the seeds {seeds[0]} to {seeds[-1]}"
    return f"each of the seeds {listed(list(map(str, seeds)))}"


def _runs(study: Study) -> list[str]:
    """Return the topics in order. Each version of one that differs has a paragraph of its own."""
    topics = {}
    for problem in study.by_problem:
        for arm, runs in problem.runs.items():
            topics[Pairing(problem.name, arm)] = topics_of(next(iter(runs.values())))
    paragraphs = []
    shared: list[str] = []
    for of_each_pairing in zip(*topics.values(), strict=True):
        variants: dict[Sentences, list[Pairing]] = {}
        for pairing, sentences in zip(topics, of_each_pairing, strict=True):
            variants.setdefault(tuple(sentences), []).append(pairing)
        if len(variants) == 1:
            shared += of_each_pairing[0]
            continue
        paragraphs += _in_every_run(shared)
        paragraphs += _variants(variants, study.plan)
        shared = []
    return paragraphs + _in_every_run(shared)


def _in_every_run(sentences: list[str]) -> list[str]:
    return [f"In every run: {' '.join(sentences)}"] if sentences else []


def _variants(variants: dict[Sentences, list[Pairing]], plan: Plan) -> Iterator[str]:
    """Give the first in full, and of one that is much like it only what differs."""
    first, first_pairings = next(iter(variants.items()))
    for sentences, pairings in variants.items():
        changed = [ours for ours, theirs in zip(sentences, first, strict=False) if ours != theirs]
        if not sentences:  # such as no holdout
            continue
        is_similar = len(sentences) == len(first) and 0 < len(changed) < len(first) / 2
        if is_similar:
            yield (
                f"For {_who(pairings, plan)}, as for {_who(first_pairings, plan)}, except: "
                f"{' '.join(changed)}"
            )
        else:
            yield f"For {_who(pairings, plan)}: {' '.join(sentences)}"


def _who(pairings: list[Pairing], plan: Plan) -> str:
    """Name some pairings as briefly as is true."""
    arms = list(dict.fromkeys(pairing.arm for pairing in pairings))
    problems = list(
        dict.fromkeys(pairing.problem for pairing in pairings if pairing.problem is not None)
    )
    if len(pairings) < len(arms) * len(problems):
        return listed([_who([pairing], plan) for pairing in pairings])
    of_arms = f"{'arms' if len(arms) > 1 else 'arm'} {_names(arms)}"
    of_problems = f"{'problems' if len(problems) > 1 else 'problem'} {_names(problems)}"
    if len(problems) == len(plan.problems or ()):
        return of_arms
    if len(arms) == len(plan.arms):
        return of_problems
    return f"{of_arms} on {of_problems}"


def _names(names: list[str]) -> str:
    return listed([f"'{name}'" for name in names])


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


def _tests(plan: Plan) -> Iterator[str]:
    pairs = "Every two arms were compared"
    if plan.control is not None:
        pairs = f"Each other arm was compared with the control, {_names([plan.control])},"
    yield (
        f"{pairs} by a two-sided Mann-Whitney test, exact even with ties for up to {MOST_COUNTED} "
        "runs in the two and otherwise by the normal approximation, with Vargha and Delaney's "
        "effect size."
    )
    if plan.at:
        budgets = listed([f"{budget:,}" for budget in plan.at])
        yield f"So was the best fitness of the first {budgets} evaluations."
    yield f"Holm's method corrected the p-values over those pairs{holm_scope(plan)}."


def _software(study: Study) -> Iterator[str]:
    """A study that was resumed after an upgrade has runs of several versions."""
    used = dict.fromkeys(software(run.versions) for run in study.runs.values())
    if used:
        yield f"The runs used {'; or '.join(used)}."
    yield f"The statistics used scipy {version('scipy')}."
