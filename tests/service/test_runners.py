from tests.processes import redis_server, serving, working
from tests.service.api import Api
from tests.service.journey import upload_to_download


def test_upload_to_download_with_the_servers_own_workers(api, clip):
    upload_to_download(api, clip)


def test_upload_to_download_through_redis(tmp_path, clip):
    with (
        redis_server() as redis,
        serving(tmp_path, redis=redis) as service,
        working(tmp_path, redis),
        Api(service) as api,
    ):
        upload_to_download(api, clip)
