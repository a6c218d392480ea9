"""Long lists, a page at a time and newest first."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, select

from rotowalk.store.database import Transaction
from rotowalk.store.tables import JobRow, SessionRow, VideoRow


@dataclass(frozen=True)
class Paging:
    cursor: str | None
    limit: int

    def fetch[Listed: (VideoRow, SessionRow, JobRow)](
        self, db: Transaction, table: type[Listed], *conditions: ColumnElement[bool]
    ) -> tuple[list[Listed], str | None]:
        """A page of the rows that meet the conditions, and the cursor of the next if any."""
        query = select(table).where(*conditions).order_by(table.id.desc()).limit(self.limit + 1)
        if self.cursor:
            query = query.where(table.id < self.cursor)
        rows = list(db.scalars(query))
        return rows[: self.limit], rows[-2].id if len(rows) > self.limit else None
