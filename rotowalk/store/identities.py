"""The edits that say which object is which: swap, split and merge."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rotowalk import attributes, ranges
from rotowalk.errors import BadInput, Conflict, NotTracked
from rotowalk.masks import MAX_OBJECT, Mask
from rotowalk.store import chunks, layers, log, tracks
from rotowalk.store.changes import Change, Field
from rotowalk.store.chunks import BLOCK, StoredResult
from rotowalk.store.database import Transaction
from rotowalk.store.edits import check_unlocked, pinned, removal, store_masks
from rotowalk.store.log import Author
from rotowalk.store.range_edits import Wanted, aligned
from rotowalk.store.states import EditKind
from rotowalk.store.tables import SessionRow
from rotowalk.store.tracks import Snapshot, Track


def swap(
    db: Transaction, session: SessionRow, author: Author, numbers: tuple[int, int], wanted: Wanted
) -> None:
    one, other = _two(db, session, numbers)
    _exchange(db, session, author, EditKind.SWAP, [], (one, other), aligned(one, wanted))


def split(
    db: Transaction, session: SessionRow, author: Author, number: int, frame: int, new: int | None
) -> None:
    """From this frame on, the object is another: by default the first number that is free."""
    track, taken = (
        tracks.get(db, session, number),
        {t.number for t in tracks.of_session(db, session)},
    )
    new = new or min(set(range(1, MAX_OBJECT + 2)) - taken)
    if new in taken or new > MAX_OBJECT:
        raise Conflict(f"object {new} cannot be made: choose a free number from 1 to {MAX_OBJECT}")
    blank = Track.new(new, track.frames)
    creation = [
        Change.of_name(new, None, blank.name),
        Change.of_trait(blank, Field.CATEGORY, track.category),
        Change.of_ranges(blank, Field.ABSENT, ranges.ALL[0], ranges.ALL),
    ]
    both = track, replace(blank, absent=ranges.ALL)
    _exchange(db, session, author, EditKind.SPLIT, creation, both, aligned(track, (frame, None)))


class United(NamedTuple):
    """What a merge makes of the masks."""

    version: tuple[int, int]
    blocks: dict[int, chunks.Held]
    keyframes: dict[int, bytes]


def unite(db: Transaction, session: SessionRow, numbers: tuple[int, int]) -> United:
    """The slow part of a merge. It only reads, so it can be done before the session is locked."""
    ours, theirs = both = _two(db, session, numbers)
    for track in both:
        check_unlocked(track, ranges.ALL[0])
        if track.untracked or not track.drawings:
            raise NotTracked(f"object {track.number} is not tracked throughout: propagate first")
    scope, blocks = ours.covered(ranges.subtract(theirs.computed, ours.absent)), {}
    for block in {b for start, stop in scope for b in range(start // BLOCK, -(-stop // BLOCK))}:
        held = {}
        for frame, stored in chunks.load(db, session.id, block).items():
            one, other = map(stored.get, numbers)
            if one and other and ranges.containing(scope, frame):
                held[frame] = _united(one, other)
            elif kept := other if ranges.containing(ours.absent, frame) else one:
                held[frame] = kept
        blocks[block] = held
    return United(
        (session.revision, session.saves), {**blocks}, dict(_keyframes(db, session, both))
    )


def merge(
    db: Transaction,
    session: SessionRow,
    author: Author,
    numbers: tuple[int, int],
    united: United | None = None,
) -> None:
    """The first object gets the pixels of both on every frame, and the second is removed."""
    if united is None or united.version != (session.revision, session.saves):
        united = unite(db, session, numbers)
    ours, theirs = _two(db, session, numbers)
    ids = store_masks(db, session.id, united.keyframes.values())
    changes = [
        Change.of_keyframe(ours.number, frame, ours.drawings.get(frame), id_)
        for frame, id_ in zip(united.keyframes, ids, strict=True)
    ]
    absent = ranges.intersect(ours.absent, theirs.absent)
    said = attributes.overlaid(theirs.frame_attributes, ours.frame_attributes)
    changes += [
        Change.of_ranges(ours, Field.ABSENT, ranges.ALL[0], absent),
        Change.of_frame_attributes(ours, ranges.ALL[0], said),
        *removal(theirs),
    ]
    given = tracks.snapshot(db, session, theirs.number, ours.absent)
    entry = log.append(
        db, session, author, EditKind.MERGE, changes, dict.fromkeys(numbers, ranges.ALL)
    )
    tracks.restore(db, session, ours.number, given, entry.epoch or 0)
    chunks.put(db, session, ours.number, united.blocks)
    tracks.clear(db, session, theirs.number, ranges.ALL)


def _two(db: Transaction, session: SessionRow, numbers: tuple[int, int]) -> tuple[Track, Track]:
    if numbers[0] == numbers[1]:
        raise BadInput(f"that takes two objects, and both are {numbers[0]}")
    return tracks.get(db, session, numbers[0]), tracks.get(db, session, numbers[1])


def _exchange(
    db: Transaction,
    session: SessionRow,
    author: Author,
    kind: EditKind,
    changes: list[Change],
    both: tuple[Track, Track],
    pair: tuple[int, int],
) -> None:
    """Each object gets all that the other has in the range."""
    inside, outside = range(*pair), ranges.subtract(ranges.ALL, [pair])
    for ours, theirs in both, both[::-1]:
        check_unlocked(ours, pair)
        # The person's word must be a keyframe, or the next tracking would take it back.
        given = {n: id_ for n, id_ in theirs.drawings.items() if n in inside}
        drawings = given or pinned(db, session, theirs, [pair])
        kept = {n: id_ for n, id_ in ours.drawings.items() if n not in inside}
        drawings |= kept or pinned(db, session, ours, outside)
        if not drawings:
            raise NotTracked(
                f"object {ours.number} would be left without any mask: "
                "choose other frames, or propagate first"
            )
        changes += [
            Change.of_keyframe(ours.number, n, ours.drawings.get(n), drawings.get(n))
            for n in sorted({*ours.drawings, *drawings})
            if ours.drawings.get(n) != drawings.get(n)
        ]
        changes += [
            Change.of_ranges(ours, field, pair, getattr(theirs, field))
            for field in (Field.ABSENT, Field.DISMISSED)
        ]
        changes.append(Change.of_frame_attributes(ours, pair, theirs.frame_attributes))
    entry = log.append(db, session, author, kind, changes, {t.number: [pair] for t in both})
    for ours, theirs in zip(both, reversed(entry.snapshots), strict=True):
        tracks.restore(db, session, ours.number, Snapshot(*theirs), entry.epoch or 0)


def _keyframes(
    db: Transaction, session: SessionRow, both: tuple[Track, Track]
) -> Iterator[tuple[int, bytes]]:
    """The packed masks of both together, where either has a keyframe and that changes anything."""
    ours, theirs = both
    marked = {*ours.drawings, *theirs.drawings}
    for block in sorted({frame // BLOCK for frame in marked}):
        pair = block * BLOCK, (block + 1) * BLOCK
        for found in layers.between(db, session.id, pair, range(*pair)):
            if found.frame in marked:
                masks = found.masks()
                one, other = (masks.get(track.number, Mask.empty()) for track in both)
                if other or found.frame in theirs.drawings:
                    yield found.frame, (one | other).to_bytes()


def _united(one: StoredResult, other: StoredResult) -> StoredResult:
    """It is as much in doubt as the less sure of the two."""
    ours, theirs = Mask.from_bytes(one.mask), Mask.from_bytes(other.mask)
    if not theirs:
        return one
    weaker = one if ours and one.confidence <= other.confidence else other
    return weaker.with_mask(ours | theirs)
