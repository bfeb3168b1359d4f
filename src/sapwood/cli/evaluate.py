"""`sapwood evaluate`."""

import math
from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from sapwood import disk
from sapwood.cli.arguments import filled, input_files, picture_formats
from sapwood.cli.console import Console, aligned
from sapwood.data.files import ReadOptions, write_table
from sapwood.errors import SapwoodError
from sapwood.language import Message
from sapwood.model.file.reading import load_model
from sapwood.threads import count_threads
from sapwood.validate.classes.evaluation import COUNTS, ClassEvaluation
from sapwood.validate.scores import SCORES
from sapwood.workflow.pictures import save_pictures
from sapwood.workflow.predicting import evaluate_file
from sapwood.workflow.results import evaluation_result
from sapwood.workflow.training import compiled_if_worth_it


def run(arguments: Namespace, console: Console) -> None:
    if arguments.pictures and not arguments.out:
        raise SapwoodError("cli.needs_option", option="--pictures", other="--out")
    pictures = [f"{name}.{suffix}" for suffix in picture_formats(arguments) or ["png"] for name in ("confusion", "roc")]
    names = ["confusion.csv", "measures.csv", *pictures] if arguments.out else []
    for name in names:
        disk.check_output(Path(arguments.out, name), input_files(arguments))
    model = load_model(arguments.model)
    if arguments.target:
        column = msgspec.structs.replace(model.target.column, name=arguments.target)
        model = replace(model, target=replace(model.target, column=column))
    options, threads = filled(ReadOptions, arguments), count_threads(arguments.jobs)
    evaluation = evaluate_file(model, arguments.data, options, threads, console.listener())
    with compiled_if_worth_it(evaluation.answers.n_groups * len(evaluation.classes) // 4):
        if names:
            _save(evaluation, Path(arguments.out), pictures, console)
            console.note(Message("cli.saved_in", folder=arguments.out, names=names))
        data = {"rows": evaluation.n_rows, **evaluation_result(evaluation)}
        data["roc"] = {
            str(each.label): {
                "false_positive_rate": each.false_positive_rate.tolist(),
                "true_positive_rate": each.true_positive_rate.tolist(),
            }
            for each in evaluation.roc
        }
        console.result(_text(evaluation, console), data)


def _save(evaluation: ClassEvaluation, folder: Path, pictures: list[str], console: Console) -> None:
    from sapwood.plot.catalogue import PICTURES

    write_table(evaluation.confusion_frame(), folder / "confusion.csv")
    write_table(evaluation.measures_frame(), folder / "measures.csv")
    drawings = {
        folder / name: partial(PICTURES[Path(name).stem].plot, evaluation, lang=console.lang) for name in pictures
    }
    save_pictures(drawings, console.note)


def _text(evaluation: ClassEvaluation, console: Console) -> str:
    classes = [str(name) for name in evaluation.classes]
    confusion = [[name, *map(_count, row)] for name, row in zip(classes, evaluation.confusion.tolist(), strict=True)]
    measures = [
        [console.say(f"scores.{name}"), *map(_count if name in COUNTS else _rate, line.tolist())]
        for name, line in evaluation.measures.items()
    ]
    areas = {curve.label: curve.auc for curve in evaluation.roc}
    by_class = [_rate(areas.get(name, math.nan)) for name in evaluation.classes]
    measures.append([console.say("scores.roc_auc"), *by_class, _rate(evaluation.macro_auc), ""])
    scores = [
        [SCORES[name].title.text(console.lang), _rate(SCORES[name].shown(score))]
        for name, score in evaluation.scores.items()
    ]
    return "\n\n".join(
        (
            console.say("cli.evaluated", count=evaluation.n_rows) + "\n" + aligned(scores),
            aligned([[console.say("cli.confusion_corner"), *classes], *confusion]),
            aligned([["", *classes, console.say("scores.macro"), console.say("scores.micro")], *measures]),
        )
    )


def _count(amount: float) -> str:
    return f"{amount:,.2f}".removesuffix(".00")


def _rate(rate: float) -> str:
    return "-" if math.isnan(rate) else f"{rate:.4f}"
