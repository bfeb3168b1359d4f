"""Turns argparse's complaints into our own errors. Only this module relies on argparse's wording."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from sapwood.errors import SapwoodError
from sapwood.language import Message
from sapwood.options import parsing

_REQUIRED = "the following arguments are required: "


class RaisingParser(argparse.ArgumentParser):
    """Raises `SapwoodError` where argparse would print its usage and exit."""

    def error(self, message: str) -> NoReturn:
        _, _, required = message.partition(_REQUIRED)
        problem = Message("cli.required", names=required) if required else message
        raise SapwoodError("cli.usage", problem=problem, command=self.prog)

    def parse_known(self, words: Sequence[str]) -> tuple[argparse.Namespace, list[str]]:
        """Return the arguments, and the words that are none of them."""
        try:
            return self.parse_known_args(words)
        except _UnreadableValue as error:
            raise SapwoodError(error.message) from None


class _UnreadableValue(Exception):
    """Carries our own message past argparse, which would replace that of a ValueError."""

    def __init__(self, message: Message) -> None:
        self.message = message


def explaining_reader(option: str, read: parsing.Reader) -> parsing.Reader:
    """Return a `type` for a `RaisingParser`, which says what form it takes when it refuses a value."""

    def read_or_explain(text: str) -> Any:
        try:
            return read(text)
        except SapwoodError as error:
            raise _UnreadableValue(error.message) from None
        except ValueError:
            message = Message("cli.bad_value", option=option, value=text, form=parsing.expected_form(read))
            raise _UnreadableValue(message) from None

    return read_or_explain
