"""Undo layouts that keep a text's content but move it: quoted tables, and rows under headings."""

import json
import re
from collections import Counter
from collections.abc import Callable

_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')  # a cut string ends the search too
_BETWEEN_RECORDS = re.compile(r"(?<=\}), ?(?=\{)")
_TALLY = re.compile(r"(?: \(\d+(?: \w+)?\))?:?$")
_ELLIPSIS = re.compile(r"\.\.\.|…")
_NUMBERED = re.compile(r"(\d+):( ?)(.*)")


def _decoded(string: re.Match[str]) -> str:
    try:
        text: str = json.loads(string[0])
    except ValueError:
        return string[0]
    return f'"{text}"'


def unpacked(line: str) -> str:
    """A line of JSON with its strings' escapes read, and each record on a line of its own."""
    if not line.lstrip().startswith(("{", "[", '"')):
        return line
    return _STRING.sub(_decoded, _BETWEEN_RECORDS.sub("\n", line))


def _under_file(heading: str, line: str, in_original: Callable[[str], bool]) -> str | None:
    if not (row := _NUMBERED.fullmatch(line)):
        return None
    number, space, rest = row.groups()
    path = _ELLIPSIS.split(heading.rpartition(" ")[2])[-1]
    first_word = _ELLIPSIS.split(rest.partition(" ")[0])[0]
    # Some layouts put a space of their own after the number, and some drop the row's indent.
    for gap in ("", " "):
        if in_original(f"{path}:{number}:{gap}{first_word}".rstrip()):
            return f"{heading}:{number}:{gap and space}{rest}"
    return None


def _under_folder(heading: str, line: str, in_original: Callable[[str], bool]) -> str | None:
    path = heading.rpartition(" ")[2] + line.partition(" ")[0]
    return heading + line if line and in_original(path) else None


def ungrouped(
    lines: list[str], original: list[str], in_original: Callable[[str], bool]
) -> list[str]:
    """Normalised lines, with each row joined to the file or folder that heads its group.

    A row is joined only if the original has it in that place, so a wrong heading earns nothing.
    Nor does a line that the original has as it stands.
    """
    heading, result, new = "", [], Counter(lines) - Counter(original)
    for line in lines:
        join = _under_folder if heading.endswith("/") else _under_file
        joined = join(heading, line, in_original) if heading and line in new else None
        result.append(joined or line)
        if not joined and not _NUMBERED.match(line):
            heading = _TALLY.sub("", line, count=1)
    return result
