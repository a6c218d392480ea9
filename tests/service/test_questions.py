"""The interactive worker, with a line that the test holds."""

import pytest

from rotowalk.errors import FrameOutOfRange, NotFound
from rotowalk.store import trash, videos
from tests.service.works import ask_for_picture, ingested


def test_an_error_keeps_its_kind_on_the_way_from_the_worker(post, clip):
    video = ingested(post, clip.file)
    with pytest.raises(FrameOutOfRange, match="0 to 23"):
        ask_for_picture(post, video.id, 24)
    with post.store.writing() as db:
        trash.put(db, videos.get(db, video.id))
    with pytest.raises(NotFound, match="no video"):
        ask_for_picture(post, video.id, 0)
