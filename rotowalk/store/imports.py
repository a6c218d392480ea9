"""Annotations from another tool become one edit, which can be undone."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import pydantic

from rotowalk import ranges
from rotowalk.attributes import PLAIN_TEXT
from rotowalk.engines.engine import Result
from rotowalk.formats.readers.assembly import Imported, Mark
from rotowalk.masks import Box, Mask
from rotowalk.store import log, tracks
from rotowalk.store.changes import Change, Field
from rotowalk.store.chunks import StoredResult
from rotowalk.store.database import Transaction
from rotowalk.store.states import EditKind
from rotowalk.store.tables import ProjectRow, SessionRow, VideoRow
from rotowalk.store.tracks import Track

UNRATED = 0.75
"""The confidence of a proposal that has no score."""


class Asked(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid")

    mode: Literal["keyframes", "proposals"] = pydantic.Field(
        "keyframes", description="Tracking never changes a keyframe, and may replace a proposal."
    )
    preview: bool = pydantic.Field(False, description="Only report what it would do.")
    clip: str | None = pydantic.Field(
        None, max_length=255, pattern=PLAIN_TEXT, description="Which video, in a file of several."
    )
    offset: int | None = pydantic.Field(
        None, ge=-(10**9), le=10**9, description="Added to the file's frame numbers."
    )


def fitted(db: Transaction, session: SessionRow, imported: Imported) -> Imported:
    """Its objects are new ones, so nothing that the session has is changed."""
    fitting = imported.beside({track.number for track in tracks.of_session(db, session)})
    classes = db.get_one(ProjectRow, db.get_one(VideoRow, session.video_id).project_id).classes
    used = {each.category for each in fitting.objects.values() if each.category}
    if classes and (others := sorted(used - set(classes))):
        note = f"classes that the project does not list are kept: {', '.join(others)}"
        return replace(fitting, notes=[*fitting.notes, note])
    return fitting


def report(imported: Imported) -> dict[str, object]:
    masks, boxes = defaultdict[int, int](int), defaultdict[int, int](int)
    for mark in imported.marks:
        (boxes if isinstance(mark.shape, Box) else masks)[mark.object] += 1
    objects = [
        {
            "number": k,
            "name": each.name,
            "category": each.category,
            "attributes": each.attribute_names,
            "masks": masks[k],
            "boxes": boxes[k],
            "absent": imported.absences[k],
        }
        for k, each in imported.objects.items()
    ]
    return {"format": imported.format, "objects": objects, "notes": imported.notes}


def anchors(marks: Sequence[Mark], masks: Sequence[bytes]) -> list[int]:
    """Tracking starts from keyframes, so each object's surest and largest proposal becomes one."""
    best: dict[int, tuple[float, int, int]] = {}
    for place, (mark, mask) in enumerate(zip(marks, masks, strict=True)):
        rank = mark.score or 0, Mask.from_bytes(mask).area, -place
        best[mark.object] = max(rank, best.get(mark.object, rank))
    return sorted(-place for *_, place in best.values())


def proposal(mark: Mark, packed: bytes) -> StoredResult:
    """Every pixel is a toss-up, so that it gives way to the tracking after a correction."""
    mask = Mask.from_bytes(packed)
    sure = mark.score if mark.score is not None and 0 <= mark.score <= 1 else UNRATED
    x, y = map(int, mask.box.centre)
    result = Result(mark.object, mask, sure, mask.area * math.log(2), (x, y), mask.box)
    return StoredResult.pack(mark.frame, result)


def commit(
    db: Transaction,
    session: SessionRow,
    author: log.Author,
    imported: Imported,
    made: Mapping[int, int | StoredResult],
) -> None:
    """`made` has a drawing's id or a proposal for each mark, by its place in the list."""
    changes, proposals = [], defaultdict[int, dict[int, StoredResult]](dict)
    for k, each in imported.objects.items():
        blank = Track.new(k, range(0))
        changes += [
            Change.of_name(k, None, each.name),
            Change.of_trait(blank, Field.CATEGORY, each.category),
            Change.of_trait(blank, Field.ATTRIBUTES, each.attributes),
            Change.of_frame_attributes(blank, ranges.ALL[0], each.frame_attributes),
            Change.of_ranges(blank, Field.ABSENT, ranges.ALL[0], imported.absences[k]),
        ]
    for place, (frame, k, *_) in enumerate(imported.marks):
        if isinstance(found := made[place], int):
            changes.append(Change.of_keyframe(k, frame, None, found))
        else:
            proposals[k][frame] = found
    scopes = dict.fromkeys(imported.objects, ranges.ALL)
    log.append(db, session, author, EditKind.IMPORT, changes, scopes)
    for k, results in proposals.items():
        tracks.extend(db, session, k, results, [])
