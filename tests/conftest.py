import pytest
from hypothesis import settings

from tests.hub import new_machine

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with new_machine(tmp_path, monkeypatch) as hub:
        yield hub
