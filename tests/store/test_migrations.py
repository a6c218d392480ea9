"""Rows as earlier versions wrote them."""

import json
import sqlite3
from contextlib import closing

from alembic import command, config
from sqlalchemy import create_engine

from rotowalk.settings import Settings
from rotowalk.store import chunks, jobs, layers, log, sessions, tracks, videos
from rotowalk.store.guidance import Guidance
from rotowalk.store.pages import Paging
from rotowalk.store.states import EditKind
from rotowalk.store.store import open_store
from rotowalk.store.tables import EditRow
from tests.store.bench import dot

READING = bytes.fromhex("7d000000 01 01000000 0000603f 0000fa42 7d00 0700")
MASKS = bytes.fromhex("11000000 7d00 0700 7e00 0800 789c6b000000810081")
CHANGES = [[1, None, None, "Object 1"], [1, 124, None, 1]]

FIRST_ROWS = {
    "users": {"id": "u", "name": "owner"},
    "projects": {"id": "p", "name": "project", "owner_id": "u"},
    "videos": {"id": "v", "project_id": "p", "status": "ready", "frames": 200, "width": 256}
    | {"name": "Ärger.mp4"},
    "sessions": {"id": "s", "video_id": "v", "engine": "focus", "quality": "fast", "revision": 1},
    "objects": {"session_id": "s", "number": 1, "computed": [[125, 126]], "fresh": [[125, 126]]},
    "drawings": {"id": 1, "session_id": "s", "mask": dot(3).to_bytes()},
    "keyframes": {"session_id": "s", "frame": 124, "object": 1, "drawing_id": 1},
    "chunks": {
        "id": 1,
        "session_id": "s",
        "block": 1,
        "object": 1,
        "readings": READING,
        "masks": MASKS,
    },
    "edits": {"session_id": "s", "revision": 1, "kind": "mark", "author_id": "u", "undo": 1}
    | {"changes": CHANGES, "reach": [[1, [[0, 2**31 - 1]]]]},
    "jobs": {"id": "j", "kind": "export", "state": "running", "video_id": "v", "session_id": "s"},
    "holds": {"job_id": "j", "chunk_id": 1},
}


def upgrade(path, version):
    engine = create_engine(f"sqlite:///{path}")
    with engine.begin() as connection:
        alembic = config.Config(attributes={"connection": connection})
        alembic.set_main_option("script_location", "rotowalk.store:migrations")
        command.upgrade(alembic, version)
    engine.dispose()


def write_first_version(path):
    upgrade(path, "0001")
    with closing(sqlite3.connect(path)) as db, db:
        for table, row in FIRST_ROWS.items():
            needed = {each[1]: 0 for each in db.execute(f"PRAGMA table_info({table})") if each[3]}
            full = needed | {k: json.dumps(v) if isinstance(v, list) else v for k, v in row.items()}
            marks = ", ".join("?" * len(full))
            db.execute(
                f"INSERT INTO {table} ({', '.join(full)}) VALUES ({marks})", [*full.values()]
            )


def test_a_session_of_the_first_version_opens_whole_and_can_be_undone(tmp_path):
    write_first_version(tmp_path / "rotowalk.db")
    with closing(open_store(Settings(data=tmp_path))) as store, store.writing() as db:
        session, author = sessions.get(db, "s"), log.Author("u")
        result = chunks.on_frame(db, "s", 125)[1].unpack(1)
        assert (result.mask, result.confidence, result.spot) == (dot(125, 7), 0.875, (125, 7))
        assert tracks.get(db, session, 1).settled == [(124, 126)]
        assert Guidance.load(db, session).guide.summary().masks == 2
        assert jobs.get(db, "j").state == "failed"
        assert [video.id for video in videos.page(db, Paging(None, 9), "äRG")[0]] == ["v"]

        log.reverse(db, session, author, EditKind.UNDO)
        assert not tracks.of_session(db, session)
        log.reverse(db, session, author, EditKind.REDO)
        assert [layers.on_frame(db, "s", n).masks() for n in (124, 125)] == [
            {1: dot(3)},
            {1: dot(125, 7)},
        ]


def test_masks_from_before_an_earlier_versions_change_of_settings_come_back_stale(tmp_path):
    write_first_version(path := tmp_path / "rotowalk.db")
    upgrade(path, "0002")
    with closing(sqlite3.connect(path)) as db, db:
        fresh = [[1, [[0, 200]], [[125, 126]], [[125, 126]], []]]
        db.execute("UPDATE edits SET snapshots = ?", [json.dumps(fresh)])
        db.execute(
            "INSERT INTO edits (session_id, revision, kind, author_id, created_at, changes, "
            "snapshots) VALUES ('s', 2, 'settings', 'u', 0, '[]', '[]')"
        )
    with closing(open_store(Settings(data=tmp_path))) as store, store.reading() as db:
        assert db.get(EditRow, ("s", 1)).snapshots == [[1, [[0, 200]], [[125, 126]], [], []]]
