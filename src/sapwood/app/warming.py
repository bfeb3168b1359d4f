"""Gets the engine and the pictures ready while the person is still choosing.

Compiling is left to another process, which fills the disk cache. Here it would slow every page, and a tiny table, which
needs no compiled code, would queue for the compiler behind it.
"""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from sapwood.data.bins import FEWEST_ROWS_BINNED
from sapwood.data.dataset import make_dataset
from sapwood.data.frames.features import encode_new
from sapwood.kernels.runtime import interpreted
from sapwood.model.model import Model
from sapwood.model.prediction import predict
from sapwood.search.run import SearchRequest, run_search
from sapwood.validate.folds import Validation, make_folds

_REQUESTS = (SearchRequest(), SearchRequest("c45"), SearchRequest("fitctree", {"ccp_alpha": "path"}, "roc_auc"))


@contextmanager
def warming_up() -> Iterator[None]:
    silent = subprocess.DEVNULL
    # -P keeps the person's own files, such as a random.py, from being imported.
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__], stdin=silent, stdout=silent, stderr=silent
    ) as compiler:
        threading.Thread(target=_warm_this_process, args=[compiler], daemon=True).start()
        try:
            yield
        finally:
            compiler.kill()


def _warm_this_process(compiler: subprocess.Popen[bytes]) -> None:
    from sapwood.app.artifacts import DRAWING
    from sapwood.plot.painting.files import render
    from sapwood.plot.tree.picture import plot_tree

    with interpreted():
        model = _train(SearchRequest(options={"max_splits": 1}), n_rows=12)
    with DRAWING:
        render(plot_tree(model), "png")
    if compiler.wait() == 0:
        use_every_kernel()


def use_every_kernel() -> None:
    for request in _REQUESTS:
        _train(request, 4 * FEWEST_ROWS_BINNED)


def _train(request: SearchRequest, n_rows: int) -> Model:
    rows = np.arange(n_rows)
    table = {"number": np.where(rows % 7, rows, np.nan), "category": np.array(list("abc"))[rows % 3]}
    dataset = make_dataset(table, (rows > n_rows / 2) & (rows % 3 > 0))
    model = run_search(dataset, request, make_folds(dataset, Validation(folds=2))).model
    predict(model.tree, encode_new(table, model))
    return model


if __name__ == "__main__":
    use_every_kernel()
