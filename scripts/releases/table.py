"""The table's file, which src/diagnose/release_table.c reads. See docs/release-table.md."""

from __future__ import annotations

import zlib
from itertools import groupby
from typing import Iterable, Iterator, NamedTuple

BLOCK_BYTES = 48 * 1024


class Row(NamedTuple):
    key: str
    kind: str
    owner: str
    package: str
    changes: str = ""
    successor: str = ""
    related: str = ""
    heirs: int = 0

    def line(self) -> str:
        return "\t".join(str(field or "") for field in self).rstrip("\t") + "\n"


def blocks(rows: Iterable[Row]) -> Iterator[tuple[str, bytes]]:
    """Each block's last key and its text. The rows of one key are in one block."""
    text, key = "", ""
    for key, group in groupby(sorted(rows), lambda row: row.key):
        text += "".join(row.line() for row in group)
        if len(text) >= BLOCK_BYTES:
            yield key, text.encode()
            text = ""
    if text:
        yield key, text.encode()


def encode(rows: Iterable[Row]) -> bytes:
    index, body = "", b""
    for key, text in blocks(rows):
        packed = zlib.compress(text, 9)
        index += f"{key} {len(packed)} {len(text)}\n"
        body += packed
    return index.encode() + b"\0" + body


def decode(table: bytes) -> str:
    index, _, body = table.partition(b"\0")
    text = ""
    for line in index.splitlines():
        size = int(line.split()[1])
        text += zlib.decompress(body[:size]).decode()
        body = body[size:]
    return text
