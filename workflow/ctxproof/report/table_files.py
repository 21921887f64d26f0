"""A table as a spreadsheet's columns, and as LaTeX."""

import re
from collections.abc import Sequence

from ctxproof.report.section import Cell, Table

Column = tuple[str, Sequence[str | float | None]]

_NUMBER = r"[-−+]?\$?(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?%?"
_INTERVAL = rf"(?:(?P<low>{_NUMBER}) to (?P<high>{_NUMBER})|no interval), n=(?P<n>{_NUMBER})"
_PLAIN = str.maketrans({"−": "-"} | dict.fromkeys(",$%"))


def _parts(cell: Cell | None) -> dict[str, str]:
    """Undoes `wording.interval` and `wording.with_interval`."""
    if cell is None:
        return {}
    if found := re.fullmatch(rf"(?P<value>{_NUMBER}) \({_INTERVAL}\)", cell.text):
        return found.groupdict("") | {"note": cell.detail}
    if found := re.fullmatch(_INTERVAL, cell.detail):
        return found.groupdict("") | {"value": cell.text}
    return {"value": cell.text, "note": cell.detail}


def _column(heading: str, texts: Sequence[str]) -> Column:
    """Numbers, with their unit in the heading, if all the cells are numbers of one unit."""
    units = {re.sub("[^$%]", "", text) for text in texts if text}
    if len(units) != 1 or not all(re.fullmatch(_NUMBER, text) for text in texts if text):
        return heading, texts
    numbers = [float(text.translate(_PLAIN)) if text else None for text in texts]
    return f"{heading} ({unit})" if (unit := units.pop()) else heading, numbers


def spreadsheet(table: Table) -> list[Column]:
    """A value, the ends of its interval, its n and its small print each get a column."""
    columns: list[Column] = [(table.columns[0], [r[0].text if r[0] else "" for r in table.rows])]
    for place, heading in enumerate(table.columns):
        cells = [_parts(row[place]) for row in table.rows]
        if place:
            columns.append(_column(heading, [cell.get("value", "") for cell in cells]))
        for part in ("low", "high", "n", "note"):
            if any(texts := [cell.get(part, "") for cell in cells]):
                columns.append(_column(f"{heading}: {part}", texts))
    return columns


# pandas' Styler escapes only the first two groups. Braces keep a row's opening [ or * from being
# read as an argument of the \\ before it, and -- from becoming a dash.
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {char: f"{{{char}}}" for char in "[]*"}
    | {"-": "-{}", "`": r"\textasciigrave{}", '"': r"\texttt{\char34}", "–": "--", "—": "---"}
    | {char: f"${char}$" for char in "<>|"}
    | {"−": "$-$", "×": r"$\times$", "·": r"$\cdot$", "±": r"$\pm$", "≈": r"$\approx$"}
    | {"≤": r"$\leq$", "≥": r"$\geq$", "→": r"$\rightarrow$", "…": r"\ldots{}"}
)
_LONGEST_UNWRAPPED = 32


def _escape(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text).translate(_LATEX)


def latex(table: Table) -> str:
    def wraps(place: int) -> bool:
        cells = filter(None, (row[place] for row in table.rows))
        return any(max(len(c.text), len(c.detail)) > _LONGEST_UNWRAPPED for c in cells)

    wrapped = [bool(place) and wraps(place) for place in range(len(table.columns))]

    def entry(cell: Cell | None, is_wrapped: bool) -> str:
        if cell is None or not cell.detail:
            return _escape(cell.text) if cell else "--"
        text, detail = _escape(cell.text), rf"{{\scriptsize {_escape(cell.detail)}}}"
        if is_wrapped:
            return rf"{text}\newline{detail}"
        return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{text}\\{detail}\end{{tabular}}"

    lines = [
        r"% Needs \usepackage{booktabs,graphicx}, and LuaLaTeX for names in other scripts.",
        r"\begin{table}\centering",
        rf"\caption{{{_escape(table.title)}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join('p{5cm}' if wide else 'l' for wide in wrapped)}}}",
        r"\toprule",
        " & ".join(map(_escape, table.columns)) + r" \\",
        r"\midrule",
        *(" & ".join(map(entry, row, wrapped)) + r" \\" for row in table.rows),
        r"\bottomrule",
        r"\end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
