from contextlib import closing

import pytest

from rotowalk import Client
from rotowalk.settings import Settings
from rotowalk.store.store import open_store
from rotowalk_worker.post import Post
from tests.processes import serving
from tests.service.api import Api, Clip


@pytest.fixture(scope="package")
def clip(tmp_path_factory):
    return Clip.make(tmp_path_factory.mktemp("clip"), frames=24, objects=2)


@pytest.fixture(scope="package")
def long_clip(tmp_path_factory):
    """Long enough to catch a job in the middle of it."""
    return Clip.make(tmp_path_factory.mktemp("clip"), frames=150)


@pytest.fixture(scope="package")
def service(tmp_path_factory, shelf):
    with serving(tmp_path_factory.mktemp("data"), max_bytes="20MB", folders=shelf) as service:
        yield service


@pytest.fixture(scope="package")
def shelf(tmp_path_factory):
    """The folder from which the service lets videos be added in place."""
    return tmp_path_factory.mktemp("shelf")


@pytest.fixture
def client(service):
    with Client(service.url, service.token, progress=False) as client:
        yield client


@pytest.fixture(scope="package")
def api(service):
    with Api(service) as api:
        yield api


@pytest.fixture(scope="package")
def video(api, clip):
    return api.upload(clip.file)


@pytest.fixture
def session(api, video):
    path = api.session(video, quality="fast")
    api.succeeded(api.read(path)["download"])
    yield path
    api.delete(path)


@pytest.fixture
def post(tmp_path):
    """A worker's place in this process. Its blobs are not files, so it has to fetch them."""
    with closing(open_store(Settings(data=tmp_path, storage="memory:///"))) as store:
        yield Post(store, "test", [0, 0])
