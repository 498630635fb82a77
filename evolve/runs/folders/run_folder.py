"""The run folder: its files, its lock, its notices, and the inputs that it keeps copies of."""

import json
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from evolve.agents.usercode.record import record_code
from evolve.documents import read_json
from evolve.errors import DamageError, EvolveError
from evolve.files import check_locks, sync_folder, write_atomically
from evolve.notices import collecting_notices, notify
from evolve.runs.building.assembly import Assembly
from evolve.runs.building.curriculum import table_game
from evolve.runs.building.starts import start_genome
from evolve.runs.solvers.game_settings import EXPERIMENT_FILE as EXPERIMENT_FILE
from evolve.runs.storage.migrations import stored_notices
from evolve.runs.storage.opening import has_store, reading

_LOCK_FILE = ".lock"
_DRAFT = ".draft-"
# What we, systems and editors leave in a folder unasked. No file that we write has such a name.
_LITTER = (
    *(_LOCK_FILE, f"{_DRAFT}*"),
    *(".ds_store", "._*", ".localized", "icon\r", ".spotlight-v100", ".fseventsd", ".trash*"),
    *("thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "system volume information"),
    *(".directory", "lost+found", ".nfs*", ".gitkeep", ".ipynb_checkpoints", "__pycache__"),
    *("*~", ".*.sw?", "#*#", ".#*", "~$*", ".~lock.*"),
)

Files = dict[str, bytes]  # by path within a folder
NOTICES_FILE = "notices.json"


def slug(name: str) -> str:
    """Return a user's name for something in a form that is safe in a path."""
    return "".join(character if character.isalnum() else "-" for character in name)[:60]


def create_numbered(parent: Path, name: str, files: Files) -> Path:
    """Create a folder named after `name` that did not exist before."""
    for attempt in count(1):
        folder = parent / (slug(name) if attempt == 1 else f"{slug(name)}-{attempt}")
        if not folder.exists():
            with suppress(_TakenError):  # by another process, this very moment
                return create(folder, files)
    raise AssertionError


def create(folder: Path, files: Files) -> Path:
    """Make a new folder appear whole or not at all, or fill an empty one, the last file last."""
    _refuse_if_used(folder)
    home = folder if folder.is_dir() else folder.parent
    draft = home / f"{_DRAFT}{uuid.uuid4().hex}"
    try:
        write_files(draft, files)
        check_locks(draft, named=folder)
        if home is folder:  # it may be a mount or the working folder, which cannot be replaced
            with locked(folder):
                _refuse_if_used(folder)
                for name in dict.fromkeys(name.partition("/")[0] for name in files):
                    (draft / name).rename(folder / name)
        else:
            try:
                draft.rename(folder)
            except OSError:
                _refuse_if_used(folder)
                raise
        sync_folder(home)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder


class _TakenError(EvolveError):
    pass


def _refuse_if_used(folder: Path) -> None:
    if folder.is_file() or not all(map(_is_litter, folder.glob("*"))):
        raise _TakenError(
            f"{folder} already exists and is never overwritten; "
            "resume it if it is a run, or choose another folder"
        )


def _is_litter(path: Path) -> bool:
    return any(fnmatchcase(path.name.lower(), pattern) for pattern in _LITTER)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Be the folder's only writer. The lock ends with its process."""
    check_locks(folder)
    lock = FileLock(folder / _LOCK_FILE)
    try:
        lock.acquire(timeout=0.3)  # long enough to outwait `is_locked`
    except Timeout:
        raise EvolveError(
            f"another process is writing {folder}; "
            f"if none is, on any machine, delete {lock.lock_file}"
        ) from None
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


def input_files(assembly: Assembly, notices: Iterable[str]) -> Files:
    """Return all that a run needs anywhere: the user's code, lists, and last the experiment."""
    experiment = assembly.experiment
    files = record_code(assembly.code) | notices_file(notices)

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

    with collecting_notices():  # these files have been read once already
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


def notices_file(notices: Iterable[str]) -> dict[str, bytes]:
    """Return the file for a new folder, if there is any notice."""
    distinct = list(dict.fromkeys(notices))
    text = json.dumps({"notices": distinct}, indent=2) + "\n"
    return {NOTICES_FILE: text.encode()} if distinct else {}


def keep_notices(folder: Path, notices: list[str]) -> None:
    """Add to a folder's notices."""
    if notices:
        (content,) = notices_file([*_stored(folder), *notices]).values()
        write_atomically(folder / NOTICES_FILE, content)


@contextmanager
def keeping_notices(folder: Path) -> Iterator[None]:
    """Keep the notices of the work within, and show them when it ends."""
    try:
        with collecting_notices() as notices:
            yield
    finally:
        for notice in notices:
            notify(notice)
    keep_notices(folder, notices)


def notices_of(*folders: Path) -> list[str]:
    """Return what has been said of some runs or arms, each notice once."""
    notices = []
    for folder in folders:
        notices += _stored(folder)
        if has_store(folder):
            with suppress(DamageError), reading(folder) as store:  # whoever needs it says so
                notices += store.facts().get("notices", [])
    return list(dict.fromkeys(notices))


def _stored(folder: Path) -> list[str]:
    file = folder / NOTICES_FILE
    if not file.is_file() or not file.stat().st_size:
        return []
    return stored_notices(list(map(str, read_json(file).get("notices", []))))
