"""Makes messages speak of the user's own file, where a job was given a copy of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sapwood.errors import SapwoodError
from sapwood.language import Message

_FILE_FIELDS = ("file", "path")


def with_file_name(message: Message, copy: str | Path, name: str) -> Message:
    """Return `message` with the user's `name` wherever it has the path or the name of our `copy`."""
    spellings = (str(copy), Path(copy).name)
    values: dict[str, Any] = {}
    for field, value in message.values.items():
        if isinstance(value, Message):
            values[field] = with_file_name(value, copy, name)
        elif field in _FILE_FIELDS and value in spellings:
            values[field] = name
        else:
            values[field] = value
    return type(message)(message.key, **values)


@contextmanager
def errors_with_file_name(copy: str | Path, name: str) -> Iterator[None]:
    try:
        yield
    except SapwoodError as error:
        raise SapwoodError(with_file_name(error.message, copy, name)) from None
