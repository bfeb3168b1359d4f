"""Which files in a folder a run wrote, and whether they are still as it left them."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from sapwood import disk

RECORD = "sapwood-files.json"
Digests = dict[str, str]
"""By the files' names."""


def read_record(folder: Path) -> Digests | None:
    """Return None if the folder has no record that can be read."""
    try:
        return msgspec.json.decode((folder / RECORD).read_bytes(), type=Digests)
    except (OSError, msgspec.DecodeError):
        return None


def claim(folder: Path, names: Iterable[str]) -> None:
    """Add files to the folder's record, as they are now."""
    record = read_record(folder) or {}
    record |= {name: digest(folder / name) for name in names}
    disk.write_bytes(folder / RECORD, msgspec.json.format(msgspec.json.encode(record, order="sorted")) + b"\n")


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
