import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sapwood.disk import atomic_path, check_output, new_folder, write_text
from sapwood.errors import SapwoodError

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and devices")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.xlsx"
    path.write_text("old")
    return path


def test_text_is_utf8_with_plain_line_ends_and_folders_are_made(tmp_path):
    write_text(tmp_path / "new" / "a.txt", "树\n")
    assert [(path.name, path.read_bytes()) for path in (tmp_path / "new").iterdir()] == [("a.txt", "树\n".encode())]


@pytest.mark.parametrize(
    ("failure", "seen", "words"),
    [
        (KeyboardInterrupt("stop"), KeyboardInterrupt, "stop"),
        (OSError(errno.ENOSPC, "No space"), SapwoodError, "disk is full"),
        (PermissionError(errno.EACCES, "Denied"), SapwoodError, "read-only"),
    ],
)
def test_a_failure_leaves_the_old_file_and_nothing_else(old, failure, seen, words):
    with pytest.raises(seen, match=words), atomic_path(old) as temporary:
        temporary.write_text("half")
        raise failure
    assert (list(old.parent.iterdir()), old.read_text()) == ([old], "old")


def test_a_sudden_death_leaves_the_old_file(old):
    code = "import os, sys, sapwood.disk as f\nwith f.atomic_path(sys.argv[1]) as t: t.write_text('half'); os._exit(9)"
    assert subprocess.run([sys.executable, "-c", code, old]).returncode == 9
    assert old.read_text() == "old"


@posix
def test_links_and_permissions_survive(old, tmp_path):
    old.chmod(0o600)
    (tmp_path / "link").symlink_to(old)
    write_text(tmp_path / "link", "new")
    assert (old.read_text(), old.stat().st_mode & 0o777, (tmp_path / "link").is_symlink()) == ("new", 0o600, True)
    write_text(tmp_path / "ours", "")
    (tmp_path / "usual").touch()
    assert (tmp_path / "ours").stat().st_mode == (tmp_path / "usual").stat().st_mode


@posix
def test_standard_output_is_written_to_and_not_replaced(tmp_path):
    code = "import sapwood.disk as f; f.write_text('/dev/stdout', 'one '); print('two')"
    with (tmp_path / "log").open("w") as log:
        subprocess.run([sys.executable, "-c", code], stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "one two\n"


@posix
def test_an_input_is_recognised_under_any_name(old, tmp_path):
    (tmp_path / "soft").symlink_to(old)
    (tmp_path / "hard").hardlink_to(old)
    for name in ("old.xlsx", "soft", "hard", "absent/../old.xlsx"):
        with pytest.raises(SapwoodError, match="is an input"):
            check_output(tmp_path / name, [None, "example:iris", str(old)])


def test_an_input_named_from_the_home_folder_is_recognised(old, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(old.parent))
    with pytest.raises(SapwoodError, match="is an input"):
        check_output(old, ["~/old.xlsx"])


def test_outputs_that_cannot_be_written_are_refused_early(old, tmp_path):
    check_output(old)
    check_output(tmp_path / "not" / "yet.csv")
    assert list(tmp_path.iterdir()) == [old]
    (tmp_path / "~$old.xlsx").touch()
    for path, words in [(tmp_path, "is a folder"), (old / "inside.csv", "Cannot write"), (old, "open in Excel")]:
        with pytest.raises(SapwoodError, match=words):
            check_output(path)


def test_a_read_only_folder_is_refused_early(tmp_path, monkeypatch):
    def refuse(*args, **kwargs):
        raise OSError(errno.EROFS, "Read-only file system")

    # Modes do not stop an administrator, as whom tests may run.
    monkeypatch.setattr(Path, "touch", refuse)
    with pytest.raises(SapwoodError, match="read-only"):
        check_output(tmp_path / "model.json")


def test_runs_at_the_same_time_get_their_own_folders(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        folders = list(pool.map(lambda _: new_folder(tmp_path, "run").name, range(4)))
    assert sorted(folders) == ["run", "run-2", "run-3", "run-4"]
