"""Finding a text file's encoding, and turning it into UTF-8."""

import codecs
import io
import re
from collections.abc import Iterable
from functools import partial
from itertools import islice

from sapwood.data.files.content import BLOCK_BYTES, HEAD_BYTES, FileContent
from sapwood.errors import SapwoodError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_CODE_PAGES = ("gb18030", "big5", "cp932", "cp1250", "cp1251", "cp1252")
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BYTES_EXAMINED = 4 * HEAD_BYTES
_MOST_FIELDS = 2000
_MOST_KNOWN_WORDS = 200
_AMOUNTS = [sign + digit for sign in "£¥" for digit in "0123456789"]
"""Words that any table may hold, and that a detector of languages takes for Polish letters."""
_NON_ASCII_FIELD = re.compile(rb"(?<![^,;\t\r\n\"])[^,;\t\r\n\"\x80-\xff]*+[\x80-\xff][^,;\t\r\n\"]*+")


def detect_encoding(content: FileContent, known_words: Iterable[str]) -> str:
    """Return the encoding. Where the file holds one of `known_words` in some code page, the others are ruled out."""
    sample = _telling_bytes(content)
    if not sample:
        return "utf-8"

    import chardet

    candidates = [*_UNICODE, *_likely_code_pages(sample, known_words)]
    found = chardet.detect(sample, include_encodings=candidates, prefer_superset=True, no_match_encoding=None)
    if found["encoding"] is None:
        raise SapwoodError("tables.not_text", file=content.name)
    return codecs.lookup(found["encoding"]).name


def as_utf8(content: FileContent, encoding: str) -> FileContent:
    """Return the text in UTF-8, with the line ends of old Macs replaced."""
    head = content.head()
    is_old_mac = b"\r" in head and b"\n" not in head
    if codecs.lookup(encoding).name in ("utf-8", "utf-8-sig") and not is_old_mac:
        return content

    with io.TextIOWrapper(content.open(), encoding, newline=None if is_old_mac else "") as text:
        blocks = iter(partial(text.read, BLOCK_BYTES), "")
        try:
            return FileContent.spool(content.name, map(str.encode, blocks))
        except UnicodeError:
            raise encoding_error(content, encoding) from None


def encoding_error(content: FileContent, encoding: str) -> SapwoodError:
    """Return the error for a file that is not in `encoding`, with the first line that shows it."""
    with io.TextIOWrapper(content.open(), encoding, errors="replace") as text:
        bad_lines = (number for number, line in enumerate(text, 1) if "\ufffd" in line)
        try:
            line = next(bad_lines, 1)
        except UnicodeError:
            line = 1
    return SapwoodError("tables.wrong_encoding", file=content.name, line=line, encoding=encoding)


def _likely_code_pages(sample: bytes, known_words: Iterable[str]) -> list[str]:
    telling = (word for word in known_words if not word.isascii())
    words = [*islice(telling, _MOST_KNOWN_WORDS), *_AMOUNTS]
    pages = [page for page in _CODE_PAGES if _holds_any(sample, words, page)]
    return pages or list(_CODE_PAGES)


def _holds_any(sample: bytes, words: list[str], encoding: str) -> bool:
    return any(word.encode(encoding, "xmlcharrefreplace") in sample for word in words)


def _telling_bytes(content: FileContent) -> bytes:
    """Return the distinct fields that are not ASCII. Shown a whole file of digits, a detector loses sight of them."""
    head = content.head()
    may_be_utf16 = head.count(0) > len(head) / 10
    if head.startswith(_BYTE_ORDER_MARKS) or may_be_utf16:
        return head

    fields: dict[bytes, None] = {}
    examined = 0
    with content.open() as file:
        while examined < _BYTES_EXAMINED:
            block = file.read(_BYTES_EXAMINED) + file.readline(BLOCK_BYTES)
            if not block:
                break
            found = _non_ascii_fields(block)
            fields.update(dict.fromkeys(found))
            examined += sum(map(len, found))
    if not fields:
        return b""
    # The detector weighs pairs of bytes. With a comma before each word, it takes fewer short GBK files for Big5.
    return b"," + b",".join(islice(fields, _MOST_FIELDS)) + b"\n"


def _non_ascii_fields(block: bytes) -> list[bytes]:
    if block.isascii():
        return []
    fields = []
    for line in block.splitlines():
        if not line.isascii():
            fields += _NON_ASCII_FIELD.findall(line)
    return fields
