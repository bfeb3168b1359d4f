"""`sapwood show`."""

from argparse import Namespace

from sapwood.cli.console import Console
from sapwood.describe.text import tree_text
from sapwood.export import export
from sapwood.model.file.reading import load_model


def run(arguments: Namespace, console: Console) -> None:
    model = load_model(arguments.model)
    text = export(model, "view", console.lang) if arguments.view else tree_text(model, console.lang, abridge=True)
    fields: dict[str, object] = {"leaves": model.tree.n_leaves, "text": text}

    if arguments.working:
        from sapwood.describe.working.text import working_text

        text += "\n" + working_text(model, console.lang)
        fields["columns"] = model.names
        fields["working"] = list(model.working.values())
    console.result(text, fields)
