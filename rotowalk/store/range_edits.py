"""The edits of a range of one object's frames."""

from rotowalk import attributes, ranges
from rotowalk.attributes import FrameAttribute
from rotowalk.errors import Conflict, FrameOutOfRange, NotTracked
from rotowalk.store import chunks, log, tracks
from rotowalk.store.changes import Change, Field
from rotowalk.store.database import Transaction
from rotowalk.store.edits import check_unlocked, pinned
from rotowalk.store.log import Author
from rotowalk.store.states import EditKind
from rotowalk.store.tables import SessionRow
from rotowalk.store.tracks import Track

type Wanted = tuple[int, int | None]
"""A start and a stop. Without a stop, it goes on to the end."""


def aligned(track: Track, wanted: Wanted) -> tuple[int, int]:
    """Beginning and ending on the session's own frames."""
    start, stop = wanted[0], ranges.END if wanted[1] is None else wanted[1]
    if not (run := ranges.among(track.frames, start, stop)):
        between = f"from {start} on" if wanted[1] is None else f"from {start} to before {stop}"
        raise FrameOutOfRange(f"the session has no frame {between}")
    return run[0], ranges.END if wanted[1] is None else run[-1] + run.step


def _to_lift(track: Track, wanted: Wanted) -> tuple[int, int]:
    """Aligned, but not cut off at the session's ends: it may once have covered more."""
    start, stop = wanted[0], ranges.END if wanted[1] is None else max(wanted[0], wanted[1])
    if not ranges.among(track.frames, start, stop):
        return start, stop
    low, high = aligned(track, wanted)
    return start if low == track.frames.start else low, max(stop, high)


def _to_cover(track: Track, wanted: Wanted) -> tuple[int, int]:
    """Aligned, and cut off at the session's end: it may come to cover more."""
    start, stop = aligned(track, wanted)
    return aligned(track, (start, min(stop, track.frames.stop)))


def _unmarking(track: Track, pair: tuple[int, int]) -> list[Change]:
    gone = ((n, id_) for n, id_ in track.drawings.items() if pair[0] <= n < pair[1])
    return [Change.of_keyframe(track.number, *each, None) for each in gone]


def set_absent(
    db: Transaction, session: SessionRow, author: Author, number: int, wanted: Wanted, on: bool
) -> None:
    """An absence replaces the masks and keyframes there. Ending it leaves its frames to track."""
    track = tracks.get(db, session, number)
    pair = aligned(track, wanted)
    check_unlocked(track, pair)
    changes = _unmarking(track, pair) if on else []
    if changes and len(changes) == len(track.drawings):
        raise Conflict(
            f"every keyframe of object {number} lies in that range: "
            "first mark it, or confirm its mask, on a frame where it can be seen"
        )
    changes.append(Change.of_ranges(track, Field.ABSENT, pair, [pair] * on))
    log.append(db, session, author, EditKind.ABSENCE, changes, {number: [pair]})
    tracks.clear(db, session, number, [pair] if on else ranges.intersect(track.absent, [pair]))


def clear(
    db: Transaction, session: SessionRow, author: Author, number: int, wanted: Wanted
) -> None:
    """Leave a range as if it had never been marked or tracked. The masks around it stay."""
    track = tracks.get(db, session, number)
    pair = aligned(track, wanted)
    check_unlocked(track, pair)
    changes = _unmarking(track, pair)
    if changes and len(changes) == len(track.drawings):
        kept = pinned(db, session, track, ranges.subtract(ranges.ALL, [pair]))
        changes += [Change.of_keyframe(number, n, None, id_) for n, id_ in kept.items()]
    changes.append(Change.of_ranges(track, Field.ABSENT, pair, []))
    log.append(db, session, author, EditKind.CLEAR, changes, {number: [pair]})
    tracks.clear(db, session, number, [pair])


def set_locked(
    db: Transaction, session: SessionRow, author: Author, number: int, wanted: Wanted, on: bool
) -> None:
    """Locked masks are final as they are, even those that were stale. Frames without stay free."""
    track = tracks.get(db, session, number)
    pair, locked = (aligned if on else _to_lift)(track, wanted), []
    if on:
        frames = chunks.readings(db, session.id, number)["frame"].tolist()
        stored = ranges.of_frames(filter(track.frames.__contains__, frames), session.step)
        locked = ranges.intersect(ranges.union(track.barriers, stored), [_to_cover(track, wanted)])
        if not locked:
            raise NotTracked(
                f"object {number} has no mask to lock on frame {pair[0]}: propagate first"
            )
    change = Change.of_ranges(track, Field.LOCKED, pair, locked)
    log.append(db, session, author, EditKind.LOCK, [change], {number: [pair]})


def set_attribute(
    db: Transaction,
    session: SessionRow,
    author: Author,
    number: int,
    wanted: Wanted,
    said: tuple[str, str | None],
) -> None:
    """Give a name a value on these frames, or with None take it off them."""
    track, (name, value) = tracks.get(db, session, number), said
    pair = (_to_lift if value is None else _to_cover)(track, wanted)
    new = attributes.without(track.frame_attributes, name, pair)
    if value is not None:
        new.append(FrameAttribute(name, value, *pair))
    change = Change.of_frame_attributes(track, pair, new)
    log.append(db, session, author, EditKind.ATTRIBUTE, [change], {})


def dismiss(db: Transaction, session: SessionRow, author: Author, frame: int, number: int) -> None:
    """The guide suggests nothing more there."""
    track = tracks.get(db, session, number)
    pair = aligned(track, (frame, frame + 1))
    change = Change.of_ranges(track, Field.DISMISSED, pair, [pair])
    log.append(db, session, author, EditKind.DISMISS, [change], {})
