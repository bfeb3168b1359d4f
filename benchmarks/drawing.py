"""How long the pictures and the report take, once the search is done and matplotlib is loaded."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.timing import print_table, public_file, seconds, spell
from sapwood import TreeSearchCV, read_table
from sapwood.plot.catalogue import PICTURES
from sapwood.plot.painting.files import render
from sapwood.plot.tree.picture import plot_tree
from sapwood.report import Provenance, build_report


def rows() -> Iterator[tuple[str, float]]:
    sources = {"iris": "example:iris", "adult": public_file("adult_train.csv"), "letter": public_file("letter.csv")}
    for name, source in sources.items():
        if source is None:
            continue
        table = read_table(source)
        search = TreeSearchCV().fit(table[:, :-1], table[:, -1]).search_
        yield from _jobs(name, search)


def _jobs(name, search):
    yield f"heatmap.png of {name}", seconds(lambda: render(PICTURES["heatmap"].plot(search), "png"))
    yield f"tree.png of {name}", seconds(lambda: render(plot_tree(search.model), "png"))
    # A copy has nothing cached, so the time includes growing the trees that the cells show.
    yield f"report.html of {name}", seconds(lambda: build_report(replace(search), Provenance(), "en"))


if __name__ == "__main__":
    print_table(["Job", "Time"], ([job, spell(duration)] for job, duration in rows()))
