"""Strategies that are not built in, as a shareable file names them."""

import hashlib
import os
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ctxproof.core.digests import file_digest
from ctxproof.core.fingerprint import command_files, module_files

_QUOTED_PATH = re.compile(r"""(?<=['"=])/[^'"\n]+(?=['"])""")  # it can hold spaces
_BARE_PATH = re.compile(r"""(?<![\w./~])/[^\s'"=;|&<>()]+""")


@dataclass(frozen=True)
class OwnStrategy:
    name: str
    function: str | None = None  # module:function
    command: str | None = None

    def record(self) -> dict[str, str]:
        """A command line can hold a key, so it is never shown. It can also be the whole program,
        as with `sed` or `python -c`, so it counts in the hash."""
        if self.command:
            words = " ".join(f"'{word}'" for word in shlex.split(self.command))  # quoted alike
            code = _code_hash(words, command_files(self.command))
            return {"name": self.name, "use": "command", "code": code}
        use = self.function or self.name
        return {"name": self.name, "use": use, "code": _code_hash(use, module_files(use))}


def own_functions(named: Iterable[tuple[str, str]]) -> list[OwnStrategy]:
    """From names and what each uses: those that use a `module:function`, each once."""
    return [OwnStrategy(name, use) for name, use in dict.fromkeys(named) if ":" in use]


def _code_hash(call: str, files: Iterable[Path]) -> str:
    digests = sorted(map(_digest, set(files)))
    return hashlib.sha256(b"".join([_placeless(call), *digests])).hexdigest()[:16]


def _digest(file: Path) -> bytes:
    """An installed script starts with the path of its interpreter, which moves with the folder."""
    with file.open("rb") as opened:
        if opened.read(2) == b"#!":
            return hashlib.sha256(_placeless(os.fsdecode(opened.read()))).digest()
    return file_digest(file)


def _placeless(text: str) -> bytes:
    """Without this folder, and the paths of files, which count by their content."""

    def kept(path: re.Match[str]) -> str:
        return "" if os.path.isfile(path[0]) else path[0]  # noqa: PTH113

    here = str(Path.cwd()).rstrip("/")
    text = _BARE_PATH.sub(kept, _QUOTED_PATH.sub(kept, text))
    return os.fsencode(text.replace(here, "") if here else text)
