"""`sapwood show`."""

from argparse import Namespace

from sapwood.cli.console import Console
from sapwood.export import export
from sapwood.model.file.reading import load_model


def run(arguments: Namespace, console: Console) -> None:
    model = load_model(arguments.model)
    text = export(model, "view" if arguments.view else "text", console.lang)
    fields: dict[str, object] = {"leaves": model.tree.n_leaves, "text": text}

    if arguments.working:
        from sapwood.describe.working.text import working_text

        text += "\n" + working_text(model, console.lang)
        fields["columns"] = model.names
        fields["working"] = list(model.working.values())
    console.result(text, fields)
