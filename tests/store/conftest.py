from contextlib import closing

import pytest

from rotowalk.settings import Settings
from rotowalk.store.store import open_store
from tests.store.bench import Bench


@pytest.fixture
def store(tmp_path):
    with closing(open_store(Settings(data=tmp_path, database=None, storage=None))) as store:
        yield store


@pytest.fixture
def bench(store):
    return Bench(store)
