"""The edits of keyframes and objects, each of which becomes one entry in the log."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import insert

from rotowalk import ranges
from rotowalk.attributes import default_name
from rotowalk.errors import BadInput, Locked, NotFound, NotTracked
from rotowalk.keyframes import Prompt
from rotowalk.masks import Mask
from rotowalk.planner.freshness import reach
from rotowalk.ranges import Ranges
from rotowalk.store import chunks, log, tracks
from rotowalk.store.changes import TRAITS, Change, Field
from rotowalk.store.database import Transaction, add
from rotowalk.store.log import Author
from rotowalk.store.prompts import dump_prompt
from rotowalk.store.states import EditKind
from rotowalk.store.tables import DrawingRow, ProjectRow, SessionRow
from rotowalk.store.tracks import Track


@dataclass(frozen=True)
class Drawing:
    mask: Mask
    prompt: Prompt | None = None
    """What an engine outlined it from, unless it came as a finished mask."""
    confirmed: bool = False

    def store(self, db: Transaction, session: SessionRow) -> int:
        prompt = self.prompt and dump_prompt(self.prompt)
        row = DrawingRow(
            session_id=session.id,
            mask=self.mask.to_bytes(),
            prompt=prompt,
            confirmed=self.confirmed,
        )
        return add(db, row).id


def store_masks(db: Transaction, session_id: str, masks: Iterable[bytes]) -> Sequence[int]:
    """Many packed masks as drawings, at once. Gives their ids."""
    rows = [{"session_id": session_id, "mask": mask} for mask in masks]
    adding = insert(DrawingRow).returning(DrawingRow.id, sort_by_parameter_order=True)
    return db.scalars(adding, rows).all() if rows else []


def mark(
    db: Transaction, session: SessionRow, author: Author, frame: int, drawn: Mapping[int, Drawing]
) -> None:
    """Make keyframes on one frame, by object. Objects that are new are created."""
    changes, scopes, known = [], dict.fromkeys(drawn, ranges.ALL), []
    here = frame, frame + session.step
    for number, drawing in drawn.items():
        old = None
        if found := tracks.of_session(db, session, number):
            known += found
            (track,) = found
            check_unlocked(track, (frame, frame + 1))
            old, scopes[number] = track.drawings.get(frame), _scope(track, frame)
            if ranges.containing(track.absent, frame) and frame in track.frames:
                changes.append(Change.of_ranges(track, Field.ABSENT, here, []))
        else:
            changes.append(Change.of_name(number, None, default_name(number)))
        changes.append(Change.of_keyframe(number, frame, old, drawing.store(db, session)))
    log.append(db, session, author, EditKind.MARK, changes, scopes)
    for track in known:
        new = track.freshness.corrected(frame, session.step, scopes[track.number])
        tracks.set_freshness(db, session, track.number, new)


def confirm(db: Transaction, session: SessionRow, author: Author, frame: int, number: int) -> None:
    """Make a keyframe of a computed mask. No other mask needs computing again for that."""
    track = tracks.get(db, session, number)
    if frame in track.drawings or ranges.containing(track.absent, frame):
        return
    computed = chunks.on_frame(db, session.id, frame, number)
    if not computed:
        raise NotTracked(
            f"object {number} has no mask on frame {frame} to confirm: propagate first"
        )
    drawing_id = Drawing(Mask.from_bytes(computed[number].mask), confirmed=True).store(db, session)
    # A running job has no business with a settled frame, and need not plan again.
    scopes = {} if ranges.containing(track.settled, frame) else {number: _scope(track, frame)}
    changes = [Change.of_keyframe(number, frame, None, drawing_id)]
    log.append(db, session, author, EditKind.CONFIRM, changes, scopes)
    if scopes:
        new = track.freshness.corrected(frame, session.step, scopes[number])
        tracks.set_freshness(db, session, number, new)


def unmark(db: Transaction, session: SessionRow, author: Author, frame: int, number: int) -> None:
    found = tracks.of_session(db, session, number)
    if not (found and frame in found[0].drawings):
        raise NotFound(f"object {number} has no keyframe on frame {frame}")
    (track,) = found
    check_unlocked(track, (frame, frame + 1))
    last = len(track.drawings) == 1
    if last:
        check_unlocked(track, ranges.ALL[0])
    change, scope = (
        Change.of_keyframe(number, frame, track.drawings[frame], None),
        _scope(track, frame),
    )
    log.append(db, session, author, EditKind.UNMARK, [change], {number: scope})
    if last:
        tracks.clear(db, session, number, scope)
    else:
        tracks.set_freshness(db, session, number, track.freshness.voided(scope))


def describe(
    db: Transaction, session: SessionRow, author: Author, number: int, given: Mapping[str, Any]
) -> None:
    """Set an object's name or any of its TRAITS, and create it if it is new."""
    classes = db.get_one(ProjectRow, session.video.project_id).classes
    if classes and given.get("category") not in (None, *classes):
        raise BadInput(
            f"the project has no class {given['category']!r}: choose from {', '.join(classes[:20])}"
        )
    found = tracks.of_session(db, session, number)
    track, changes = found[0] if found else Track.new(number, range(0)), []
    if "name" in given or not found:
        old = track.name if found else None
        changes.append(Change.of_name(number, old, given.get("name", track.name)))
    changes += [Change.of_trait(track, field, given[field]) for field in TRAITS if field in given]
    log.append(db, session, author, EditKind.NAME, changes, {})


def remove(db: Transaction, session: SessionRow, author: Author, number: int) -> None:
    """Remove an object with its keyframes and masks."""
    changes = removal(tracks.get(db, session, number))
    log.append(db, session, author, EditKind.REMOVE, changes, {number: ranges.ALL})
    tracks.clear(db, session, number, ranges.ALL)


def removal(track: Track) -> list[Change]:
    fields, blank = (Field.LOCKED, Field.ABSENT, Field.DISMISSED), Track.new(0, track.frames)
    return [
        *(Change.of_trait(track, field, getattr(blank, field)) for field in TRAITS),
        Change.of_frame_attributes(track, ranges.ALL[0], []),
        *(Change.of_keyframe(track.number, *each, None) for each in track.drawings.items()),
        *(Change.of_ranges(track, f, ranges.ALL[0], []) for f in fields if getattr(track, f)),
        Change.of_name(track.number, track.name, None),
    ]


def pinned(db: Transaction, session: SessionRow, track: Track, scope: Ranges) -> dict[int, int]:
    """A drawing of the surest computed mask in the scope, by its frame, if there is any."""
    readings = chunks.readings(db, session.id, track.number)
    covered = track.holds(scope, readings["frame"].astype(np.int64))
    readings = readings[covered & (readings["area"] > 0)]
    if not readings.size:
        return {}
    frame = int(readings["frame"][readings["confidence"].argmax()])
    stored = chunks.on_frame(db, session.id, frame, track.number)[track.number]
    return {frame: Drawing(Mask.from_bytes(stored.mask)).store(db, session)}


def check_unlocked(track: Track, pair: tuple[int, int]) -> None:
    if locked := ranges.intersect(track.locked, [pair]):
        raise Locked(f"object {track.number} is locked on frame {locked[0][0]}: unlock it first")


def _scope(track: Track, frame: int) -> Ranges:
    """All of an object's masks come from its only keyframe, even those beyond an absence."""
    alone = set(track.drawings) <= {frame} and not track.locked
    return ranges.ALL if alone else reach(frame, track.frames.step, track.barriers)
