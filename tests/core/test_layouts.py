"""A fact survives a change of layout, and a real loss does not hide in one."""

import json

import pytest
from ctxproof.core.facts import lost_facts
from hypothesis import given, settings
from hypothesis import strategies as st

JOBS = [{"id": f"job-{n:03}", "error": "disk full" if n == 7 else "none"} for n in range(300)]
HITS = "src/a.py:7:x = 1\nsrc/a.py:9: y = 2\nsrc/b.py:4:z = 3"
PLACES = ["src/a.py:7:x = 1", "a.py:9: y = 2", "b.py:4"]


def as_table(jobs):
    return json.dumps({"jobs": "\n".join(f"{job['error']},{job['id']}" for job in jobs)})


def as_sorted_json(jobs):
    return json.dumps(jobs, sort_keys=True)


@pytest.mark.parametrize("lay_out", [as_table, as_sorted_json])
def test_a_record_packed_into_one_line_keeps_only_its_own_fields(lay_out):
    original, facts = json.dumps(JOBS, indent=1), [["job-007", "disk full"]]
    moved = [job | {"error": "disk full" if job["id"] == "job-006" else "none"} for job in JOBS]
    assert lost_facts(facts, original, lay_out(JOBS)) == []
    assert lost_facts(facts, original, lay_out(moved)) == facts
    assert lost_facts(facts, original, lay_out(JOBS[8:])) == facts


def test_escapes_are_read_in_json_only():
    fact = 'no key "é"'
    assert lost_facts([fact], fact, json.dumps({"error": fact})) == []
    assert lost_facts(["a b"], "a b", r'print("a\nb")') == ["a b"]


@pytest.mark.parametrize("heading", ["{}", "{}:", "[file] {} (2):", "## {}  (2 matches)"])
@pytest.mark.parametrize(
    ("rows", "lost"),
    [
        ("{a}\n  7: x = 1\n  9: y = 2\n\n{b}\n4:z = 3", []),
        ("{a}\n7: x = 1\n{b}\n9: y = 2\n4: z = 3", PLACES[1:2]),
        ("{a}\n7: x =\n9: y = 2\n{b}\n44: z = 3", PLACES[::2]),
        ("{a}\n7: x = 1\n9: y = 2\n{b}\n[cut]\n4: z = 3", PLACES[2:]),
    ],
)
def test_a_row_is_read_with_its_own_heading(heading, rows, lost):
    shown = rows.format(a=heading.format("src/a.py"), b=heading.format("src/b.py"))
    assert lost_facts(PLACES, HITS, shown) == lost


def test_a_name_is_read_with_its_own_folder():
    paths = ["src/a.py", "src/b.py", "lib/c.py"]
    original = "\n".join(paths)
    assert lost_facts(paths, original, "src/ (2)\n a.py\n b.py\nlib/ (1)\n c.py") == []
    assert lost_facts(paths, original, "src/ (2)\n a.py\n c.py\nlib/ (1)\n b.py") == paths[1:]


@pytest.mark.parametrize(
    ("original", "shown", "fact"),
    [
        ("src/README.md\nsrc/a.py\nREADME.md", "src/\n  a.py\nREADME.md", "src/README.md"),
        ("a.py:3:x\na.py:7:foo\nb.py:7:bar", "a.py\n3:x\n7:bar", "a.py:7"),
        ("api/u.py:7:def parse\ndb/u.py:4:x", "db/u.py\n7: def parse", "u.py:7:def parse"),
    ],
)
def test_a_row_that_belongs_elsewhere_earns_nothing(original, shown, fact):
    assert lost_facts([fact], original, shown) == [fact]


LISTING = ["docs/", "docs/index.md", "index.md", "src/", "src/a.py", "a.py", "a.py:7:x", "7:x"]


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from(LISTING), unique=True))
def test_dropping_lines_never_yields_one_that_was_dropped(kept):
    facts, shown = ["docs/index.md", "src/a.py", "a.py:7:x"], "\n".join(kept)
    assert lost_facts(facts, "\n".join(LISTING), shown) == [f for f in facts if f not in kept]


@settings(derandomize=True, max_examples=200)
@given(st.text('{}[]",\\un1:/ (a).…\n'))
def test_no_layout_breaks_the_grader(shown):
    assert lost_facts(PLACES, HITS, shown) == PLACES
