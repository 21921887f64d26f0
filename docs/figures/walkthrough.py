"""What the three commands of a user's path print, in a scratch home."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def walkthrough(traces: Path) -> dict[str, list[str]]:
    commands = {"audit": [traces], "setup": ["--yes", "--from", traces], "savings": []}
    printed = {}
    with TemporaryDirectory() as home:
        for name, arguments in commands.items():
            command = [sys.executable, "-m", "ctxproof", name, *arguments]
            text = subprocess.check_output(command, env={"HOME": home}, encoding="utf-8")
            undated = re.sub(r" on \d{4}-\d\d-\d\d", " on DATE", text)
            printed[name] = undated.replace(home, "~").splitlines()
    return printed
