"""Whether a fact can still be read from a text."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from ctxproof.core.layouts import ungrouped, unpacked

# One string, or strings that must stay together. The first of a list is its subject.
Fact = str | list[str]

COLOUR = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
# Parts of a fact may lie this many characters apart, or as far as they did in the original.
REACH = 2000
_DIGIT_BEFORE = re.compile(r"\d[.]?\Z")
_DIGIT_AFTER = re.compile(r"[.]?\d")


def normalise(text: str) -> str:
    """Drop colour codes and make every run of white space one space."""
    return " ".join(COLOUR.sub("", text).split())


def parts_of(fact: Fact) -> list[str]:
    return [normalise(part) for part in ([fact] if isinstance(fact, str) else fact)]


def occurrences(needle: str, haystack: str) -> Iterator[int]:
    """Where `needle` starts, except inside a longer number: `3 failed` is not in `13 failed`."""
    at = haystack.find(needle)
    while at >= 0:
        starts_inside = needle[:1].isdigit() and _DIGIT_BEFORE.search(haystack, max(at - 2, 0), at)
        ends_inside = needle[-1:].isdigit() and _DIGIT_AFTER.match(haystack, at + len(needle))
        if not starts_inside and not ends_inside:
            yield at
        at = haystack.find(needle, at + 1)


def contains(haystack: str, needle: str) -> bool:
    return next(occurrences(needle, haystack), None) is not None


class SearchableText:
    """A text, normalised once, in which many facts are looked up."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts: dict[str, list[int]] = {}

    @cached_property
    def flat(self) -> str:
        return normalise(self._text)

    @cached_property
    def lines(self) -> list[str]:
        return [normalise(line) for line in self._text.split("\n")]

    def starts(self, part: str) -> list[int]:
        if part not in self._starts:
            self._starts[part] = list(occurrences(part, self.flat))
        return self._starts[part]

    def shares_a_line(self, parts: list[str]) -> bool:
        longest = max(parts, key=len)
        return any(
            longest in line and len(line) <= REACH and all(contains(line, p) for p in parts)
            for line in self.lines
        )

    def span(self, parts: list[str], barriers: Sequence[int] = ()) -> int | None:
        """Length of the shortest stretch that holds the parts in order and crosses no barrier."""
        spans: list[int] = []
        for start in self.starts(parts[0]):
            at, end = start, start + len(parts[0])
            for part in parts[1:]:
                starts = self.starts(part)
                index = bisect_left(starts, at)
                if index == len(starts):
                    return min(spans, default=None)
                at = starts[index]
                end = max(end, at + len(part))
            if bisect_left(barriers, start + len(parts[0])) >= bisect_left(barriers, at):
                spans.append(end - start)
        return min(spans, default=None)

    def subject_starts(self, subjects: set[str], own: list[str]) -> list[int]:
        """Where other facts' subjects stand. What follows one of them is about that subject."""
        rivals = (s for s in subjects if not any(s in part or part in s for part in own[:1]))
        return sorted(at for rival in rivals if rival not in own for at in self.starts(rival))


def lost_facts(facts: Sequence[Fact], original: str, shown: str) -> list[Fact]:
    """The facts that cannot be read from `shown`.

    A list survives when its parts share a line, or follow each other in their original order,
    within reach, with no other list's subject between them. So a path as a heading over its
    hits passes, and a message moved under another test does not. A fact that is not found
    is looked for once more, with the text's layout undone.
    """
    page = SearchableText(shown)
    subjects = {parts_of(fact)[0] for fact in facts if not isinstance(fact, str)}
    source = SearchableText(original) if shown is not original else page

    def survives(parts: list[str], page: SearchableText) -> bool:
        if not all(contains(page.flat, part) for part in parts):
            return False
        if len(parts) == 1 or page.shares_a_line(parts):
            return True
        if source.span(parts) is None:
            parts = sorted(parts, key=lambda part: source.starts(part)[:1])
        # Hold the text to the rule about subjects only where the original meets it.
        if (reach := source.span(parts, source.subject_starts(subjects, parts))) is not None:
            span = page.span(parts, page.subject_starts(subjects, parts))
        else:
            reach, span = source.span(parts) or 0, page.span(parts)
        return span is not None and span <= max(reach, REACH)

    lost = [fact for fact in facts if not survives(parts_of(fact), page)]
    # A case's facts must stand in its own text as they are written.
    if not lost or shown == original:
        return lost
    rows = SearchableText("\n".join(map(unpacked, page.lines))).lines
    plain = SearchableText("\n".join(ungrouped(rows, source.lines, partial(contains, source.flat))))
    return [fact for fact in lost if not survives(parts_of(fact), plain)]
