"""Turning a failure of the user's code into a message that points to their line."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from evolve.agents.usercode.modules import is_library_file
from evolve.errors import EvolveError


@contextmanager
def blamed(lead: str) -> Iterator[None]:
    """Raise any failure within, even `sys.exit`, as an EvolveError that begins with `lead`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        user_frames = [frame for frame in frames if not is_library_file(frame.filename)]
        if isinstance(error, EvolveError) and not user_frames:
            raise
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, SystemExit):
            cause = f"it called sys.exit({'' if error.code is None else repr(error.code)})"
        for frame in user_frames[-1:]:
            cause += f"\n  {frame.filename}, line {frame.lineno}: {frame.line}".removesuffix(": ")
        raise EvolveError(f"{lead}: {cause}") from error
