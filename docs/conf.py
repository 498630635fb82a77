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
# Napoleon reads what precedes a colon in a property's first line as its type, so avoid one there.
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


def setup(app: Any) -> None:
    """Sphinx calls this."""
    app.connect("autodoc-process-signature", _without_experiment_keys)
