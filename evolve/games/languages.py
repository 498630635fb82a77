"""The languages that wordfreq has. Asking it takes half a second, so answers are kept on disk."""

import hashlib
from collections.abc import Callable
from functools import cache

from evolve.errors import EvolveError
from evolve.files import cache_folder, read_checked, write_checked

# Languages that wordfreq has under another code: Norwegian Bokmål, and Serbo-Croatian.
_FILED_UNDER = {"no": "nb", "bs": "sh", "hr": "sh", "sr": "sh"}


@cache
def wordfreq_code(language: str) -> str | None:
    """Return wordfreq's code for a language, such as "pt" for "pt-BR", or None if it lacks it."""
    if language == "en":
        return language
    return kept_on_disk("language-codes", language, lambda: _look_up(language)).decode() or None


def _look_up(language: str) -> bytes:
    import langcodes
    import wordfreq

    available = wordfreq.available_languages()
    if not langcodes.tag_is_valid(language):
        known = ", ".join(sorted(available))
        raise EvolveError(f"{language[:40]!r} is not a language's code; wordfreq has {known}")
    code = langcodes.Language.get(language).language or ""
    code = _FILED_UNDER.get(code, code)
    return code.encode() if code in available else b""


def kept_on_disk(folder: str, key: str, compute: Callable[[], bytes]) -> bytes:
    """Return what `compute` finds out from this version of wordfreq."""
    from importlib.metadata import version

    name = hashlib.sha256(f"{version('wordfreq')} {key}".encode()).hexdigest()
    path = cache_folder() / folder / name
    data = read_checked(path)
    if data is None:
        data = compute()
        write_checked(path, data)
    return data
