"""Ranges of frames, a history of masks for undo, and fuller readings."""

import struct

import numpy as np
import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ALL = [[0, 2**31 - 1]]

OLD_READING = struct.Struct("<IBIff2H")
NEW_READING = struct.Struct("<II4Hff2H4Hf3B")

WRONG_PER_NAT = 0.5
"""Earlier readings have only the entropy, and the wrong area is about this part of it."""


def upgrade() -> None:
    for table, name, kind, default in [
        ("sessions", "start", sa.Integer, "0"),
        ("sessions", "stop", sa.Integer, None),
        ("sessions", "step", sa.Integer, "1"),
        ("sessions", "epoch", sa.Integer, "1"),
        *(
            ("objects", name, sa.JSON, "[]")
            for name in ("locked", "absent", "dismissed", "reusable")
        ),
        ("drawings", "confirmed", sa.Boolean, "0"),
        ("edits", "epoch", sa.Integer, None),
        ("chunks", "born", sa.Integer, "1"),
        ("chunks", "died", sa.Integer, None),
        ("jobs", "setting", sa.Text, None),
        ("jobs", "masks", sa.BigInteger, "0"),
        ("jobs", "seconds", sa.Double, "0"),
        ("plans", "frames", sa.JSON, "[]"),
        ("plans", "epoch", sa.Integer, "0"),
    ]:
        op.add_column(table, sa.Column(name, kind(), nullable=not default, server_default=default))
    op.alter_column("edits", "reach", new_column_name="snapshots")
    op.alter_column("plans", "stale", new_column_name="objects")

    # A propagation plans again by itself. An export was of masks that can no longer be told apart.
    op.execute(
        "UPDATE jobs SET state = 'failed', error = 'Rotowalk was upgraded meanwhile: export again' "
        "WHERE kind = 'export' AND state IN ('queued', 'running')"
    )
    op.execute("DELETE FROM plans")
    op.drop_table("holds")
    op.execute("DELETE FROM chunks WHERE retired")
    op.drop_index("ix_chunks_retired", "chunks")
    op.drop_column("chunks", "retired")
    op.drop_index("ix_chunks_session_id", "chunks")
    op.create_index(
        "ix_chunks_session_id", "chunks", ["session_id", "block", "object", "died", "born"]
    )
    op.create_index("ix_edits_session_id", "edits", ["session_id", "epoch"])
    _widen_readings(op.get_bind())
    _rewrite_edits(op.get_bind())


def _widen_readings(db: sa.Connection) -> None:
    chunks = sa.table("chunks", sa.column("id"), sa.column("readings"), sa.column("masks"))
    for chunk_id in db.scalars(sa.select(chunks.c.id)).all():
        this = chunks.c.id == chunk_id
        old, masks = db.execute(sa.select(chunks.c.readings, chunks.c.masks).where(this)).one()
        ends = np.frombuffer(masks, "<u4", len(old) // OLD_READING.size)
        new = b""
        for start, reading in zip([0, *ends.tolist()], OLD_READING.iter_unpack(old), strict=False):
            frame, _, area, sure, entropy, x, y = reading
            box = struct.unpack_from("<4H", masks, ends.nbytes + start)
            region, wrong = (
                box if area else (x, y, x + 1, y + 1),
                WRONG_PER_NAT * entropy * bool(area),
            )
            new += NEW_READING.pack(frame, area, *box, sure, entropy, x, y, *region, wrong, 0, 0, 0)
        db.execute(chunks.update().where(this).values(readings=new))


def _rewrite_edits(db: sa.Connection) -> None:
    """They kept no masks, so undoing one leaves what it had reached to be tracked again."""
    keys = sa.column("session_id", sa.Text), sa.column("revision", sa.Integer)
    edits = sa.table("edits", *keys, sa.column("changes", sa.JSON), sa.column("snapshots", sa.JSON))
    for session_id, number, changes, reach in db.execute(sa.select(edits)).all():
        changes = [
            [k, "name", 0, 0, *values] if n is None else [k, "keyframe", n, n + 1, *values]
            for k, n, *values in changes
        ]
        snapshots = [[k, ALL if scope is None else scope, [], [], []] for k, scope in reach]
        this = (keys[0] == session_id) & (keys[1] == number)
        db.execute(edits.update().where(this).values(changes=changes, snapshots=snapshots))
