"""Results go to standard output; notes and progress go to standard error."""

import sys
from typing import Any, Self

from sapwood.cli.progress_bar import ProgressBar
from sapwood.kernels.runtime import compile_listeners
from sapwood.language import Language, Message, say

# A cell of the user's table must not be able to steer the terminal.
_CONTROL_CODES = (*range(32), *range(127, 160))
_ESCAPES = {code: f"\\x{code:02x}" for code in _CONTROL_CODES if chr(code) not in "\n\t"}


class Console:
    def __init__(self, lang: Language) -> None:
        self.lang: Language = lang
        self.quiet = False
        self.json = False
        self.progress = ProgressBar()
        self._notes: list[str] = []
        self._has_said_compiling = False

    def __enter__(self) -> Self:
        compile_listeners.append(self._say_compiling)
        return self

    def __exit__(self, *_: object) -> None:
        compile_listeners.remove(self._say_compiling)
        self.progress.close()

    def result(self, text: str, data: dict[str, Any]) -> None:
        """Print `text` for a person or, under --json, `data` for a program."""
        self.progress.close()
        if self.json:
            import msgspec

            encoded = msgspec.json.encode({"notes": self._notes} | data)
            self.verbatim(msgspec.json.format(encoded) + b"\n")
        elif text:
            print(text.rstrip("\n").translate(_ESCAPES))

    def verbatim(self, content: bytes) -> None:
        """Print bytes as they are, whatever the console's code page."""
        sys.stdout.flush()
        sys.stdout.buffer.write(content)

    def say(self, key: str, /, **values: Any) -> str:
        return say(key, self.lang, **values)

    def note(self, message: Message) -> None:
        text = message.text(self.lang)
        self._notes.append(text)
        self._print_aside(text)

    def error(self, message: Message) -> None:
        text = f"sapwood: {message.text(self.lang)}"
        print(text.translate(_ESCAPES), file=sys.stderr)

    def allow_progress(self) -> None:
        if not self.quiet and sys.stderr.isatty():
            self.progress.show_soon()

    def _print_aside(self, text: str) -> None:
        if not self.quiet:
            with self.progress.lock:
                print(text.translate(_ESCAPES), file=sys.stderr, flush=True)

    def _say_compiling(self) -> None:
        if not self._has_said_compiling:
            self._has_said_compiling = True
            self._print_aside(self.say("cli.compiling"))
