import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real networks. Tests that need it skip without it."""
    folder = os.environ.get("MULTISCALE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("MULTISCALE_DATA does not name a folder")
    return Path(folder).resolve()
