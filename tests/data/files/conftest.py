import itertools

import pytest

from sapwood.data.files.formats.text import blocks


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a new file, and return its path."""
    numbers = itertools.count()

    def write(content, suffix=".csv", encoding="utf-8"):
        path = tmp_path / f"table [{next(numbers)}]{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a short file behave as a long one does."""
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 300)
