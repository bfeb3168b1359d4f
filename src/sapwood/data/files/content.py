"""A table's bytes, wherever they come from, and their decoding."""

import codecs
import io
import os
import re
import sys
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from sapwood.disk import AnyPath
from sapwood.errors import SapwoodError, suggestion

EXAMPLES = Path(__file__).parent / "examples"
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
CODE_PAGES = ("gb18030", "big5", "cp932", "cp1250", "cp1251", "cp1252")
SAMPLE_BYTES = 64 * 1024
_BLOCK_BYTES = 1024**2
_BLOCKS_KEPT_IN_MEMORY = 16
_AMOUNTS = [sign + digit for sign in "£¥" for digit in "0123456789"]
"""Words that any table may hold, and that a detector of languages takes for Polish letters."""
_NON_ASCII_FIELD = re.compile(rb"(?<![^,;\t\r\n\"])[^,;\t\r\n\"\x80-\xff]*+[\x80-\xff][^,;\t\r\n\"]*+")


class Content:
    """Bytes that can be read more than once."""

    def __init__(self, name: str, source: Path | bytes) -> None:
        self.name = name
        self.source = source

    @classmethod
    def spool(cls, name: str, blocks: Iterator[bytes]) -> "Content":
        """Keep a stream: in memory if it is short, and otherwise in a file that goes when the result does."""
        first = list(islice(blocks, _BLOCKS_KEPT_IN_MEMORY))
        if len(first) < _BLOCKS_KEPT_IN_MEMORY:
            return cls(name, b"".join(first))
        descriptor, path = tempfile.mkstemp(prefix="sapwood-")
        content = cls(name, Path(path))
        weakref.finalize(content, Path(path).unlink, missing_ok=True)
        with os.fdopen(descriptor, "wb") as file:
            file.writelines(chain(first, blocks))
        return content

    def open(self) -> BinaryIO:
        return io.BytesIO(self.source) if isinstance(self.source, bytes) else self.source.open("rb")

    def head(self) -> bytes:
        with self.open() as file:
            return file.read(SAMPLE_BYTES)

    def blocks(self) -> Iterator[bytes]:
        with self.open() as file:
            yield from _blocks(file)


def open_content(source: AnyPath) -> Content:
    """Return the bytes of a path, of "-" for standard input, or of "example:NAME"."""
    name = os.fspath(source)
    if name == "-":
        return Content.spool("<stdin>", _blocks(sys.stdin.buffer))
    if name.startswith("example:"):
        examples = {f"example:{path.stem}": path for path in sorted(EXAMPLES.glob("*.csv"))}
        if name not in examples:
            raise SapwoodError("tables.unknown_example", file=name, hint=suggestion(name, examples))
        return Content(name, examples[name])
    path = Path(os.path.expanduser(name)).absolute()  # noqa: PTH111  Path.expanduser raises on Excel's "~$name".
    if path.is_dir():
        raise SapwoodError("tables.is_folder", file=name)
    if not path.exists():
        raise SapwoodError("tables.no_file", file=name)
    if path.is_file():
        return Content(name, path)
    with path.open("rb") as pipe:
        return Content.spool(name, _blocks(pipe))


def detect_encoding(content: Content, known_words: Iterable[str] = ()) -> str:
    """Return the encoding. Where the file holds one of `known_words` in some code page, the others are ruled out."""
    sample = _telling_bytes(content)
    if not sample:
        return "utf-8"
    import chardet

    words = [*islice((word for word in known_words if not word.isascii()), 200), *_AMOUNTS]
    pages = [page for page in CODE_PAGES if any(word.encode(page, "xmlcharrefreplace") in sample for word in words)]
    found = chardet.detect(
        sample, include_encodings=[*UNICODE, *(pages or CODE_PAGES)], prefer_superset=True, no_match_encoding=None
    )["encoding"]
    if found is None:
        raise SapwoodError("tables.not_text", file=content.name)
    return codecs.lookup(found).name


def as_utf8(content: Content, encoding: str) -> Content:
    """Return the text in UTF-8, with the line ends of old Macs replaced."""
    head = content.head()
    old_mac = b"\r" in head and b"\n" not in head
    if codecs.lookup(encoding).name in ("utf-8", "utf-8-sig") and not old_mac:
        return content
    with io.TextIOWrapper(content.open(), encoding, newline=None if old_mac else "") as text:
        try:
            return Content.spool(content.name, map(str.encode, iter(partial(text.read, _BLOCK_BYTES), "")))
        except UnicodeError:
            raise undecodable(content, encoding) from None


def undecodable(content: Content, encoding: str) -> SapwoodError:
    """Return the error for a file that is not in `encoding`, with the first line that shows it."""
    with io.TextIOWrapper(content.open(), encoding, errors="replace") as text:
        try:
            line = next((number for number, line in enumerate(text, 1) if "\ufffd" in line), 1)
        except UnicodeError:
            line = 1
    return SapwoodError("tables.wrong_encoding", file=content.name, line=line, encoding=encoding)


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    return iter(partial(file.read, _BLOCK_BYTES), b"")


def _telling_bytes(content: Content) -> bytes:
    """Return the distinct fields that are not ASCII. Shown a whole file of digits, a detector loses sight of them."""
    head = content.head()
    if head.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or head.count(0) > len(head) / 10:
        return head
    fields: dict[bytes, None] = {}
    examined = 0
    with content.open() as file:
        while examined < 4 * SAMPLE_BYTES and (block := file.read(4 * SAMPLE_BYTES) + file.readline(_BLOCK_BYTES)):
            if not block.isascii():
                found = [
                    field
                    for line in block.splitlines()
                    if not line.isascii()
                    for field in _NON_ASCII_FIELD.findall(line)
                ]
                fields.update(dict.fromkeys(found))
                examined += sum(map(len, found))
    # The detector weighs pairs of bytes. With a comma before each word, it takes fewer short GBK files for Big5.
    return b"," + b",".join(islice(fields, 2000)) + b"\n" if fields else b""
