import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

import sapwood.cli.commands.app
from tests.cli import running


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C cannot be sent to one process")
def test_the_link_is_printed_at_once_and_ctrl_c_ends_quietly(tmp_path):
    command = [sys.executable, "-m", "sapwood", "app", "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            link = process.stdout.readline().strip()
            assert "Drop your table here" in httpx.get(link, trust_env=False, timeout=60).text
        finally:
            process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, out) == (0, "")
    assert len(err.splitlines()) == 1 and str(tmp_path / "sapwood-runs") in err


def test_a_busy_or_impossible_port_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port, words in ((taken.getsockname()[1], "is in use"), (70_000, "1 to 65535")):
            finished = running.sapwood("app", "--no-browser", "--port", port, "--out", tmp_path)
            assert finished.status == 2 and words in finished.err


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(sapwood.cli.commands.app, "find_spec", lambda name: None)
    finished = running.sapwood("app")
    assert finished.status == 2 and "'app' extra" in finished.err


def test_iris_needs_no_compiler_and_warming_up_leaves_no_kernel_to_compile(tmp_path):
    check = """
import gc, pathlib, sys
from sapwood.app import warm_up
from sapwood.kernels.runtime import kernel
from tests.app.serving import serving

with serving(pathlib.Path(sys.argv[1])) as app:
    run = app.train(app.example())
    app.get(run + "/downloads").raise_for_status()
    app.post(run + "/predict/row").raise_for_status()
print("numba" in sys.modules)
warm_up.use_every_kernel()
print([each.function.__name__ for each in gc.get_objects() if type(each) is kernel and each.dispatcher is None])
"""
    command = [sys.executable, "-c", check, tmp_path]
    project = Path(__file__).parents[2]
    assert subprocess.run(command, cwd=project, capture_output=True, text=True).stdout.split() == ["False", "[]"]
