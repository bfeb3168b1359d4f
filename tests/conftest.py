import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public tables, which are not part of the project."""
    folder = os.environ.get("SAPWOOD_TEST_DATA")
    if not folder:
        pytest.skip("SAPWOOD_TEST_DATA does not name a folder of public tables")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
