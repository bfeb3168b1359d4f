"""The command line's grammar. Its help comes from the catalogue, and building it imports nothing heavy."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from sapwood.errors import SapwoodError, suggestion
from sapwood.language import LANGUAGES, Language, Message, choose_language, say
from sapwood.options import parsing
from sapwood.version import __version__

Options = dict[str, dict[str, Any]]


def _taking(metavar: str, read: Callable[[str], Any] = str, **more: Any) -> dict[str, Any]:
    return {"metavar": metavar, "type": read, **more}


_NAMES = _taking("A,B", parsing.names, action="extend")
_COLUMN, _COUNT, _SIZES = _taking("COLUMN"), _taking("N", int), _taking("N", parsing.whole_numbers)
_FLAG, _SWITCH = {"action": "store_true"}, {"action": argparse.BooleanOptionalAction}
_AMOUNTS = _taking("CLASS=N", parsing.amounts, action="append")

FILE: Options = {
    "--names": _NAMES,
    "--header": _SWITCH,
    "--sheet": _taking("SHEET"),
    "--encoding": _taking("NAME"),
    "--separator": _taking("MARK"),
    "--decimal": _taking("MARK"),
    "--missing": _NAMES,
    "--date-order": _taking("ORDER"),
}
COLUMNS: Options = {
    "--target": _COLUMN,
    "--features": _NAMES,
    "--ignore": _NAMES,
    "--categorical": _NAMES,
    "--weight": _COLUMN,
}
TREE: Options = {
    "--algorithm": _taking("NAME", str.lower, default="cart"),
    "--criterion": _taking("NAME", parsing.words),
    "--max-splits": _SIZES,
    "--max-depth": _SIZES,
    "--min-samples-split": _SIZES,
    "--min-samples-leaf": _SIZES,
    "--min-weight-fraction-leaf": _taking("SHARE", float),
    "--ccp-alpha": _taking("ALPHA", parsing.decimals),
    "--merge-leaves": _SWITCH,
    "--confidence": _taking("FACTOR", parsing.decimals),
    "--prune": _SWITCH,
    "--subtree-raising": _SWITCH,
    "--class-weight": _AMOUNTS,
    "--prior": _AMOUNTS,
    "--cost": _AMOUNTS,
    "--class-order": _NAMES,
}
SEARCH: Options = {
    "--folds": _COUNT,
    "--repeats": _COUNT,
    "--holdout": _taking("SHARE", float),
    "--group": _COLUMN,
    "--time": _COLUMN,
    "--keep-copies-together": _SWITCH,
    "--scoring": _taking("NAME"),
    "--select": _taking("RULE", parsing.selection, default="simplest"),
    "--seed": _taking("N", int, default=0),
    "--cluster": _taking("ADDRESS"),
}
OUTPUT: Options = {"--json": _FLAG, "--lang": {"choices": LANGUAGES}, "--quiet": _FLAG}

_DATA, _MODEL, _JOBS = {"data": _taking("DATA")}, {"model": _taking("MODEL")}, {"--jobs": _COUNT}
_FILE_OUT, _FOLDER_OUT, _NEEDED_OUT = _taking("FILE"), _taking("DIR"), _taking("FILE", required=True)
_PICTURES = {"--pictures": _taking("FORMATS", parsing.names, default=[])}
COMMANDS: dict[str, dict[str, Options]] = {
    "tune": {
        "own": {
            "data": _taking("DATA", nargs="?", default="example:iris"),
            "--predict": _taking("NEW"),
            "--predict-sheet": _taking("SHEET"),
            "--out": _FOLDER_OUT,
            **_PICTURES,
            "--out-of-fold": _FLAG,
            **_JOBS,
        },
        **{"columns": COLUMNS, "tree": TREE, "search": SEARCH, "file": FILE},
    },
    "fit": {"own": {**_DATA, "--out": _NEEDED_OUT, **_JOBS}, "columns": COLUMNS, "tree": TREE, "file": FILE},
    "predict": {
        "own": {**_MODEL, **_DATA, "--out": _FILE_OUT, "--proba": _FLAG, "--explain": _FLAG, **_JOBS},
        "file": FILE,
    },
    "evaluate": {
        "own": {**_MODEL, **_DATA, "--target": _COLUMN, "--out": _FOLDER_OUT, **_PICTURES, **_JOBS},
        "file": FILE,
    },
    "show": {"own": {**_MODEL, "--working": _FLAG, "--view": _FLAG}},
    "plot": {
        "own": {
            **_MODEL,
            "--out": _NEEDED_OUT,
            "--max-depth": _COUNT,
            "--highlight": _taking("DATA"),
            "--row": _taking("N", int, default=1),
            "--importance": _FLAG,
        }
    },
    "export": {
        "own": {
            **_MODEL,
            "--to": _taking("FORMAT", str.lower, required=True),
            "--out": _FILE_OUT,
            "--dialect": _taking("NAME"),
            "--table": _taking("NAME"),
            "--proba": _FLAG,
        }
    },
    "inspect": {"own": _DATA, "columns": COLUMNS, "file": FILE},
    "app": {"own": {"--port": _taking("N", int), "--no-browser": _FLAG, "--out": _FOLDER_OUT, **_JOBS}},
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        required = message.partition("the following arguments are required: ")[2]
        problem = Message("cli.required", names=required) if required else message
        raise SapwoodError("cli.usage", problem=problem, command=self.prog)


class _Unreadable(Exception):
    """Carries our own message past argparse, which would replace that of a ValueError."""


def language_of(words: Sequence[str]) -> Language:
    """Find `--lang` before parsing, so that help and mistakes are in it too."""
    pairs = " ".join(words).replace("--lang=", "--lang ") + " "
    return choose_language(next((lang for lang in LANGUAGES if f"--lang {lang} " in pairs), None))


def parse(words: Sequence[str], lang: Language) -> argparse.Namespace:
    words = list(words)
    if words[:1] == ["--lang"] or (words and words[0].startswith("--lang=")):
        taken = 2 if words[0] == "--lang" else 1
        words = words[taken:] + words[:taken] * bool(words[taken:])
    if not words or words[0] in ("-h", "--help", "help", "--version"):
        print(f"sapwood {__version__}" if words[:1] == ["--version"] else _overview(lang))
        raise SystemExit
    command = words[0]
    if command not in COMMANDS:
        raise SapwoodError("cli.unknown_command", name=command, hint=suggestion(command, COMMANDS))
    groups = COMMANDS[command] | {"output": OUTPUT}
    try:
        arguments, unknown = _command_parser(command, groups, lang).parse_known_args(words[1:])
    except _Unreadable as error:
        raise SapwoodError(error.args[0]) from None
    if unknown and not unknown[0].startswith("-"):
        raise SapwoodError("cli.extra_word", name=unknown[0], command=command)
    if unknown:
        known = [name for options in groups.values() for name in options if name.startswith("--")]
        name = unknown[0].partition("=")[0]
        raise SapwoodError("cli.unknown_option", name=name, command=command, hint=suggestion(name, known))
    arguments.command = command
    return arguments


def _overview(lang: Language) -> str:
    commands = "\n".join(f"  {command:<10}{say(f'help.{command}', lang)}" for command in COMMANDS)
    return say("help.overview", lang, commands=commands)


def _command_parser(command: str, groups: dict[str, Options], lang: Language) -> argparse.ArgumentParser:
    wanted = [
        (f"{name} " if name.startswith("--") else "") + (f"[{spec['metavar']}]" if "nargs" in spec else spec["metavar"])
        for name, spec in groups["own"].items()
        if spec.get("required") or not name.startswith("--")
    ]
    usage = " ".join([f"sapwood {command}", *wanted, say("help.options", lang)])
    description = say(f"help.{command}", lang)
    parser = _Parser(f"sapwood {command}", usage, description, add_help=False, allow_abbrev=False)
    for title, options in groups.items():
        group = parser.add_argument_group(say(f"help.group_{title}", lang))
        for name, spec in options.items():
            key = name.lstrip("-").replace("-", "_")
            key = f"{command}_{key}" if key == "out" or (command, key) == ("plot", "max_depth") else f"option_{key}"
            reading: dict[str, Any] = {"type": _explained(name, spec["type"])} if "type" in spec else {}
            group.add_argument(name, **spec | reading, help=say(f"help.{key}", lang).replace("%", "%%"))
    group.add_argument("-h", "--help", action="help", help=say("help.option_help", lang))
    return parser


def _explained(option: str, read: Callable[[str], Any]) -> Callable[[str], Any]:
    def read_or_explain(text: str) -> Any:
        try:
            return read(text)
        except SapwoodError as error:
            raise _Unreadable(error.message) from None
        except ValueError:
            form = Message(f"cli.form_{read.__name__}")
            raise _Unreadable(Message("cli.bad_value", option=option, value=text, form=form)) from None

    return read_or_explain
