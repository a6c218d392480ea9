"""Alembic's scripts. Each in `versions` has its revision at the start of its name."""

from pathlib import Path

from sqlalchemy import inspect, text
from sqlalchemy.orm import Session


def are_applied(db: Session) -> bool:
    """Asked without Alembic, which is slow to import."""
    if not inspect(db.connection()).has_table("alembic_version"):
        return False
    newest = max(Path(__file__).with_name("versions").glob("[0-9]*.py")).name.partition("_")[0]
    return db.scalars(text("SELECT version_num FROM alembic_version")).all() == [newest]
