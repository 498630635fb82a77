"""The user's functions that one run or genome uses, each under its `module:function` name."""

import json
import pickle
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from evolve.documents import read_json
from evolve.errors import EvolveError, located
from evolve.usercode import trusted
from evolve.usercode.functions import IN_MEMORY, UserFunction, UserModule, files_part, split
from evolve.usercode.modules import digest_of, local_files
from evolve.usercode.trusted import CODE_FOLDER

DIGESTS_FILE = "code.json"


class Code(dict[str, UserFunction]):
    """Functions by reference. Only `loaded` and `restored` import anything."""

    def adopt(self, function: Callable[..., Any]) -> str:
        """Take a function from the running program, and return the reference that names it."""
        adopted = trusted.trust_function(UserFunction.handed_over(function))
        reference, copies = adopted.reference, 1
        while reference in self and self[reference].digest != adopted.digest:
            copies += 1
            reference = f"{adopted.reference}#{copies}"
        self[reference] = adopted
        return reference

    def loaded(self, references: Iterable[str], folders: Sequence[Path]) -> "Code":
        """Return the code for a new run, importing what was not adopted from `folders`."""
        code, modules = Code(), dict[str, UserModule]()
        for reference in references:
            name = split(reference)[0]
            if reference in self:
                code[reference] = self[reference]
            elif name == "__main__" and callable(
                own := getattr(sys.modules[name], split(reference)[1], None)
            ):
                code[reference] = trusted.trust_function(UserFunction.handed_over(own))
            else:
                if name not in modules:
                    modules[name] = trusted.trust_module(name, local_files(name, folders))
                code[reference] = trusted.trust_function(modules[name].function(reference))
        return code

    @classmethod
    def restored(cls, folder: Path, references: Iterable[str]) -> "Code":
        """Return the code that a stored run began with, or refuse. Changed files are not run."""
        recorded, code, folders = (
            recorded_digests(folder),
            cls(),
            [folder / CODE_FOLDER, Path.cwd()],
        )
        for reference in references:
            digest, files = recorded.get(reference), local_files(split(reference)[0], folders)
            if digest and digest.startswith(IN_MEMORY):
                files = []
            elif digest and files and digest_of(files) != files_part(digest):
                raise _changed(folder, reference, files)
            if (digest or not files) and (found := _in_running_program(reference, digest)):
                code[reference] = found
            elif (digest or "").startswith(IN_MEMORY) or split(reference)[0] == "__main__":
                raise _undefined(reference)
        code = code.loaded(references, folders)
        for reference, digest in recorded.items():
            if reference in code and code[reference].digest != digest:
                raise _changed(folder, reference, [])
        return code

    @classmethod
    def trusted(cls, references: Iterable[str], digests: Mapping[str, str]) -> "Code":
        """Return a genome's code from what this process has loaded already."""
        return cls({name: trusted.find_trusted(name, digests.get(name)) for name in references})

    def digests(self, references: Iterable[str] | None = None) -> dict[str, str]:
        """Return the hash of each function's version."""
        return {name: self[name].digest for name in (self if references is None else references)}

    def files(self) -> dict[str, bytes]:
        """Return what a run folder keeps: copies of local files, and the digests."""
        files: dict[str, bytes] = {}
        for function in self.values():
            for name, content in function.files.items():
                if files.setdefault(f"{CODE_FOLDER}/{name}", content) != content:
                    raise EvolveError(f"two different files are named {name}; rename one")
        digests = json.dumps(self.digests(), indent=2) + "\n"
        return files | {DIGESTS_FILE: digests.encode()} if self else {}

    def check_copies(self) -> None:
        """Refuse a module that is named by a file and would not import from a run's copy."""
        for reference, function in self.items():
            if function.files and not function.is_handed_over:
                name = split(reference)[0]
                with (
                    TemporaryDirectory() as scratch,
                    located("a run copies only .py files, and from that copy it"),
                ):
                    for file, content in function.files.items():
                        Path(scratch, file).write_bytes(content)
                    UserModule.load(name, local_files(name, [Path(scratch)]))

    def as_it_was(self) -> "Code":
        """Return the functions as they were handed over: the very same, if nothing has changed."""
        return Code({name: function.as_it_was() for name, function in self.items()})

    def copied(self) -> "Code":
        """Return copies to try out, so that a function with a memory does not notice."""
        return Code({name: function.copied() for name, function in self.items()})


def recorded_digests(folder: Path) -> dict[str, str]:
    """Return the versions that a run began with. A format-1 run recorded none."""
    file = folder / DIGESTS_FILE
    return {key: str(value) for key, value in read_json(file).items()} if file.is_file() else {}


def copied_digests(folder: Path, references: Iterable[str]) -> dict[str, str]:
    """Return the versions that a run folder holds copies of."""
    found = {name: local_files(split(name)[0], [folder / CODE_FOLDER]) for name in references}
    return {name: digest_of(files) for name, files in found.items() if files}


def for_workers(folder: Path) -> bytes:
    """Return the handed-over functions of a run's inputs for `trusted.receive`, or refuse."""
    sent = []
    for reference, digest in recorded_digests(folder).items():
        function = _in_running_program(reference, digest)
        if function and function.snapshot:
            sent.append((reference, digest, function.snapshot))
        elif function and digest.startswith(IN_MEMORY):
            raise EvolveError(
                f"{function.name!r} reads something that cannot be sent to a worker, such as a "
                "lock or an open file; define it in a module instead"
            )
        elif digest.startswith(IN_MEMORY):
            raise _undefined(reference)
    return pickle.dumps(sent) if sent else b""


def _undefined(reference: str) -> EvolveError:
    return EvolveError(
        f"cannot resume without {split(reference)[1]!r} as it was in the notebook or script that "
        "began this. Define it again, unchanged and with the same values for all that it reads, "
        "and call evolve.resume there"
    )


def _in_running_program(reference: str, digest: str | None) -> UserFunction | None:
    """Find a function that was handed over, or that the script or notebook has defined again."""
    if known := trusted.find_handed_over(reference, digest):
        return known
    if digest and not digest.startswith(IN_MEMORY):
        return None
    module, name = split(reference)
    scope = getattr(sys.modules.get(module if digest else "__main__"), "__dict__", {})
    # A closure, a partial or a lambda may stand under any name.
    others = list(scope.values()) if digest else []
    for value in filter(callable, [scope.get(name), *others]):
        if split(UserFunction.reference_of(value)) == (module, name):
            function = UserFunction.handed_over(value)
            if digest in (None, function.digest):
                return trusted.trust_function(function)
    return None


def _changed(folder: Path, reference: str, files: list[Path]) -> EvolveError:
    where = f" ({', '.join(map(str, files))})" if files else ", or a value that it reads,"
    return EvolveError(
        f"cannot resume {folder}: the code of {reference!r}{where} has changed since the run "
        "began. Undo the change, or start a new run with start_from"
    )
