"""`sapwood fit`."""

from argparse import Namespace

from sapwood import disk
from sapwood.cli.arguments import input_files, training_data, tree_options
from sapwood.cli.console import Console
from sapwood.errors import SapwoodError
from sapwood.export import export
from sapwood.model.file.writing import save_model
from sapwood.model.model import Model
from sapwood.threads import count_threads
from sapwood.workflow.results import tree_size
from sapwood.workflow.training import fit

_MOST_LEAVES_PRINTED = 16


def run(arguments: Namespace, console: Console) -> None:
    options = {name: None if value == [None] else value for name, value in tree_options(arguments).items()}
    for name, value in options.items():
        if isinstance(value, list | range) or value == "path":
            raise SapwoodError("cli.one_value", option=name.replace("_", "-"))
    disk.check_output(arguments.out, input_files(arguments))
    model = fit(
        training_data(arguments), arguments.algorithm, options, count_threads(arguments.jobs), console.listener()
    )
    save_model(model, arguments.out)
    size = tree_size(model)
    summary = console.say(
        "cli.fitted", algorithm=arguments.algorithm, count=size["leaves"], depth=size["depth"], path=arguments.out
    )
    data = {"model": arguments.out, "target": model.target.name, "classes": model.classes, **size}
    data |= {"features": model.names, "settings": model.settings}
    console.result("\n" + "\n\n".join(filter(None, (small_tree(model, console), summary))), data)


def small_tree(model: Model, console: Console) -> str:
    """Return the tree as text if it fits a screen."""
    return export(model, "text", console.lang).rstrip() if model.tree.n_leaves <= _MOST_LEAVES_PRINTED else ""
