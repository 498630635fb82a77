"""Execute every notebook, and fail if any does. With --save, keep their outputs and pictures."""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from studies import SAVING

HERE = Path(__file__).resolve().parent
if "--save" in sys.argv:
    os.environ[SAVING] = "1"

for path in sorted(HERE.glob("*.ipynb")):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, record_timing=False, resources={"metadata": {"path": HERE}}).execute()
    if "--save" in sys.argv:
        nbformat.write(notebook, path)
    print(f"executed {path.name}", flush=True)
