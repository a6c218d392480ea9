from contextlib import closing

import pytest

from rotowalk.settings import Settings
from rotowalk.store.store import open_store
from tests.store.bench import Bench


@pytest.fixture(params=["embedded", "postgresql+s3"])
def places(request):
    """Every test of the store is its contract with both back ends."""
    if request.param == "embedded":
        return {"database": None, "storage": None}
    postgres, new_bucket = map(request.getfixturevalue, ("postgres", "new_bucket"))
    return {"database": postgres.new_database(), "storage": new_bucket()}


@pytest.fixture
def store(tmp_path, places):
    with closing(open_store(Settings(data=tmp_path, **places))) as store:
        yield store


@pytest.fixture
def bench(store):
    return Bench(store)
