"""What a chart is: a function that draws something, with a name and a caption."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from evolve.analysis.figures.style import Figure, styled

Subject = TypeVar("Subject")  # a run or a study


class Drawing(NamedTuple):
    """A figure that is yet to be drawn, if there is anything to draw, and a sentence on it."""

    draw: Callable[[], Figure | None]
    caption: str


@dataclass(frozen=True)
class Chart(Generic[Subject]):
    """One kind of figure, for any run or any study. The decorator `chart` makes it."""

    name: str
    draw: Callable[[Subject], Figure | None]
    caption: str
    caption_in_a_study: str | None

    def of(self, subject: Subject, caption: str | None = None) -> Drawing:
        """Return this chart of one run or study, to be drawn later, perhaps with a new caption."""
        return Drawing(partial(self.draw, subject), caption or self.caption)


def chart(
    caption: str, *, in_a_study: str | None = None
) -> Callable[[Callable[[Subject], Figure | None]], Chart[Subject]]:
    """Make a function a chart of the same name, drawn in the project's style.

    The function returns None if there is nothing to draw. With a second caption, `in_a_study`, a
    study shows the chart too, for the first of its runs whose algorithm or genome lists it.
    """

    def make(draw: Callable[[Subject], Figure | None]) -> Chart[Subject]:
        return Chart(draw.__name__, styled(draw), caption, in_a_study)

    return make
