"""A SELECT that gives every row of a table back with its prediction."""

import re

from sapwood.errors import SapwoodError
from sapwood.export.programs import about, tie_order
from sapwood.export.sql_cases import case_expression
from sapwood.export.sql_dialects import Speller
from sapwood.export.sql_sums import blended_scores
from sapwood.export.sql_tests import Tests
from sapwood.language import Language
from sapwood.language.spelling import one_line
from sapwood.model.model import Model
from sapwood.targets.classes.statistics import TIE

_MOST_BLENDED_CLASSES = 500


def sql_text(model: Model, lang: Language, dialect: str, table: str, proba: bool) -> str:
    speller = Speller(dialect)
    _refuse_lookalikes(model, speller)
    tests, source = Tests(model, speller), ".".join(map(speller.identifier, table.split(".")))
    select = (_blending_select if model.tree.shares_rows else _plain_select)(tests, source, proba)
    return f"-- {about(model, 'export.sql_about', lang, dialect=speller.dialect.title)}\n{select};\n"


def _plain_select(tests: Tests, source: str, proba: bool) -> str:
    tree, speller, columns = tests.model.tree, tests.speller, []
    if proba:
        for name, shares in zip(_share_names(tests), tree.outputs.T, strict=True):
            columns.append(f"{case_expression(tests, list(map(speller.share, shares.tolist())))} AS {name}")
    classes = speller.classes(tests.model.target.column)
    prediction = case_expression(tests, [classes[label] for label in tree.statistics.answers.tolist()])
    return _select([*columns, f"{prediction} AS prediction"], source)


def _blending_select(tests: Tests, source: str, proba: bool) -> str:
    """The scores must be named to be compared, and databases differ in how such names can be kept to the query."""
    model, speller, dialect = tests.model, tests.speller, tests.speller.dialect
    if len(model.classes) > _MOST_BLENDED_CLASSES:
        raise SapwoodError("export.sql_too_many_classes", count=len(model.classes), most=_MOST_BLENDED_CLASSES)
    scores, shown = blended_scores(tests), _share_names(tests)
    names = shown if dialect.scores == "returned" else [f"sapwood_score_{k}" for k in range(len(scores))]
    classes, order = speller.classes(model.target.column), tie_order(model)
    named, best = _named(scores, names), _first_best([names[k] for k in order], [classes[k] for k in order], speller)
    if dialect.scores == "correlated":
        inner = ",\n  ".join(named)
        prediction = f"(SELECT {best}\n  FROM (SELECT\n  {inner}\n  {dialect.fence}) AS t)"
        return _select([*_named(scores, shown) * proba, f"{prediction} AS prediction"], source)
    source = "\n".join(filter(None, ["(", _select(named, source), dialect.fence, ")"]))
    prediction = f"{best} AS prediction"
    if dialect.scores == "returned":
        return _select([prediction], source)
    return _select([*_named(names, shown) * proba, prediction], source, f"t.* EXCLUDE ({', '.join(names)})")


def _named(expressions: list[str], names: list[str]) -> list[str]:
    return [f"{expression} AS {name}" for expression, name in zip(expressions, names, strict=True)]


def _first_best(names: list[str], classes: list[str], speller: Speller) -> str:
    """Once the earlier classes have failed, the highest score is among the rest, so each need only face those."""
    clauses, tie = [], speller.share(TIE)
    for k, name in enumerate(names[:-1]):
        condition = " AND ".join(f"t.{name} >= t.{later} - {tie}" for later in names[k + 1 :])
        clauses.append(f"    WHEN {condition} THEN {classes[k]}")
    return "\n".join(["CASE", *clauses, f"    ELSE {classes[-1]}", "  END"]) if clauses else classes[0]


def _select(columns: list[str], source: str, given: str = "t.*") -> str:
    return ",\n  ".join([f"SELECT\n  {given}", *columns]) + f"\nFROM {source} AS t"


def _share_names(tests: Tests) -> list[str]:
    """Name them as `predict` does, or by the classes' places if the database would confuse or refuse those names."""
    model, speller = tests.model, tests.speller
    taken = {speller.folded(name) for name in (*model.source.names, *model.names)}
    names = [f"probability_{level}" for level in model.classes]
    usable = r"[\w ]{1,63}(?<! )" if speller.name == "bigquery" else r"[^\x00-\x1f$]{1,63}(?<! )"
    stem = "probability"
    while len(set(map(speller.folded, names)) - taken) < len(names) or not all(re.fullmatch(usable, n) for n in names):
        stem += "_"
        names, usable = [f"{stem}{k}" for k in range(len(names))], r"\w+"
    return list(map(speller.identifier, names))


def _refuse_lookalikes(model: Model, speller: Speller) -> None:
    """A database that ignores case in names would quietly test the wrong column."""
    tested = {speller.folded(model.columns[j].name): model.columns[j].name for j in model.tested_columns}
    for column in model.columns:
        twin = tested.get(speller.folded(column.name), column.name)
        if twin != column.name:
            names = {"first": one_line(twin), "second": one_line(column.name)}
            raise SapwoodError("export.sql_same_name", dialect=speller.dialect.title, **names)
