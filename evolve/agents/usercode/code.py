"""The user's functions that one run or genome owns."""

import copy
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from evolve.agents.usercode.copying import by_value
from evolve.agents.usercode.functions import IN_MEMORY, LIBRARY, UserFunction, UserModule, split
from evolve.agents.usercode.modules import local_files
from evolve.errors import EvolveError

_copies: dict[bytes, bytes] = {}  # many runs of one function share the memory of one copy


class Code(Mapping[str, UserFunction]):
    """Functions by reference, and a copy of them as they were when they were put together."""

    def __init__(self, functions: Mapping[str, UserFunction] = {}) -> None:
        self._functions = dict(functions)
        self.user_references = [name for name, each in functions.items() if each.version != LIBRARY]
        self.uncopied = [
            name for name in self.user_references if not by_value(functions[name].function)
        ]
        pickled = self.pickled()
        self._copy = _copies.setdefault(pickled, pickled)

    def __getitem__(self, reference: str) -> UserFunction:
        return self._functions[reference]

    def __iter__(self) -> Iterator[str]:
        return iter(self._functions)

    def __len__(self) -> int:
        return len(self._functions)

    def pickled(self) -> bytes:
        """Copy the functions as they are now: together, so that they share what they shared."""
        copyable = {
            name: self[name].function for name in self.user_references if name not in self.uncopied
        }
        return by_value(copyable) or b""

    def as_it_was(self) -> "Code":
        """Return fresh copies, which nothing that the program has done since can have changed."""
        twin = copy.copy(self)
        twin._functions = dict(self._functions)
        for reference, function in pickle.loads(self._copy).items():
            twin._functions[reference] = replace(self[reference], function=function)
        return twin

    def versions(self, references: Iterable[str]) -> dict[str, str]:
        """Return the version of some functions."""
        return {reference: self[reference].version for reference in references}

    def for_workers(self) -> bytes:
        """Return the pickled functions that were handed over. A worker imports the others."""
        sent = {}
        for reference, function in self.as_it_was().items():
            if function.is_handed_over and reference not in self.uncopied:
                sent[reference] = function
            elif function.version == IN_MEMORY:
                raise EvolveError(
                    f"{function.name!r} reads something that cannot be sent to a worker, such as "
                    "a lock or an open file; define it in a module instead"
                )
        return by_value(sent) or b""


class HandedOver(dict[str, UserFunction]):
    """The functions among a program's settings, each under a reference of its own."""

    def adopt(self, function: Callable[..., Any]) -> str:
        """Return a function's reference. Another of the same name gets `#2`, and so on."""
        adopted = UserFunction.handed_over(function)
        reference = adopted.reference
        number = 1
        while reference in self and self[reference].function is not adopted.function:
            number += 1
            reference = f"{adopted.reference}#{number}"
        self[reference] = replace(adopted, reference=reference)
        return reference


def import_code(
    references: Iterable[str], folders: Sequence[Path], given: Mapping[str, UserFunction] = {}
) -> Code:
    """Return the functions that are `given`, and import the others from `folders`."""
    functions = {}
    modules: dict[str, UserModule] = {}
    for reference in references:
        module, name = split(reference)
        in_script = getattr(sys.modules["__main__"], name, None) if module == "__main__" else None
        if reference in given:
            functions[reference] = given[reference]
        elif callable(in_script):
            functions[reference] = UserFunction.handed_over(in_script)
        else:
            if module not in modules:
                modules[module] = UserModule.load(module, local_files(module, folders))
            functions[reference] = modules[module].function(reference)
    return Code(functions)
