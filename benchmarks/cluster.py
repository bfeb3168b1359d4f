"""What Dask adds to a search: `python -m benchmarks.cluster` sets two local workers against two threads."""

from distributed import Client, LocalCluster

from benchmarks.timing import continuous, print_table, seconds, spell
from sapwood import TreeSearchCV


def measured(client):
    for n_rows in (10_000, 100_000, 1_000_000):
        X, y = continuous(n_rows)
        searches = (TreeSearchCV(n_jobs=2), TreeSearchCV(n_jobs=2, client=client))
        yield f"{n_rows:,}", *(spell(seconds(lambda s=s, X=X, y=y: s.fit(X, y), warm=n_rows < 10**6)) for s in searches)


if __name__ == "__main__":
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as connected:
        print_table(["Rows", "Two threads", "Two workers"], measured(connected))
