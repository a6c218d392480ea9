"""A worker's limits of memory and time, with work that is written to break them."""

import time

import pytest

from rotowalk.settings import Settings
from rotowalk_worker.process import WorkerProcess
from tests.processes import eventually


def hang(post):
    with post.limited(0.1):
        time.sleep(600)


def hoard(post):
    _held = b"x" * 400_000_000
    time.sleep(600)


@pytest.mark.parametrize(
    ("work", "fault"),
    [(hang, "stopped making progress"), (hoard, "needed more than 300.0MB of memory")],
)
def test_a_worker_past_its_limit_is_found_out(tmp_path, work, fault):
    worker = WorkerProcess(Settings(data=tmp_path, worker_memory="300MB"), "test", work)
    try:
        assert eventually(worker.fault) == fault
    finally:
        worker.kill()
