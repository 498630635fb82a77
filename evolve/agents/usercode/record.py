"""What a run folder holds of its code: copies of the files, and code.json."""

import json
import uuid
from pathlib import Path
from typing import NamedTuple

from evolve.agents.usercode import loaded
from evolve.agents.usercode.code import Code
from evolve.agents.usercode.functions import is_reference
from evolve.documents import read_json
from evolve.errors import EvolveError

RECORD_FILE = "code.json"


class CodeRecord(NamedTuple):
    """The version of each function, and the id under which a process keeps the code itself."""

    versions: dict[str, str]
    id: str | None
    handed_over: list[str]  # by a program, which may have set values that they read

    @classmethod
    def read(cls, folder: Path) -> "CodeRecord":
        """Return a folder's record, which is empty if it has none."""
        file = folder / RECORD_FILE
        data = read_json(file) if file.is_file() else {}
        versions = {name: str(data[name]) for name in filter(is_reference, data)}
        return cls(versions, str(data["id"]) if "id" in data else None, data.get("handed_over", []))

    def kept_code(self) -> Code | None:
        """Return the folder's code as it was, if this process has made or resumed the folder."""
        return loaded.kept_for(self.id) if self.id else None


def record_code(code: Code) -> dict[str, bytes]:
    """Keep a new run's code in this process, and return the files for its folder."""
    if not code:
        return {}
    files: dict[str, bytes] = {}
    for function in code.values():
        for name, content in function.files.items():
            if files.setdefault(f"{loaded.CODE_FOLDER}/{name}", content) != content:
                raise EvolveError(f"two different files are named {name}; rename one")
    owner = uuid.uuid4().hex
    loaded.keep(code, owner)
    handed_over = [reference for reference in code if code[reference].is_handed_over]
    record = {"id": owner, "handed_over": handed_over, **code.versions(code)}
    files[RECORD_FILE] = (json.dumps(record, indent=2) + "\n").encode()
    return files
