import os

import pytest
from hypothesis import settings

from tests import backends
from tests.hub import new_machine

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

if workers := os.environ.get("PYTEST_XDIST_WORKER_COUNT"):
    # Each library takes a thread for each core that it sees, and those would fight over them.
    for name in "LOKY_MAX_CPU_COUNT", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM":
        os.environ[name] = str(max(1, os.process_cpu_count() // int(workers)))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with new_machine(tmp_path, monkeypatch) as hub:
        yield hub


@pytest.fixture(scope="session")
def postgres():
    with backends.postgresql() as server:
        yield server


@pytest.fixture(scope="session")
def new_bucket():
    with pytest.MonkeyPatch.context() as patch, backends.s3(patch) as new_url:
        yield new_url
