"""The trash, what can be said of an object, heat maps, and propagations of a part."""

import unicodedata

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for table, name, kind, default in [
        ("videos", "folded_name", sa.Text, ""),
        ("videos", "trashed_at", sa.Double, None),
        ("sessions", "trashed_at", sa.Double, None),
        ("objects", "category", sa.Text, None),
        ("objects", "colour", sa.Text, None),
        ("objects", "attributes", sa.JSON, "{}"),
        ("objects", "frame_attributes", sa.JSON, "[]"),
        ("chunks", "heats", sa.LargeBinary, None),
        ("jobs", "scope", sa.JSON, None),
    ]:
        column = sa.Column(name, kind(), nullable=default is None, server_default=default)
        op.add_column(table, column)
    for table in "videos", "sessions":
        op.create_index(f"ix_{table}_trashed_at", table, ["trashed_at"])
        op.execute(f"UPDATE {table} SET trashed_at = 0 WHERE deleted")
    op.create_table(
        "appraisals",
        sa.Column("session_id", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("stage", sa.Text, nullable=False),
        sa.Column("quality", sa.Double),
        sa.Column("worth", sa.Double, nullable=False),
        sa.Column("suggestions", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("session_id", name="pk_appraisals"),
        sa.ForeignKeyConstraint(["session_id"], ["sessions.id"], "fk_appraisals_session_id"),
    )
    op.create_index("ix_appraisals_worth", "appraisals", ["worth"])

    # A propagation plans again by itself. An export needs nothing of its objects but their colours.
    op.execute("DELETE FROM plans WHERE job_id IN (SELECT id FROM jobs WHERE kind = 'propagate')")
    op.execute("UPDATE plans SET objects = '[]'")

    _fold_names(op.get_bind())
    _outdate_snapshots(op.get_bind())


def _fold_names(db: sa.Connection) -> None:
    videos = sa.table("videos", sa.column("id"), sa.column("name"), sa.column("folded_name"))
    for video_id, name in db.execute(sa.select(videos.c.id, videos.c.name)).all():
        folded = unicodedata.normalize("NFKC", name).casefold()
        db.execute(videos.update().where(videos.c.id == video_id).values(folded_name=folded))


def _outdate_snapshots(db: sa.Connection) -> None:
    """Undo passes over the earlier changes of settings, so masks from before one must be stale."""
    names = "session_id", "revision", "kind"
    edits = sa.table("edits", *map(sa.column, names), sa.column("snapshots", sa.JSON))
    latest = sa.select(edits.c.session_id, sa.func.max(edits.c.revision))
    latest = latest.where(edits.c.kind == "settings").group_by(edits.c.session_id)
    for session_id, last in db.execute(latest).all():
        earlier = (edits.c.session_id == session_id) & (edits.c.revision < last)
        rows = sa.select(edits.c.revision, edits.c.snapshots).where(earlier)
        for number, snapshots in db.execute(rows).all():
            stale: list[object] = [[*snapshot[:3], [], []] for snapshot in snapshots]
            this = earlier & (edits.c.revision == number)
            db.execute(edits.update().where(this).values(snapshots=stale))
