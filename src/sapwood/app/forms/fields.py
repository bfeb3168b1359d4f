"""How fields are named, and how their text is read."""

import json
from typing import Any

from sapwood.app.stored import Form
from sapwood.errors import SapwoodError
from sapwood.language import Message
from sapwood.options import parsing


def field_key(*names: object) -> str:
    """Return columns or classes as a field's name or value, which survives the browser's rewriting of line breaks."""
    return json.dumps([str(name) for name in names])


def field_text(form: Form, name: str) -> str:
    return form.get(name, "").strip()


def read_field(text: str, read: parsing.Reader, label: Message) -> Any:
    """Return a field's value, or refuse it under the label that the page gives it."""
    try:
        return read(text)
    except SapwoodError:
        raise
    except ValueError:
        raise SapwoodError("app.bad_value", option=label, value=text, form=parsing.expected_form(read)) from None
