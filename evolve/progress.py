"""Telling how far some work has come, and showing that in a notebook."""

import html
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

_REDRAW_SECONDS = 0.2
_FIRST_NOTICE_SECONDS = 3
_LONGEST_SILENCE_SECONDS = 12

logger = logging.getLogger(__name__)


class Progress(NamedTuple):
    """How far some work has come."""

    done: int
    total: int
    note: str = ""


Watcher = Callable[[Progress], bool | None]  # returning True stops the work there


@contextmanager
def still_working(describe: Callable[[], str]) -> Iterator[None]:
    """Give a notice now and then, if the work within takes more than a few seconds."""
    started = time.monotonic()
    done = threading.Event()

    def remind() -> None:
        pause = _FIRST_NOTICE_SECONDS
        while not done.wait(pause):
            logger.warning("After %.0f s, %s.", time.monotonic() - started, describe())
            pause = min(2 * pause, _LONGEST_SILENCE_SECONDS)

    threading.Thread(target=remind, daemon=True).start()
    try:
        yield
    finally:
        done.set()


@contextmanager
def notebook_progress(label: str) -> Iterator[Watcher | None]:
    """Show a bar in the running cell, if there is one. It needs no widgets."""
    if not _in_a_notebook():
        yield None
        return
    display = sys.modules["IPython.display"].display
    handle = display(_bar(label, Progress(0, 0, "starting")), raw=True, display_id=True)
    drawn_at = 0.0
    latest = Progress(0, 0)

    def watch(now: Progress) -> None:
        nonlocal drawn_at, latest
        latest = now
        if time.monotonic() - drawn_at > _REDRAW_SECONDS:
            handle.update(_bar(label, now), raw=True)
            drawn_at = time.monotonic()

    try:
        yield watch
    finally:
        if latest.total:
            handle.update(_bar(label, latest), raw=True)
        else:  # refused before any work: leave no empty bar behind
            handle.update({"text/plain": ""}, raw=True)


def _in_a_notebook() -> bool:
    """A notebook has imported IPython already, and unlike a terminal its shell has a kernel."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _bar(label: str, now: Progress) -> dict[str, str]:
    """Return a bar as a notebook takes it: by media type."""
    text = f"{now.done:,}/{now.total:,} {now.note}" if now.total else now.note
    amount = f' value="{now.done}" max="{now.total}"' if now.total else ""
    return {
        "text/plain": f"{label} {text}",
        "text/html": f"{label} <progress{amount}></progress> {html.escape(text)}",
    }
