"""Running the examples of a page. As a script, it draws the tutorial's pictures again.

A block with a `title` is saved under that name. Then the `sh` blocks run as one script, and the
`python` blocks as another. A `text` block with no title holds lines that they print.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).parent
PICTURES = {
    "run1/figures/drift.png": "first-drift.png",
    "run1/figures/genes.png": "first-genes.png",
    "claim/figures/arms.png": "claim-arms.png",
}
_BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    """A fenced block of a page."""

    language: str
    title: str
    body: str


def blocks_of(page: Path) -> list[Block]:
    """Return a page's fenced blocks, in order."""
    return [Block(*found) for found in _BLOCK.findall(page.read_text("utf-8"))]


def text_in(page: Path, language: str) -> str:
    """Return a page's untitled blocks of one language, joined."""
    blocks = blocks_of(page)
    return "".join(each.body for each in blocks if each.language == language and not each.title)


def run_examples(page: Path, folder: Path) -> str:
    """Run a page's examples in a folder, and return what they print."""
    for block in blocks_of(page):
        if block.title:
            (folder / block.title).write_text(block.body, "utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path}
    commands = [
        ["bash", "-ec", text_in(page, "sh")],
        [sys.executable, "-c", text_in(page, "python")],
    ]
    printed = ""
    for command in commands:
        done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=environment)
        if done.returncode:
            raise RuntimeError(f"an example of {page.name} failed:\n{done.stderr}")
        printed += done.stdout
    return printed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        run_examples(DOCS / "tutorial.md", Path(scratch))
        for drawn, name in PICTURES.items():
            shutil.copy(Path(scratch, drawn), DOCS / "pictures" / name)
