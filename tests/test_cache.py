import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rotowalk.cache import Cache

QUOTA = 1_000_000


def disk_use(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


@given(st.dictionaries(st.text(), st.binary(), max_size=5), st.text())
def test_any_text_is_a_key_or_a_namespace(tmp_path_factory, entries, name):
    cache = Cache(tmp_path_factory.mktemp("cache"), QUOTA).within(name)
    for key, data in entries.items():
        cache.put(key, data)
    assert {key: cache.get(key) for key in entries} == entries


def test_clearing_a_namespace_leaves_the_others(tmp_path):
    cache = Cache(tmp_path, QUOTA)
    spaces = [cache, cache.within("a"), cache.within("a").within("b"), cache.within("b")]
    for n, space in enumerate(spaces):
        space.put("key", bytes([n]))
    cache.within("a").clear()
    assert [space.get("key") for space in spaces] == [b"\0", None, None, b"\3"]


def test_the_least_recently_used_go_first_under_one_quota(tmp_path):
    (tmp_path / "notes.txt").write_text("not the cache's")
    cache = Cache(tmp_path, QUOTA)
    cache.put("favourite", bytes(30_000))
    for n in range(100):
        Cache(tmp_path, QUOTA).within(str(n % 3)).put(str(n), bytes(30_000))
        assert cache.get("favourite") is not None
        assert disk_use(tmp_path) <= QUOTA
    kept = [n for n in range(100) if cache.within(str(n % 3)).get(str(n))]
    assert kept == list(range(100 - len(kept), 100))
    assert len(kept) >= 25
    assert (tmp_path / "notes.txt").exists()


def test_an_entry_over_the_quota_evicts_only_its_own_older_value(tmp_path):
    cache = Cache(tmp_path, QUOTA)
    cache.put("small", b"1")
    cache.put("large", b"1")
    cache.put("large", bytes(2 * QUOTA))
    assert (cache.get("small"), cache.get("large")) == (b"1", None)


def test_the_folder_can_vanish_or_be_unwritable(tmp_path):
    cache = Cache(tmp_path / "cache", QUOTA)
    cache.put("key", b"1")
    shutil.rmtree(tmp_path / "cache")
    assert cache.get("key") is None
    cache.put("key", b"2")
    assert cache.get("key") == b"2"
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").touch()
    cache.put("key", b"3")
    assert cache.get("key") is None


@pytest.mark.parametrize("length", [0, 50])
def test_an_entry_that_a_power_cut_left_short_is_a_miss(tmp_path, length):
    cache = Cache(tmp_path, QUOTA)
    cache.put("key", bytes(100))
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:length])
    assert cache.get("key") is None


def test_processes_share_one_quota(tmp_path):
    cache = Cache(tmp_path, QUOTA)
    entries = {str(n): bytes([n]) * 20_000 for n in range(250)}
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        list(pool.map(cache.put, entries, entries.values(), chunksize=10))
    assert QUOTA * 0.5 < disk_use(tmp_path) < QUOTA * 1.1
    assert all(cache.get(key) in (None, data) for key, data in entries.items())
