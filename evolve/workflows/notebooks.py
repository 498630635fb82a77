"""The notebooks, for a user who has only the installed package."""

from pathlib import Path

from evolve.files import shipped_folder
from evolve.runs.folders.run_folder import create

_SUFFIXES = {
    "notebooks": (".ipynb", ".py"),
    "results": (".csv", ".gz"),
    "experiments": (".toml", ".py"),
}


def copy_notebooks(folder: Path) -> Path:
    """Make a new folder in which they work, and use its own experiments."""
    files = {}
    for source, suffixes in _SUFFIXES.items():
        home = shipped_folder(source)
        place = Path() if source == "notebooks" else Path(source)
        for path in home.rglob("*"):
            if path.suffix in suffixes:
                files[(place / path.relative_to(home)).as_posix()] = path.read_bytes()
    return create(folder, files)
