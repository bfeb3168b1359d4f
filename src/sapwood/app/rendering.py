"""Fills the templates. Whatever is not `Markup` is escaped."""

import re
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from sapwood.app.preview import key
from sapwood.language import Language, Message, say
from sapwood.language.spelling import one_line
from sapwood.plot.colours import category_colour
from sapwood.plot.numbers import count_text, share_text

_OPTION = re.compile(r"--([a-z]+(?:-[a-z]+)*)")
_FIELDS = {
    **{name: name for name in ("target", "sheet", "encoding", "separator", "decimal", "missing", "names", "header")},
    **dict.fromkeys(("features", "ignore", "categorical", "weight", "group", "time"), "columns"),
    "no-header": "header",
    "date-order": "date_order",
}
"""The element that does the work of each of the command's options."""


def fill(template: str, lang: Language, **values: Any) -> str:
    return _environment().get_template(template).render(lang=lang, say=partial(_say, lang), **values)


def _say(lang: Language, name: str, /, **values: Any) -> str:
    return say(name if "." in name else f"app.{name}", lang, **values)


def _linked(sentence: str) -> Markup:
    """The messages are the command's own. Where one names an option, that leads to the field for it."""

    def link(match: re.Match[str]) -> str:
        return f'<a class="option" href="#{_FIELDS[match[1]]}">{match[0]}</a>' if match[1] in _FIELDS else match[0]

    return Markup(_OPTION.sub(link, str(escape(sentence))))


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent / "templates")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.globals |= {"key": key, "class_colour": category_colour}
    environment.filters |= {
        "linked": _linked,
        "text": Message.text,
        "line": one_line,
        "amount": count_text,
        "share": share_text,
        "upper_first": lambda text: text[:1].upper() + text[1:],
        "moment": lambda seconds: f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}",
    }
    return environment
