"""A propagation's view of the computed masks: those in the store, and those not saved yet."""

from collections import defaultdict
from functools import lru_cache

from rotowalk.engines.engine import Result, Step
from rotowalk.masks import Mask
from rotowalk.planner.meetings import Kept
from rotowalk.ranges import Ranges
from rotowalk.store import chunks, tracks
from rotowalk.store.chunks import BLOCK, Block, StoredResult
from rotowalk.store.database import Database, Transaction
from rotowalk.store.jobs import Revoked
from rotowalk.store.tables import SessionRow

OPEN_BLOCKS = 8
"""Two stretches with two sides each, before and now."""


class Harvest:
    """It is the planner's `Stored`."""

    def __init__(self, database: Database, session_id: str, epoch: int) -> None:
        self._database, self._session_id, self._epoch = database, session_id, epoch
        self._results: dict[int, dict[int, StoredResult]] = defaultdict(dict)
        self._kept: dict[int, Ranges] = defaultdict(list)
        self._block = lru_cache(OPEN_BLOCKS)(self._load)

    def before(self, number: int, frame: int) -> Result:
        if number not in (found := self._block(frame // BLOCK, self._epoch)[frame]):
            raise Revoked  # The plan is gone, and with it the masks that it had pinned.
        return found[number].unpack(number)

    def now(self, frame: int) -> dict[int, Mask]:
        unsaved = {k: each[frame] for k, each in self._results.items() if frame in each}
        found = self._block(frame // BLOCK, None)[frame] | unsaved
        return {k: Mask.from_bytes(each.mask) for k, each in found.items()}

    def add(self, event: Step | Kept) -> None:
        if isinstance(event, Step):
            for result in event.results:
                self._results[result.object][event.frame] = StoredResult.pack(event.frame, result)
        else:
            for number in event.objects:
                self._kept[number].append((event.frames[0], event.frames[-1] + event.frames.step))

    def save(self, db: Transaction) -> int:
        """Store what has been added, and say how many masks that was."""
        session = db.get_one(SessionRow, self._session_id)
        count = sum(map(len, self._results.values()))
        for number in {*self._results, *self._kept}:
            tracks.extend(
                db, session, number, self._results.pop(number, {}), self._kept.pop(number, [])
            )
        session.saves += 1
        self._block.cache_clear()
        return count

    def _load(self, block: int, epoch: int | None) -> Block:
        with self._database.reading() as db:
            return chunks.load(db, self._session_id, block, epoch=epoch)
