import json
import socket

import pytest
from sklearn.base import clone
from sklearn.datasets import make_classification

from sapwood import TreeSearchCV
from sapwood.data.dataset import make_dataset
from sapwood.search.run import SearchRequest, run_search
from sapwood.validate.folds import Validation, make_folds
from tests.cli.running import sapwood

distributed = pytest.importorskip("distributed")
X, Y = make_classification(20_000, 10, n_informative=6, n_classes=3, flip_y=0.1, random_state=0)


@pytest.fixture(scope="module")
def client():
    TreeSearchCV().fit(X[:500], Y[:500])  # Fills the kernels' cache, which the workers share.
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(processes=True, **options) as cluster, distributed.Client(cluster) as client:
        yield client


def test_the_command_and_python_give_the_same_result_on_a_cluster(client, tmp_path):
    local, remote = (clone(TreeSearchCV(client=each)).fit(X, Y) for each in (None, client))
    assert (local.cv_results_["pooled_test_score"] == remote.cv_results_["pooled_test_score"]).all()
    assert local.expected_score_ == remote.expected_score_
    runs = [
        sapwood("tune", "--json", "--out", tmp_path, *more) for more in ([], ["--cluster", client.scheduler.address])
    ]
    assert json.loads(runs[0].out) == json.loads(runs[1].out)


def test_a_worker_killed_mid_run_changes_nothing(client):
    import psutil

    dataset = make_dataset(X, Y)
    request = SearchRequest(options={"max_splits": [5, 50, None]})
    folds = make_folds(dataset, Validation(repeats=4))
    victim = psutil.Process(min(client.run(psutil.os.getpid).values()))

    def kill_early(done, planned):
        if done == 3:
            victim.kill()

    remote = run_search(dataset, request, folds, client=client, progress=kill_early)
    assert not victim.is_running()
    assert (remote.scores == run_search(dataset, request, folds, threads=2).scores).all()


def test_an_unreachable_scheduler_is_a_clear_error(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        run = sapwood("tune", "--out", tmp_path, "--cluster", f"tcp://127.0.0.1:{unused.getsockname()[1]}")
    assert run.status == 2
    assert "No Dask scheduler answers" in run.err
