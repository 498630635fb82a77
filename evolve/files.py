"""Reading text as people save it, writing atomically, and where our own files live."""

import errno
import gzip
import hashlib
import json
import os
import re
import sys
import time
import unicodedata
import uuid
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from evolve.errors import EvolveError

MAX_FILE_BYTES = 16_000_000
_CHECKSUM_BYTES = 32
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP)
_SECONDS_BETWEEN_TRIES = (0.01, 0.05, 0.2, 0.5, 1)
_PASTED = re.compile(r"[\u00a0\u2000-\u200b\u202f\u2018\u2019\u201c\u201d\u2212]")
_FENCE = re.compile(r"(?m)^ *```\w* *$")  # Markdown's, around something copied from a page

PathLike = str | os.PathLike[str]
Source = PathLike | Iterable[Any]  # a file, or what it would hold


def read_text(path: Path) -> str:
    """Return a UTF-8, UTF-16 or UTF-32 file's text, with Unix line ends and no byte-order mark."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise EvolveError(f"cannot unpack {path}: {error}") from error
    except OSError as error:
        raise EvolveError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_FILE_BYTES:
        raise EvolveError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise EvolveError(f"{path}, line {line}: not UTF-8 text; save it as UTF-8") from error
    return _tidied(text)


def _tidied(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\ufeff", "")  # the marks of several files that were joined
    text = text.rstrip("\x1a")  # with which Windows's `copy` ends a file
    if text.lstrip().startswith("```"):
        text = _FENCE.sub("", text)
    return text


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
    except EvolveError:  # a ValueError too, but already worded
        raise
    except (ValueError, RecursionError) as error:
        raise EvolveError(f"{path} is not valid JSON: {error}{pasted_marks(text)}") from error


def pasted_marks(text: str) -> str:
    """Return a clause about the first curly quote or odd space in a file that does not parse.

    Web pages and word processors put these in, and they look like the plain ones.
    """
    found = _PASTED.search(text)
    if not found:
        return ""
    line = text.count("\n", 0, found.start()) + 1
    name = unicodedata.name(found[0]).lower()
    return f"; line {line} has a {name}, so type it again"


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` whole, or leave it as it was: after a crash, a full disk or a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        _replace(path, draft)
        sync_folder(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def _replace(path: Path, draft: Path) -> None:
    """Windows refuses while a reader, such as the lab or a virus scanner, has the file open."""
    for seconds in _SECONDS_BETWEEN_TRIES:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(seconds)
    draft.replace(path)


def check_locks(folder: Path, named: Path | None = None) -> None:
    """Refuse a run's or a study's folder on a disk without locks, which SQLite takes for busy.

    They are tried on a file of settings, since closing a store would drop SQLite's locks on it.
    """
    if sys.platform == "win32":
        return
    import fcntl

    settings = [*folder.glob("*.toml"), *folder.glob("*.json")]
    if not settings:
        return
    try:
        with settings[0].open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)  # the kind that filelock takes
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB)  # and SQLite's
    except OSError as error:
        if error.errno in _NO_LOCKS:
            raise EvolveError(
                f"{named or folder} is on a disk without file locks ({error.strerror}), which "
                "the store of a run needs; use a folder on another disk, such as a local one"
            ) from error


def sync_folder(folder: Path) -> None:
    """Have the disk keep a folder's names, on the systems that can be asked to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def read_checked(path: Path) -> bytes | None:
    """Return what `write_checked` wrote, or None if it is gone or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum = stored[:_CHECKSUM_BYTES]
    data = stored[_CHECKSUM_BYTES:]
    return data if hashlib.sha256(data).digest() == checksum else None


def write_checked(path: Path, data: bytes) -> None:
    """Keep something that can be rebuilt. A read-only or full disk only costs the next start."""
    with suppress(OSError):
        write_atomically(path, hashlib.sha256(data).digest() + data)


def cache_folder() -> Path:
    """Return the folder of things that can be rebuilt. It may not be writable."""
    return Path(os.environ.get("EVOLVE_CACHE") or user_cache_path("wordle-evolve"))


def shipped_files(folder: str, suffix: str) -> dict[str, Path]:
    """Return the shipped `genomes` or `experiments` by name, with those in folders within."""
    return {path.stem: path for path in sorted(shipped_folder(folder).rglob(f"*{suffix}"))}


def shipped_folder(folder: str) -> Path:
    """Return one of the folders that ship with the package, in a wheel or a checkout."""
    package = Path(__file__).parent
    in_a_wheel = package / folder
    return in_a_wheel if in_a_wheel.is_dir() else package.parent / folder


def is_bare_name(wanted: PathLike) -> bool:
    """Say whether something that does not exist looks like a mistyped name, not like a path."""
    path = Path(wanted)
    return not path.exists() and not path.suffix and len(path.parts) < 2
