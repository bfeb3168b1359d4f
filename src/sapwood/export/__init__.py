"""A model as text, rules or code. Each answers exactly as the model does, or is refused."""

from importlib import import_module
from typing import TYPE_CHECKING

from sapwood.errors import SapwoodError, suggestion
from sapwood.language import Language

if TYPE_CHECKING:
    from sapwood.model.model import Model

FORMATS = {
    "text": ".txt",
    "rules": ".txt",
    "dict": ".txt",
    "dot": ".dot",
    "python": ".py",
    "sql": ".sql",
    "matlab": ".m",
    "view": ".txt",
}
"""Each format's usual file suffix."""
DIALECTS = ("sqlite", "postgres", "mysql", "duckdb", "sqlserver", "spark", "bigquery")
"""The first is the default."""

# By name, so that a format loads only what it needs.
_WRITERS = {
    "text": ("describe.text", "tree_text"),
    "rules": ("describe.rules", "rules_text"),
    "dict": ("export.nested", "dict_text"),
    "dot": ("export.dot", "dot_text"),
    "python": ("export.python", "python_text"),
    "matlab": ("export.matlab", "matlab_text"),
    "view": ("describe.text", "view_text"),
}
_DIALECT_ALIASES = {"postgresql": "postgres", "mariadb": "mysql", "tsql": "sqlserver", "mssql": "sqlserver"}


def export(
    model: "Model",
    to: str,
    lang: Language = "en",
    dialect: str | None = None,
    table: str | None = None,
    proba: bool = False,
) -> str:
    """Return the model in the format `to`. The last three options are SQL's; Python and MATLAB always give shares."""
    if to not in FORMATS:
        raise SapwoodError("settings.unknown", option="to", value=to, hint=suggestion(to, FORMATS))
    if to == "sql":
        from sapwood.export.sql import sql_text

        return sql_text(model, lang, _dialect(dialect), "data" if table is None else table, proba)
    given = {"dialect": dialect is not None, "table": table is not None}
    given["proba"] = proba and to not in ("python", "matlab")
    for option, is_given in given.items():
        if is_given:
            raise SapwoodError("export.not_honoured", option=option, format=to)
    module, function = _WRITERS[to]
    return getattr(import_module(f"sapwood.{module}"), function)(model, lang)


def _dialect(given: str | None) -> str:
    name = DIALECTS[0] if given is None else "".join(filter(str.isalnum, str(given).lower()))
    name = _DIALECT_ALIASES.get(name, name)
    if name not in DIALECTS:
        raise SapwoodError("settings.unknown", option="dialect", value=given, hint=suggestion(given, DIALECTS))
    return name
