"""Running the studies behind the tables, from the experiments in this folder."""

import hashlib
import re
import shutil
from functools import cache
from pathlib import Path

import evolve

_HERE = Path(__file__).resolve().parent
HOME = _HERE if (_HERE / "experiments").is_dir() else _HERE.parent  # a copy, or a checkout
RESULTS = HOME / "results"
WORK = HOME / "runs" / "figures"


def experiment(name: str) -> Path:
    """Return an experiment of this folder, which you may have edited, and not the packaged one."""
    return HOME / "experiments" / f"{name}.toml"


def study(name: str) -> evolve.Study:
    """Run experiments/study-NAME.toml, or go on with it, unless that has been done as it stands."""
    return _finished(name, WORK / f"{name}-{_fingerprint(name)}")


def discard(name: str) -> None:
    """Free the disk of a study's runs."""
    _finished.cache_clear()
    shutil.rmtree(WORK / f"{name}-{_fingerprint(name)}", ignore_errors=True)


@cache
def _finished(name: str, folder: Path) -> evolve.Study:
    for code in sorted(HOME.glob("experiments/*.py")):
        evolve.load_plugin(code)
    if folder.exists():
        done = evolve.resume(folder)
    else:
        done = evolve.study(experiment(f"study-{name}"), out=folder)
    if done.failures:
        raise RuntimeError(done.failures)
    return done


def _fingerprint(name: str) -> str:
    """A hash of the study, its base experiments, and all code."""
    study_file = experiment(f"study-{name}")
    bases = re.findall(r"""base *= *["']([^"'.]+)""", study_file.read_text("utf-8"))
    files = [
        study_file,
        *map(experiment, [*bases, "classic"]),
        *sorted(HOME.glob("experiments/*.py")),
    ]
    files += sorted(Path(evolve.__file__).parent.rglob("*.py"))
    contents = b"".join(path.read_bytes() for path in files if path.exists())
    return hashlib.sha256(contents).hexdigest()[:12]
