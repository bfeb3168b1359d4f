"""`sapwood plot`."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from sapwood import disk
from sapwood.cli.console import Console
from sapwood.cli.listener import console_listener
from sapwood.errors import SapwoodError
from sapwood.language import Message
from sapwood.model.file.reading import load_model
from sapwood.model.model import Model
from sapwood.plot.catalogue import PICTURES
from sapwood.plot.painting.files import check_picture_path
from sapwood.plot.tree.picture import plot_tree
from sapwood.workflow.pictures import save_pictures


def run(arguments: Namespace, console: Console) -> None:
    path = Path(arguments.out)
    check_picture_path(path)
    disk.check_output(path, [arguments.model, arguments.highlight])
    if arguments.max_depth is not None and arguments.max_depth < 0:
        raise SapwoodError("settings.not_a_count", option="--max-depth", value=arguments.max_depth, least=0)

    model = load_model(arguments.model)
    node = _highlighted_node(model, arguments)
    if arguments.importance:
        draw = partial(PICTURES["importance"].plot, model, lang=console.lang)
    else:
        draw = partial(plot_tree, model, max_depth=arguments.max_depth, highlight=node, lang=console.lang)
    save_pictures({path: draw}, console_listener(console, with_progress=False))

    console.note(Message("cli.wrote", path=arguments.out))
    console.result("", {"out": arguments.out})


def _highlighted_node(model: Model, arguments: Namespace) -> int | None:
    if not arguments.highlight:
        return None
    from sapwood.workflow.predicting import node_of_row

    return node_of_row(model, arguments.highlight, arguments.row)
