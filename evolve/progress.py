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
_FIRST_NOTICE_SECONDS, _LONGEST_SILENCE_SECONDS = 3, 12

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
    started, done = time.monotonic(), threading.Event()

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
    ipython = sys.modules.get("IPython")
    if not hasattr(ipython and ipython.get_ipython(), "kernel"):
        yield None
        return
    display = sys.modules["IPython.display"].display
    handle = display(_bar(label, Progress(0, 0, "starting")), raw=True, display_id=True)
    drawn, latest = 0.0, Progress(0, 0)

    def watch(now: Progress) -> None:
        nonlocal drawn, latest
        latest = now
        if time.monotonic() - drawn > _REDRAW_SECONDS:
            handle.update(_bar(label, now), raw=True)
            drawn = time.monotonic()

    try:
        yield watch
    finally:
        handle.update(_bar(label, latest) if latest.total else {"text/plain": ""}, raw=True)


def _bar(label: str, now: Progress) -> dict[str, str]:
    text = f"{now.done:,}/{now.total:,} {now.note}" if now.total else now.note
    amount = f' value="{now.done}" max="{now.total}"' if now.total else ""
    return {
        "text/plain": f"{label} {text}",
        "text/html": f"{label} <progress{amount}></progress> {html.escape(text)}",
    }
