import pytest

from rotowalk.errors import NotFound, StorageFailed
from rotowalk.store import blobs
from rotowalk.store.sweeper import sweep


@pytest.mark.parametrize("places", [{}])
def test_a_blob_that_cannot_be_stored_names_the_cause(store):
    store.blobs.put("videos", [b"a file where the folder should be"])
    with pytest.raises(StorageFailed, match=r"could not be stored: .*os error \d+\)$"):
        store.blobs.put(blobs.video_key("clip"), [b"frames"])


def test_an_upload_stays_for_as_long_as_its_reservation(store, monkeypatch):
    def reserve_and_sweep():
        with store.writing() as db:
            blobs.expire(db, "videos/clip", blobs.RESERVED_SECONDS)
        sweep(store)

    key = blobs.video_key("clip")
    store.blobs.put(key, [b"frames"])
    reserve_and_sweep()
    assert store.blobs.get(key)[0] == 6
    monkeypatch.setattr(blobs, "RESERVED_SECONDS", -1)
    reserve_and_sweep()
    with pytest.raises(NotFound):
        store.blobs.get(key)


def test_a_blob_in_parts_is_read_and_deleted_as_one(store):
    for offset, part in (0, b"ab"), (2, b"xx"), (2, b"cd"), (4, b"e"):
        store.blobs.put_part("videos/clip", offset, part)
    size, pieces = store.blobs.get("videos/clip")
    assert (size, b"".join(pieces)) == (5, b"abcde")
    store.blobs.delete("videos/clip")
    with pytest.raises(NotFound):
        store.blobs.get("videos/clip")
