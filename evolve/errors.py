"""The one exception for a user's mistake, and helpers that word it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib.util import find_spec


class EvolveError(ValueError):
    """Bad input or an unusable file. The message names the cause and is safe to show as is.

    Example:
        >>> try:
        ...     evolve.load_game("nty")
        ... except evolve.EvolveError as error:
        ...     print(error)
        unknown lists 'nty'; did you mean 'nyt'?
    """


class StorageError(EvolveError):
    """The disk failed some work, which can be resumed."""


class DamageError(EvolveError):
    """Something stored is no longer what was written. The `advice` follows the `cause`."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(f"{cause}. {advice}" if advice else cause)
        self.cause = cause


def check_format(version: object, source: object, newest: int = 1) -> None:
    """Refuse a format from a later release."""
    if isinstance(version, int) and version > newest:
        raise EvolveError(
            f"{source} has format {version}, newer than format {newest} that this version reads; "
            "upgrade wordle-evolve"
        )


@contextmanager
def located(place: object) -> Iterator[None]:
    """Begin the message of any EvolveError within with the `place` that it concerns."""
    try:
        yield
    except EvolveError as error:
        raise type(error)(f"{place}: {error}") from error


def unknown(kind: str, name: str, known: Iterable[str], otherwise: str | None = None) -> str:
    """Say that `name` is not a known `kind`, with the nearest name, or else all or `otherwise`."""
    choices = list(known)
    nearest = get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    otherwise = otherwise or f"choose from {', '.join(choices)}"
    advice = f"did you mean {nearest[0]!r}?" if nearest else otherwise
    return f"unknown {kind} {name!r}; {advice}"


def require_extra(extra: str, *modules: str) -> None:
    """Refuse, saying what to install, unless an extra's modules are present."""
    for module in modules:
        if find_spec(module) is None:
            raise EvolveError(
                f"{module} is not installed; in the checkout, run: pip install '.[{extra}]' "
                "(for a wheel, put its file name in place of the dot)"
            )
