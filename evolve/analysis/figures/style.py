"""One look for every figure, without touching pyplot or heeding the caller's own settings."""

import io
import zlib
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
from cycler import cycler
from matplotlib import figure as mpl_figure
from matplotlib.colors import to_hex

from evolve.analysis.figures.fonts import FONT, make_legible
from evolve.errors import EvolveError
from evolve.files import write_atomically

# Okabe and Ito's palette, which readers with colour blindness can tell apart.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#999999"
INK = "#222222"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY, INK, "#8C6D31", "#6A3D9A")
_SOLVER_COLOURS = {
    "champion": ORANGE,
    "this run": ORANGE,
    "entropy": RED,
    "entropy --opener @10": "#7F3800",
    "search": INK,
    "most-parts": GREEN,
    "general": BLUE,
    "formula": PURPLE,
    "live": SKY,
    "phased": "#8C6D31",
    "classic": "#6A3D9A",
    "random": GREY,
}
_DASHES = ("--", "-.", ":", (0, (8, 2)), (0, (5, 2, 1, 2, 1, 2)), (0, (1, 4)), (0, (4, 5)))
_OTHER_COLOURS = [to_hex(colour) for colour in mpl.colormaps["tab20b"](range(20))]

_STYLE: Any = {
    # Every setting is named, so that none comes from a matplotlibrc, a style or a theme.
    **{key: mpl.rcParamsDefault[key] for key in mpl.rcParamsDefault if key != "backend"},
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.formatter.useoffset": False,
    "date.converter": "concise",
    "font.family": FONT,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "figure.figsize": (7.2, 4.2),
    "pdf.fonttype": 42,  # TrueType: many publishers refuse the default, Type 3
    "text.parse_math": False,  # a dollar in a user's name is just a dollar
}

FORMATS = ("png", "svg", "pdf")

Arguments = ParamSpec("Arguments")
Drawn = TypeVar("Drawn")


def colour_of(solver: str) -> str:
    """Return a solver's colour, which is the same in every figure."""
    if solver in _SOLVER_COLOURS:
        return _SOLVER_COLOURS[solver]
    checksum = zlib.crc32(solver.encode(errors="replace"))  # `hash` differs between processes
    return _OTHER_COLOURS[checksum % len(_OTHER_COLOURS)]


def line_of(baseline: str, place: int) -> dict[str, Any]:
    """Return the look of a baseline's line: its solver's colour, and dashes by its place."""
    return {"color": _SOLVER_COLOURS.get(baseline, INK), "linestyle": _DASHES[place % len(_DASHES)]}


def styled(draw: Callable[Arguments, Drawn]) -> Callable[Arguments, Drawn]:
    """Draw in the project's style."""

    @wraps(draw)
    def draw_styled(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Drawn:
        with mpl.rc_context(_STYLE):
            drawn = draw(*args, **kwargs)
            if isinstance(drawn, Figure):
                make_legible(drawn)
            return drawn

    return draw_styled


class Figure(mpl_figure.Figure):
    """A figure that keeps its style, and that a notebook shows even without pyplot."""

    # Matplotlib makes ticks, and reads many settings, only when a figure is shown or saved.
    draw = styled(mpl_figure.Figure.draw)
    get_tightbbox = styled(mpl_figure.Figure.get_tightbbox)
    savefig = styled(mpl_figure.Figure.savefig)

    def _repr_png_(self) -> bytes:
        return render(self, "png", dpi=100)


def render(figure: Figure, kind: str, dpi: int = 130) -> bytes:
    """Return a figure as the bytes of a file of that kind."""
    image = io.BytesIO()
    figure.savefig(image, format=kind, dpi=dpi)
    return image.getvalue()


def save(figure: Figure, path: Path) -> bytes:
    """Write a figure in the format that the suffix names, and return the file's bytes."""
    kind = path.suffix.removeprefix(".").lower()
    if kind not in FORMATS:
        raise EvolveError(f"{path}: a figure's name must end in .png, .pdf or .svg")
    image = render(figure, kind)
    write_atomically(path, image)
    return image
