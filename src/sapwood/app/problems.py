"""What can go wrong in the app, and what the person is told."""

from sapwood.errors import SapwoodError
from sapwood.language import Message

EXPECTED_ERRORS = (SapwoodError, MemoryError, OSError)
"""Any other is a fault of ours."""


class NotFound(LookupError):
    """There is no such table, run or file, or there is no longer."""


def error_message(error: Exception) -> Message:
    if isinstance(error, SapwoodError):
        return error.message
    if isinstance(error, MemoryError):
        return Message("cli.out_of_memory")
    if isinstance(error, OSError):
        return Message("cli.system_error", reason=error.strerror or str(error))
    return Message("app.our_fault", reason=type(error).__name__)
