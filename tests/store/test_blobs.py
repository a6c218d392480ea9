import pytest

from rotowalk.errors import NotFound, StorageFailed
from rotowalk.store import blobs
from rotowalk.store.sweeper import sweep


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
