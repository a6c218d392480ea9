"""Passwords, members, reviews, comments, and what fair turns and heartbeats need."""

import unicodedata
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_TABLES: dict[str, dict[str, Any]] = {
    "attempts": {"name": sa.Text, "address": sa.Text, "created_at": sa.Double},
    "members": {"user_id": "users", "project_id": "projects", "role": sa.Text},
    "invitations": {
        "digest": sa.Text,
        "project_id": "projects",
        "role": sa.Text,
        "inviter_id": "users",
        "expires_at": sa.Double,
    },
    "comments": {
        "session_id": "sessions",
        "author_id": "users",
        "text": sa.Text,
        "frame": sa.Integer,
        "resolved": sa.Boolean,
        "created_at": sa.Double,
    },
}
"""A name in place of a type is the table that the column refers to."""


def upgrade() -> None:
    for table, columns in _TABLES.items():
        key = ("user_id", "project_id") if table == "members" else ("id",)
        op.create_table(
            table,
            *(
                _reference(table, name, kind)
                if isinstance(kind, str)
                else sa.Column(name, kind, nullable=False)
                for name, kind in (dict.fromkeys(key, sa.Text) | columns).items()
            ),
            sa.PrimaryKeyConstraint(*key, name=f"pk_{table}"),
        )
    for table, name, kind, default in [
        ("users", "folded_name", sa.Text, ""),
        ("users", "is_owner", sa.Boolean, "0"),
        ("users", "password", sa.Text, None),
        ("credentials", "name", sa.Text, None),
        ("projects", "classes", sa.JSON, "[]"),
        ("projects", "review", sa.Boolean, "0"),
        ("sessions", "status", sa.Text, "open"),
        ("sessions", "clicks", sa.Integer, "0"),
        ("sessions", "seconds", sa.Double, "0"),
        ("sessions", "edited_at", sa.Double, None),
        ("sessions", "discussion", sa.Integer, "0"),
        ("edits", "note", sa.Text, None),
        ("comments", "x", sa.Integer, None),
        ("comments", "y", sa.Integer, None),
        ("jobs", "seen_at", sa.Double, None),
        ("jobs", "started_at", sa.Double, None),
    ]:
        column = sa.Column(name, kind(), nullable=default is None, server_default=default)
        op.add_column(table, column)
    for name in "assignee_id", "reviewer_id":
        # Both databases take this, where Alembic would have SQLite copy the table.
        op.execute(
            f"ALTER TABLE sessions ADD COLUMN {name} TEXT "
            f"CONSTRAINT fk_sessions_{name} REFERENCES users (id)"
        )
    _fill(op.get_bind())
    for table, *names in [
        ("users", "folded_name"),
        ("attempts", "name"),
        ("attempts", "address"),
        ("invitations", "digest"),
        ("videos", "project_id", "id"),
        ("sessions", "status"),
        ("sessions", "assignee_id"),
        ("comments", "session_id"),
        ("jobs", "user_id", "started_at"),
    ]:
        op.create_index(f"ix_{table}_{names[0]}", table, names, unique=table == "users")


def _reference(table: str, name: str, other: str) -> sa.Column[str]:
    key = sa.ForeignKey(f"{other}.id", name=f"fk_{table}_{name}")
    return sa.Column(name, sa.Text, key, nullable=False)


def _fill(db: sa.Connection) -> None:
    """Until now there was one user, the owner."""
    for user_id, name in db.execute(sa.text("SELECT id, name FROM users")).all():
        db.execute(
            sa.text("UPDATE users SET folded_name = :name, is_owner = TRUE WHERE id = :id"),
            {"id": user_id, "name": unicodedata.normalize("NFKC", name).casefold()},
        )
    op.execute(
        "INSERT INTO members (user_id, project_id, role) SELECT owner_id, id, 'admin' FROM projects"
    )
    op.execute(
        "UPDATE sessions SET clicks = "
        "(SELECT count(*) FROM edits WHERE session_id = sessions.id AND kind = 'mark'), "
        "seconds = (SELECT coalesce(sum(b.created_at - a.created_at), 0) FROM edits a JOIN edits b "
        "ON b.session_id = a.session_id AND b.revision = a.revision + 1 "
        "WHERE a.session_id = sessions.id AND b.created_at - a.created_at < 120)"
    )
