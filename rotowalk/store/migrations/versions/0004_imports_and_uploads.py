"""Uploads in parts, videos in place, imports, and exports of a whole project."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for name in "path", "stamp", "sha256":
        op.add_column("videos", sa.Column(name, sa.Text))
    op.create_table(
        "uploads",
        *(
            sa.Column(name, sa.Text, nullable=False)
            for name in ("id", "user_id", "project_id", "name")
        ),
        sa.Column("fingerprint", sa.Text),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("received", sa.BigInteger, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_uploads"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], "fk_uploads_user_id"),
        sa.ForeignKeyConstraint(["project_id"], ["projects.id"], "fk_uploads_project_id"),
    )
    for column in "user_id", "expires_at":
        op.create_index(f"ix_uploads_{column}", "uploads", [column])

    # A propagation plans again by itself, and an export cannot.
    op.drop_table("plans")
    op.execute(
        "UPDATE jobs SET state = 'failed', error = 'Rotowalk was upgraded: export again', "
        f"ended_at = {time.time()} WHERE kind = 'export' AND state IN ('queued', 'running')"
    )
    op.add_column("jobs", sa.Column("project_id", sa.Text))
    op.execute("UPDATE jobs SET project_id = (SELECT project_id FROM videos WHERE id = video_id)")
    with op.batch_alter_table("jobs") as jobs:
        jobs.alter_column("project_id", nullable=False)
        jobs.alter_column("video_id", nullable=True)
        jobs.add_column(sa.Column("user_id", sa.Text))
        jobs.add_column(sa.Column("options", sa.JSON, nullable=False, server_default="{}"))
        jobs.add_column(sa.Column("prompts", sa.JSON))
        jobs.add_column(sa.Column("report", sa.JSON))
        jobs.create_foreign_key("fk_jobs_project_id", "projects", ["project_id"], ["id"])
        jobs.create_foreign_key("fk_jobs_user_id", "users", ["user_id"], ["id"])
        jobs.create_index("ix_jobs_project_id", ["project_id"])
    op.create_table(
        "plans",
        sa.Column("job_id", sa.Text, nullable=False),
        sa.Column("session_id", sa.Text, nullable=False),
        *(
            sa.Column(n, sa.JSON, nullable=False)
            for n in ("setup", "keyframes", "objects", "frames")
        ),
        sa.Column("epoch", sa.Integer, nullable=False),
        sa.Column("done", sa.BigInteger, nullable=False),
        sa.Column("checkpoint", sa.LargeBinary),
        sa.PrimaryKeyConstraint("job_id", "session_id", name="pk_plans"),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], "fk_plans_job_id"),
        sa.ForeignKeyConstraint(["session_id"], ["sessions.id"], "fk_plans_session_id"),
    )
    op.create_index("ix_plans_session_id", "plans", ["session_id"])
