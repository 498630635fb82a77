"""Notices: what a user should know of their input, though it is no error."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

logger = logging.getLogger(__name__)

_collected: ContextVar[list[str] | None] = ContextVar("collected notices", default=None)


def notify(text: str, *values: object) -> None:
    """Show a notice, unless a caller is collecting them. Any `values` fill its `%s` and `%d`."""
    if values:
        text %= values
    collected = _collected.get()
    if collected is None:
        logger.warning("%s", text)
    elif text not in collected:
        collected.append(text)


@contextmanager
def collecting_notices() -> Iterator[list[str]]:
    """Gather the notices of the work within, each once, for the caller to keep and show."""
    collected: list[str] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)
