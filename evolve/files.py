"""Reading text as people save it, writing atomically, and where our own files live."""

import codecs
import json
import os
import re
import uuid
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from evolve.errors import EvolveError

MAX_FILE_BYTES = 16_000_000
# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)

_FENCE = re.compile(r"(?m)^ *```\w* *$")  # Markdown's, around something copied from a page

PathLike = str | os.PathLike[str]


def read_text(path: Path) -> str:
    """Return a UTF-8, UTF-16 or UTF-32 file's text, with Unix line ends and no byte-order mark."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise EvolveError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_FILE_BYTES:
        raise EvolveError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise EvolveError(f"{path}, line {line}: not UTF-8 text; save it as UTF-8") from error
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")
    return _FENCE.sub("", text) if text.lstrip().startswith("```") else text


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if data.count(0) > len(data) // 20:  # a stray NUL is not UTF-16
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    return "utf-8"


def parse_json(text: str, path: Path) -> Any:
    """Return what the JSON text of a file holds."""

    def refuse_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise EvolveError(f"{path}: the key {key!r} appears twice")
            found[key] = value
        return found

    try:
        return json.loads(text, object_pairs_hook=refuse_repeats)
    except EvolveError:
        raise
    except (ValueError, RecursionError) as error:
        raise EvolveError(f"{path} is not valid JSON: {error}") from error


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` whole, so that a crash or a full disk leaves the old file as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def cache_folder() -> Path:
    """Return the folder of things that can be rebuilt. It may not be writable."""
    return Path(os.environ.get("EVOLVE_CACHE") or user_cache_path("wordle-evolve"))


def shipped_files(folder: str, suffix: str) -> dict[str, Path]:
    """Return the shipped `genomes` or `experiments` by name, from a wheel or a checkout."""
    package = Path(__file__).parent
    home = package / folder if (package / folder).is_dir() else package.parent / folder
    return {path.stem: path for path in sorted(home.glob(f"*{suffix}"))}


def is_bare_name(wanted: PathLike) -> bool:
    """Say whether something that does not exist looks like a mistyped name, not like a path."""
    path = Path(wanted)
    return not path.exists() and not path.suffix and len(path.parts) < 2
