import subprocess
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from rotowalk.errors import CannotStart
from rotowalk.keyframes import Point, Prompt
from rotowalk.masks import Box
from rotowalk.settings import Settings
from rotowalk.store import accounts, jobs
from rotowalk.store.accounts import Credential
from rotowalk.store.callers import identify
from rotowalk.store.prompts import dump_prompt, load_prompt
from rotowalk.store.store import open_store
from rotowalk.store.tables import ChunkRow, CredentialRow, Row
from tests.processes import ROTOWALK, environment
from tests.store.bench import dot


def test_the_migrations_make_exactly_the_tables(store):
    with store.reading() as db:
        assert compare_metadata(MigrationContext.configure(db.connection()), Row.metadata) == []


def test_processes_that_start_together_share_one_database_and_one_owner(tmp_path, places):
    command, env = (
        [ROTOWALK, "token", "--data", tmp_path],
        environment(database=places["database"] or ""),
    )
    starts = [subprocess.Popen(command, stdout=subprocess.PIPE, env=env) for _ in "abc"]
    tokens = [start.communicate()[0].decode().strip() for start in starts]
    assert [start.returncode for start in starts] == [0] * 3
    with closing(open_store(Settings(data=tmp_path, **places))) as store:
        assert len({identify(store, token).id for token in tokens}) == 1


def test_a_database_from_a_later_version_is_refused(store):
    with store.writing() as db:
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(CannotStart, match="newer version"):
        open_store(store.settings)


def test_secrets_are_stored_hashed_and_expire(store):
    with store.writing() as db:
        code = accounts.issue(db, accounts.owner(db).id, Credential.CODE)
        assert code not in repr(db.execute(select(CredentialRow.__table__)).all())
    assert identify(store, code).credential == Credential.CODE
    with store.writing() as db:
        db.scalar(select(CredentialRow)).expires_at -= 15 * 60
    assert not identify(store, code)


def test_a_chunk_keeps_its_stored_form(bench):
    """If this fails, data from earlier versions needs a migration."""
    bench.mark(0)
    bench.save(bench.begin()[0], [125], row=7)
    with bench.store.reading() as db:
        chunk = db.scalar(select(ChunkRow))
    assert chunk.block == 1
    assert chunk.readings == bytes.fromhex(
        "7d000000 01000000 7d00 0700 7e00 0800 0000603f 0000fa42 7d00 0700"
        "0000 0000 0000 0000 0000003e 000000"
    )
    assert chunk.masks == bytes.fromhex("11000000 7d00 0700 7e00 0800 789c6b000000810081")


def test_a_prompt_comes_back_whole():
    prompt = Prompt((Point(1, 2), Point(3, 4, False)), Box(0, 1, 5, 6), dot(1), dot(2), dot(3))
    assert load_prompt(dump_prompt(prompt)) == prompt
    assert load_prompt(dump_prompt(Prompt())) == Prompt()


def test_postgresql_soon_gives_up_a_machine_that_has_gone_silent(tmp_path, postgres):
    settings = Settings(data=tmp_path, database=postgres.new_database())
    with closing(open_store(settings)) as store, store.reading() as db:
        idle, interval, count = (
            int(db.scalar(text(f"SHOW tcp_keepalives_{name}")))
            for name in ("idle", "interval", "count")
        )
    assert 0 < idle + interval * count < jobs.SILENCE_SECONDS
