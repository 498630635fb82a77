"""A list of words in a programming language."""

import json
import re
from contextlib import suppress

# A comma, a semicolon or a quote belongs to a type only as in: array<string, 2> or [&'a str; 2]
_MARK_IN_TYPE = r",(?=[\w :<]{1,40}>)|; ?\d+\]|(?<=&)'"
_NAME = rf"[\w$](?:[\w$ \t.:<>\[\]&*]|{_MARK_IN_TYPE}){{0,200}}"  # with its type
_VALUE = r"""[A-Za-z_ .&!<>]{0,40}(?:[\[({`]|["'](?!\d))"""  # as in: new Set([
_ASSIGNMENT = rf"(?:{_NAME}\n?[ \t]*(?:=|<-)|export default|return)[\s\\]*{_VALUE}"
_DECLARATION = r"(?:export )?(?:const|let|var) +[\w$]+\s*="
_INITIALISER = rf'{_NAME}\{{\s*"'  # as in: vector<string> words{"plant"}
_STATEMENT = re.compile(rf"(?m)^[ \t]*(?:{_ASSIGNMENT}|{_DECLARATION}|{_INITIALISER})")
_SEARCHED_CHARACTERS = 20_000

_STRING = r""""(?:[^"\\\n]|\\.)*+"|(?<!&)'(?:[^'\\\n]|\\.)*+'"""
_COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)|(?:#|//).*"
_TOKEN = re.compile(rf"(?P<string>{_STRING})|(?P<comment>{_COMMENT})")
_PLACEHOLDER = '"'
_ONE_LIST = re.compile(r'[^"]*[\[({]\s*"(?:\s*,\s*")*+[\s,]*[\])}][^"]*')


def is_source_code(text: str) -> bool:
    """Say whether some text assigns or exports a list or a string."""
    return bool(_STATEMENT.search(text[:_SEARCHED_CHARACTERS]))


def only_list(code: str) -> list[str] | None:
    """Return the strings of some code, if they all stand in one list."""
    strings = []

    def set_aside(token: re.Match[str]) -> str:
        if token["comment"]:
            return ""
        strings.append(_unescaped(token["string"][1:-1]))
        return _PLACEHOLDER

    outline = _TOKEN.sub(set_aside, code)  # such as: const W = [", ", "];
    return strings if _ONE_LIST.fullmatch(outline) else None


def _unescaped(text: str) -> str:
    if "\\" in text:
        with suppress(ValueError):  # such text stays as it is, and is no word
            return str(json.loads(f'"{text}"'))
    return text
