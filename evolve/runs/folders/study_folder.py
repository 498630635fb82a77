"""The study folder: each arm's inputs, and a run folder for each run that has finished."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from evolve.agents.usercode.functions import split
from evolve.agents.usercode.loaded import CODE_FOLDER
from evolve.agents.usercode.modules import local_files
from evolve.agents.usercode.record import RECORD_FILE
from evolve.documents import Document, read_json
from evolve.errors import EvolveError
from evolve.files import write_atomically
from evolve.runs.folders.run_folder import EXPERIMENT_FILE, NOTICES_FILE, Files, create, slug
from evolve.runs.settings.benchmark import shipped_result
from evolve.runs.settings.changes import map_files
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.sources import stored_experiment
from evolve.runs.settings.study_file import Metric, Pairing

PLAN_FILE = "study.json"
RECORDED_FILE = "recorded.csv"  # the benchmark's results, as they were when the study was made

Failure = str  # the reason why a run gave no files


class Plan(Document):
    """What a study is to run, and what it will be set against."""

    format: Literal[1] = 1
    name: str
    arms: list[str]
    seeds: list[int]
    metric: Metric
    target: float | None = None
    control: str | None = None
    at: list[int] | None = None
    problems: list[str] | None = None
    baseline_scores: list[dict[str, Any]] | None = None  # by any problem, name and seed
    recorded_arms: list[str] | None = None  # of the benchmark, which are not run again

    @property
    def all_arms(self) -> list[str]:
        """Those that are compared: its own, and then any that were recorded."""
        return [*self.arms, *(self.recorded_arms or ())]

    @property
    def pairings(self) -> list[Pairing]:
        """Each arm on each problem, problem by problem."""
        if not self.problems:
            return [Pairing(None, arm) for arm in self.arms]
        return [Pairing(problem, arm) for problem in self.problems for arm in self.arms]


class Slot(NamedTuple):
    """One run of a study, finished or not."""

    pairing: Pairing
    seed: int
    inputs: Path
    folder: Path
    functions: bytes = b""  # those that the program handed over, pickled for a worker

    @property
    def names(self) -> dict[str, Any]:
        """What tells the run from the others: its problem if it has one, its arm and its seed."""
        names = {"problem": self.pairing.problem, "arm": self.pairing.arm, "seed": self.seed}
        return {key: value for key, value in names.items() if value is not None}

    @property
    def error_file(self) -> Path:
        """Where the reason stands if the last try failed."""
        return self.folder.with_suffix(".error")

    def record(self, outcome: Files | Failure) -> None:
        """Keep the run's folder, which appears whole or not at all, or else why it failed."""
        if isinstance(outcome, Failure):
            write_atomically(self.error_file, outcome)
            return
        create(self.folder, outcome)
        self.error_file.unlink(missing_ok=True)

    def differences(self, began: Experiment) -> list[str]:
        """Return the settings and files in which a finished run is not what its arm describes."""
        planned = stored_experiment(self.inputs, {"seed": self.seed})
        keys = planned.with_files(lambda _, path: Path(path).name).differences(began)
        return keys + list(self._changed_files())

    def _changed_files(self) -> Iterator[str]:
        """An emptied copy is damage, and no change of the arm."""
        for name, content in self.input_files().items():
            copy = self.folder / name
            is_input = name not in (EXPERIMENT_FILE, NOTICES_FILE)
            if is_input and copy.is_file() and copy.read_bytes() not in (content, b""):
                yield name

    def input_files(self) -> Files:
        """Return what travels to a worker: the experiment and what it names, but no stray file."""
        experiment = stored_experiment(self.inputs)
        names = [EXPERIMENT_FILE, NOTICES_FILE, RECORD_FILE]
        map_files(experiment.model_dump(), lambda _, path: names.append(Path(path).name))
        for reference in experiment.references:
            module, _ = split(reference)
            for file in local_files(module, [self.inputs / CODE_FOLDER]):
                names.append(f"{CODE_FOLDER}/{file.name}")
        present = [name for name in names if (self.inputs / name).is_file()]
        return {name: (self.inputs / name).read_bytes() for name in present}


def run_title(names: Mapping[str, Any]) -> str:
    """Return words such as "primel, ga, seed 3" for the `names` of a slot."""
    parts = [names[key] for key in ("problem", "arm") if key in names]
    return ", ".join([*parts, f"seed {names['seed']}"])


def is_study(folder: Path) -> bool:
    """Say whether `folder` holds a study."""
    return (folder / PLAN_FILE).is_file()


def read_plan(folder: Path) -> Plan:
    """Return a study folder's plan."""
    if not is_study(folder):
        raise EvolveError(f"{folder} is not a study folder: it has no {PLAN_FILE}")
    return Plan.parse(read_json(folder / PLAN_FILE), folder / PLAN_FILE)


def study_files(plan: Plan, inputs: dict[Pairing, Files]) -> Files:
    """Return the files of a new study, the plan last."""
    files = {
        (_arm_folder(Path(), plan, pairing) / "inputs" / name).as_posix(): content
        for pairing, own in inputs.items()
        for name, content in own.items()
    }
    if plan.recorded_arms:
        files[RECORDED_FILE] = shipped_result("steps").read_bytes()
    return files | {PLAN_FILE: (plan.model_dump_json(indent=2, exclude_none=True) + "\n").encode()}


def slots(folder: Path, plan: Plan) -> Iterator[Slot]:
    """Yield every run, pairing by pairing."""
    for pairing in plan.pairings:
        home = _arm_folder(folder, plan, pairing)
        for seed in plan.seeds:
            yield Slot(pairing, seed, home / "inputs", home / f"seed-{seed}")


def _arm_folder(folder: Path, plan: Plan, pairing: Pairing) -> Path:
    if plan.problems and pairing.problem is not None:
        folder = folder / "problems" / _numbered(pairing.problem, plan.problems)
    return folder / "arms" / _numbered(pairing.arm, plan.arms)


def _numbered(name: str, names: list[str]) -> str:
    """The number keeps apart two names that have one slug."""
    return f"{names.index(name) + 1}-{slug(name)}"
