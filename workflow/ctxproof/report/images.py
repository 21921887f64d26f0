"""A chart as SVG, PNG and PDF, each the same bytes on every run."""

import re
import resource
import struct
import zlib
from itertools import pairwise

import vl_convert

from ctxproof.core.errors import InputError
from ctxproof.report.section import Figure

_PNG_SCALE = 2
_ADDRESS_GB = 80  # V8, inside vl-convert, reserves about 70, and aborts the process if it cannot
_PNG_HEAD = 33  # the signature and the IHDR chunk
_PDF_RESOURCES = re.compile(rb"(?:^ +/[a-z]+\d+ \d+ 0 R\n)+", re.MULTILINE)


def to_svg(figure: Figure) -> str:
    if 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] < _ADDRESS_GB << 30:
        raise InputError(
            f"ulimit -v: drawing charts reserves {_ADDRESS_GB} GB of addresses, though it uses little"
            " memory. Raise the limit, or run this step again where there is none"
        )
    return vl_convert.vegalite_to_svg(figure.spec, allowed_base_urls=[])


def to_png(svg: str) -> bytes:
    """The converter deflates in haste. Deflated again, the same pixels take a third of the room."""
    png, pixels, at = vl_convert.svg_to_png(svg, _PNG_SCALE), b"", _PNG_HEAD
    while at < len(png):
        size, kind = struct.unpack_from(">I4s", png, at)
        pixels += png[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    chunks = (b"IDAT" + zlib.compress(zlib.decompress(pixels)), b"IEND")
    return png[:_PNG_HEAD] + b"".join(
        struct.pack(f">I{len(chunk)}sI", len(chunk) - 4, chunk, zlib.crc32(chunk))
        for chunk in chunks
    )


def to_pdf(svg: str) -> bytes:
    """The converter lists resources and numbers fonts in the order of a hash map.

    So resources are sorted here, and objects numbered in the order in which they are referred to.
    """
    body, _, index = vl_convert.svg_to_pdf(svg).rpartition(b"\nxref\n")
    starts = sorted(map(int, re.findall(rb"(\d{10}) 00000 n", index)))
    objects = dict(
        body[start:end].rstrip().split(b" 0 obj", 1)
        for start, end in pairwise([*starts, len(body)])
    )
    order: list[bytes] = []

    def number(reference: re.Match[bytes]) -> bytes:
        if reference[1] not in order:
            order.append(reference[1])
        return b"%d 0 R" % (order.index(reference[1]) + 1)

    def renumbered(text: bytes) -> bytes:
        head, *stream = text.partition(b"\nstream\n")
        head = _PDF_RESOURCES.sub(lambda run: b"".join(sorted(run[0].splitlines(True))), head)
        return b"".join([re.sub(rb"(\d+) 0 R\b", number, head), *stream])

    roots = renumbered(b" ".join(re.findall(rb"/\w+ \d+ 0 R", index)))
    pdf, table = body[: starts[0]], b"0000000000 65535 f\r\n"
    for new, old in enumerate(order, 1):  # grows as it is read
        table += b"%010d 00000 n\r\n" % len(pdf)
        pdf += b"%d 0 obj%b\n" % (new, renumbered(objects[old]))
    size = len(order) + 1
    trailer = b"trailer\n<< /Size %d %b >>\nstartxref\n%d\n%%%%EOF\n" % (size, roots, len(pdf))
    return pdf + b"xref\n0 %d\n" % size + table + trailer
