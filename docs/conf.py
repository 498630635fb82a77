"""Sphinx's settings for the manual's site."""

import re
from typing import Any

import evolve

project = "wordle-evolve"
release = evolve.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

myst_heading_anchors = 3  # so that links are the same here as in plain Markdown
default_role = "code"  # docstrings put code between single backticks
autodoc_typehints = "none"  # most name private types
autodoc_member_order = "bysource"
napoleon_use_ivar = True
napoleon_attr_annotations = False

html_theme = "furo"
html_title = project
html_show_copyright = False
html_copy_source = False


def _without_experiment_keys(*arguments: Any) -> tuple[str | None, str | None]:
    """`run` and `fitness` list every key for Tab completion, which would fill a screen here."""
    *_, signature, returned = arguments
    return signature and re.sub(r"\w+=Ellipsis, ", "", signature), returned


def _without_a_type(_app: Any, kind: str, *arguments: Any) -> None:
    """Napoleon takes whatever precedes a property's first colon for its type, so give it none."""
    *_, lines = arguments
    if kind in ("property", "attribute") and lines:
        lines[0] = f": {lines[0]}"


def setup(app: Any) -> None:
    """Sphinx calls this."""
    app.connect("autodoc-process-signature", _without_experiment_keys)
    app.connect("autodoc-process-docstring", _without_a_type, priority=400)  # before Napoleon
