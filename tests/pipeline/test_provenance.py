"""Provenance names the user's own strategies, and gives nothing else of theirs away."""

import json
import shlex
import sys

import pytest
from ctxproof.core.own_strategies import OwnStrategy
from ctxproof.core.pairs import read_pairs
from support.pipeline import TINY, configure, snakemake

KEY = "sk-not-for-sharing"


def project(folder):
    pipe = shlex.join([sys.executable, str(folder / "pipe.py"), f"--key={KEY}"])
    strategies = dict.fromkeys([*TINY["strategies"], "rtk_live"]) | {
        "raw": {},
        "mine": {"use": "mine:shorten", "options": {"key": KEY}, "controls": False},
        "piped": {"command": pipe, "controls": False},
    }
    configure(
        folder,
        studies=["fidelity", "replay"],
        strategies=strategies,
        replay={"scripted": True, "strategies": ["tail", "other:cut", "other:cut+dedupe"]},
    )
    (folder / "mine.py").write_text("from sizes import N\ndef shorten(t, key): return t[:N]\n")
    (folder / "sizes.py").write_text("N = 200\n")
    (folder / "pipe.py").write_text("import sys\nprint(sys.stdin.read()[:99])\n")
    (folder / "other.py").write_text("def cut(text): return text[:300]\n")
    return folder


def test_a_run_names_own_strategies_and_follows_their_code(tmp_path):
    folder = project(tmp_path / "my project")

    def recorded():
        finished = snakemake(folder, "provenance")
        assert finished.returncode == 0, finished.stdout
        text = (folder / "results/provenance.json").read_text()
        assert not [word for word in (KEY, str(tmp_path), sys.prefix, "pipe.py") if word in text]
        return {
            (s["study"], s["name"], s["use"]): s["code"] for s in json.loads(text)["strategies"]
        }

    first = recorded()
    assert list(first) == [
        ("fidelity", "mine", "mine:shorten"),
        ("fidelity", "piped", "command"),
        ("replay", "other:cut", "other:cut"),
    ]
    pairs = read_pairs(folder / "results/pairs/fidelity.csv")
    assert ("piped", "mine", "safe_cut") in zip(pairs.arm, pairs.against, pairs.metric, strict=True)

    folder = project(folder.rename(tmp_path / "moved"))
    (folder / "sizes.py").write_text("N = 200  # the same figures from other code\n")
    assert [name for (_, name, _), _ in recorded().items() - first.items()] == ["mine"]


def code(command):
    return OwnStrategy("mine", command=command).record()["code"]


@pytest.mark.parametrize("script", ["sed /{}/d", "sed '/{}/d'", "sh -c 'grep -v {}'"])
def test_a_program_inside_the_command_line_counts(script):
    assert code(script.format("DEBUG")) != code(script.format("INFO"))
    assert code("grep -v /tmp") != code("grep -v /usr")


def test_an_installed_script_counts_by_its_code_and_not_by_its_place(tmp_path):
    def installed(place, body):
        folder = tmp_path / place
        folder.mkdir()
        (folder / "python").touch()
        (folder / "tool").write_text(f"#!{folder}/python\n{body}\n")
        return code(f"{folder}/tool --fast")

    assert installed("here", "one()") == installed("there", "one()") != installed("new", "two()")
