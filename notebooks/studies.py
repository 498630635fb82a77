"""Running the studies behind the tables, from the experiments in this folder."""

import hashlib
import os
import re
import shutil
from functools import cache
from pathlib import Path

import evolve

_HERE = Path(__file__).resolve().parent
HOME = _HERE if (_HERE / "experiments").is_dir() else _HERE.parent  # a copy, or a checkout
RESULTS = HOME / "results"
WORK = HOME / "runs" / "figures"
SAVING = "EVOLVE_SAVE_PICTURES"  # which `execute.py --save` sets


def experiment(name: str) -> Path:
    """Return an experiment of this folder, which you may have edited, and not the packaged one."""
    for file in (HOME / "experiments").rglob(f"{name}.toml"):
        return file
    raise FileNotFoundError(f"{HOME / 'experiments'} has no {name}.toml")


def publish(picture: bytes, name: str) -> None:
    """Replace a picture that the docs show, but only while the notebooks are being saved."""
    if os.environ.get(SAVING):
        (RESULTS / name).write_bytes(picture)


def study(name: str) -> evolve.Study:
    """Run study-NAME.toml, or go on with it, unless that has been done as it stands."""
    return _finished(name, _folder(name))


def discard(name: str) -> None:
    """Free the disk of a study's runs."""
    _finished.cache_clear()
    shutil.rmtree(_folder(name), ignore_errors=True)


@cache
def _finished(name: str, folder: Path) -> evolve.Study:
    for code in _code():
        evolve.load_plugin(code)
    if folder.exists():
        done = evolve.resume(folder)
    else:
        done = evolve.study(experiment(f"study-{name}"), out=folder)
    if done.failures:
        raise RuntimeError(done.failures)
    return done


def _folder(name: str) -> Path:
    """Return where a study runs, which changes with it, its base experiments, and all code."""
    study_file = experiment(f"study-{name}")
    bases = re.findall(r"""base *= *["']([^"']+)""", study_file.read_text("utf-8"))
    files = [study_file, *(experiment(Path(base).stem) for base in [*bases, "classic"])]
    return WORK / f"{name}-{fingerprint(*files, *_code())}"


def _code() -> list[Path]:
    return sorted(HOME.glob("experiments/**/*.py"))


def fingerprint(*files: Path) -> str:
    """Return a hash of some files and of the package's code."""
    code = sorted(Path(evolve.__file__).parent.rglob("*.py"))
    contents = b"".join(path.read_bytes() for path in (*files, *code) if path.exists())
    return hashlib.sha256(contents).hexdigest()[:12]
