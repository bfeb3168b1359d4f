import pytest

from tests.app.serving import serving


@pytest.fixture
def app(tmp_path):
    with serving(tmp_path / "runs") as served:
        yield served
