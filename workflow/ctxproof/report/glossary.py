"""What a study's own names mean. A name that is not listed is the user's, and gets no words."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Term(NamedTuple):
    name: str
    meaning: str


@dataclass(frozen=True)
class Glossary:
    datasets: Mapping[str, str] = field(default_factory=dict)
    arms: Mapping[str, str] = field(default_factory=dict)
    # The marks that join an arm's name from parts, each explained on an example.
    marks: Mapping[str, Term] = field(default_factory=dict)

    def terms(self, datasets: Iterable[str], arms: Iterable[str]) -> list[Term]:
        found = [Term(name, self.datasets[name]) for name in datasets if name in self.datasets]
        joins = []
        for arm in arms:
            marks = [mark for mark in self.marks if mark in arm and arm not in self.arms]
            parts = re.split("|".join(map(re.escape, marks)), arm) if marks else [arm]
            found += [Term(part, self.arms[part]) for part in parts if part in self.arms]
            joins += [self.marks[mark] for mark in marks]
        return list(dict.fromkeys([*found, *joins]))

    def without(self, names: Collection[str]) -> "Glossary":
        """For when the user has given these names to data or strategies of their own."""
        datasets, arms = (
            {name: meaning for name, meaning in listed.items() if name not in names}
            for listed in (self.datasets, self.arms)
        )
        return Glossary(datasets, arms, self.marks)

    def own(self, datasets: Iterable[str]) -> list[str]:
        return [name for name in datasets if name not in self.datasets]

    def foremost(self, sizes: Mapping[str, int], built_in: str) -> dict[str, list[str]]:
        """The user's largest dataset, or else `built_in`, with the first screen's note on it."""
        if not (own := self.own(sizes)):
            return {built_in: []} if built_in in sizes else {}
        largest = max(own, key=sizes.__getitem__)
        note = f"{largest} is the largest of your datasets. Left for below: {len(own) - 1} more."
        return {largest: [note] if own[1:] else []}
