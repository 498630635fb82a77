"""The run folder: its files, its lock, and the inputs that it keeps copies of."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from evolve.errors import EvolveError
from evolve.files import write_atomically
from evolve.runs.curriculum import table_game
from evolve.runs.problem import Problem
from evolve.runs.starts import start_genome
from evolve.solvers.game_settings import EXPERIMENT_FILE as EXPERIMENT_FILE

STORE_FILE = "run.sqlite"
_LOCK_FILE = ".lock"

Files = dict[str, bytes]  # by path within a folder


def slug(name: str) -> str:
    """Return a user's name for something in a form that is safe in a path."""
    return "".join(character if character.isalnum() else "-" for character in name)[:60]


def new_folder(parent: Path, name: str) -> Path:
    """Make a folder named after `name` that did not exist before."""
    stem = slug(name)
    for attempt in count(1):
        folder = parent / (stem if attempt == 1 else f"{stem}-{attempt}")
        parent.mkdir(parents=True, exist_ok=True)
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the folder's only writer. The lock ends with its process, however that ends."""
    lock = FileLock(folder / _LOCK_FILE)
    try:
        lock.acquire(timeout=0.3)  # long enough to outwait `is_locked`
    except Timeout:
        raise EvolveError(f"another process is writing {folder}") from None
    try:
        yield
    finally:
        lock.release()


def is_locked(folder: Path) -> bool:
    """Say whether some process is writing the folder now."""
    try:
        with FileLock(folder / _LOCK_FILE, blocking=False):
            return False
    except Timeout:
        return True
    except OSError:
        return False


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Lock a new or empty folder, and refuse any other."""

    def refuse_if_used() -> None:
        if folder.is_file() or any(path.name != _LOCK_FILE for path in folder.glob("*")):
            raise EvolveError(
                f"{folder} already exists and is never overwritten; "
                "resume it, or choose another folder"
            )

    refuse_if_used()
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        refuse_if_used()
        yield


def input_files(problem: Problem) -> Files:
    """Return all that a run needs anywhere: the user's code, lists, and last the experiment."""
    experiment, files = problem.experiment, problem.code.files()

    def copy(name: str, source: object) -> str:
        match name.split("-"):
            case ["start", _]:
                text = start_genome(source).to_json()
            case [key, number, role]:
                table = getattr(experiment, key)[int(number) - 1]
                text = table_game(experiment, table).copy_of(role)
            case _:
                text = experiment.copy_of(name)
        files[f"{name}.json"] = text.encode()
        return f"{name}.json"

    portable = experiment.with_files(copy)
    return files | {EXPERIMENT_FILE: portable.to_toml().encode()}


def read_files(folder: Path) -> Files:
    """Return everything in a folder."""
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write_files(folder: Path, files: Files) -> None:
    """Write files in order, each atomically."""
    for name, content in files.items():
        if not (folder / name).resolve().is_relative_to(folder.resolve()):
            raise EvolveError(f"{name!r} lies outside {folder}")
        write_atomically(folder / name, content)
