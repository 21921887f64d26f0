"""Text that fits a chart. Vega neither wraps it nor tells us its width."""

FONT_SIZE, LINE_HEIGHT = 12, 15
MAX_LABEL_CHARS = 28
# Liberation Sans's widths in ems, rounded up. Any other character counts as a wide one.
_EMS = {
    char: ems
    for ems, chars in (
        (0.28, "fijlt.,:;/!'|[] I"),
        (0.36, 'r-()·“”"'),
        (0.56, "abcdeghknopqsuvxyz0123456789_$?#–"),
        (0.59, "=+−×~<>"),
        (0.78, "wABCDEFGHJKLNOPQRSTUVXYZ&"),
        (0.89, "mM%"),
    )
    for char in chars
}


def text_width(text: str, size: float = FONT_SIZE) -> float:
    return size * sum(_EMS.get(char, 1.05) for char in text)


def label(name: str, limit: int = MAX_LABEL_CHARS) -> str:
    """A user's name, short enough to draw and free of the characters that XML forbids."""
    text = "".join(char if char.isprintable() else "\ufffd" for char in name)
    half = (limit - 1) // 2
    return text if len(text) <= limit else f"{text[:half]}…{text[-half:]}"


def wrap(text: str, width: float, size: float = FONT_SIZE) -> list[str]:
    """Lines break at spaces, and within a word only if it is wider than a line."""
    lines = [""]
    for char in label(text, 240):
        if lines[-1] and text_width(lines[-1] + char, size) > width:
            head, space, tail = (lines[-1] + char).rpartition(" ")
            lines[-1:] = [head, tail] if space else [lines[-1], char]
        else:
            lines[-1] += char
    return [line for line in lines if line] or [""]
