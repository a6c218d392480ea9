"""Bringing another tool's annotations into a session."""

from contextlib import ExitStack
from itertools import batched

from rotowalk.formats.readers import read_annotations
from rotowalk.formats.readers.assembly import Imported
from rotowalk.formats.readers.reading import Target
from rotowalk.keyframes import Prompt
from rotowalk.masks import Box, Mask
from rotowalk.store import appraisals, blobs, edits, imports, sessions, videos
from rotowalk.store.chunks import StoredResult
from rotowalk.store.database import BATCH
from rotowalk.store.jobs import SLICE_SECONDS
from rotowalk.store.log import Author
from rotowalk.store.tables import SessionRow
from rotowalk_worker import sources
from rotowalk_worker.attempt import Attempt
from rotowalk_worker.downloads import local_file
from rotowalk_worker.tasks.tracking import engine_for, rivals


def preview(attempt: Attempt) -> None:
    imported = _read(attempt)
    with attempt.finishing() as (db, job):
        session = sessions.get(db, str(job.session_id))
        job.report = imports.report(imports.fitted(db, session, imported))


def import_annotations(attempt: Attempt) -> None:
    imported, session_id = _read(attempt), str(attempt.job.session_id)
    if (masks := _masks(attempt, imported)) is None:
        return
    drawn: range | list[int] = range(len(masks))
    made: dict[int, int | StoredResult] = {}
    if imports.Asked(**attempt.job.options).mode == "proposals":
        drawn = imports.anchors(imported.marks, masks)
        for place, (mark, mask) in enumerate(zip(imported.marks, masks, strict=True)):
            made[place] = imports.proposal(mark, mask)
            attempt.report()
    for places in batched(drawn, BATCH, strict=False):
        with attempt.saving() as (db, _):
            ids = edits.store_masks(db, session_id, (masks[place] for place in places))
        made |= zip(places, ids, strict=True)
    with attempt.finishing() as (db, job):
        session = sessions.get(db, session_id)
        imported = imports.fitted(db, session, imported)
        imports.commit(db, session, Author(str(job.user_id)), imported, made)
        job.total, job.report = len(masks), imports.report(imported)
    appraisals.refresh(attempt.store, SessionRow.id == session_id)


def _read(attempt: Attempt) -> Imported:
    asked, index = (
        imports.Asked(**attempt.job.options),
        sources.frame_index(attempt.post, attempt.video_id),
    )
    with attempt.store.reading() as db:
        name = videos.get(db, attempt.video_id).name
        frames = videos.frames_of(sessions.get(db, str(attempt.job.session_id)))
    target = Target(name, index.info, index.names, asked.clip, asked.offset)
    with local_file(attempt.post, blobs.import_key(attempt.job.id), attempt.report) as path:
        found = read_annotations(path, target, attempt.store.settings.limits, attempt.report)
    return found.within(frames)


def _masks(attempt: Attempt, imported: Imported) -> list[bytes] | None:
    """One for each mark, or None if it has given way. Outlines are cached for its next turn."""
    cache, masks = attempt.store.cache.within(attempt.video_id), list[bytes]()
    with ExitStack() as stack:
        engine, began, redoing = None, 0.0, False
        for frame, _, shape, _ in imported.marks:
            if isinstance(shape, Box):
                key = f"outline/{attempt.job.id}/{frame}/{shape}"
                if (mask := cache.get(key)) is None:
                    # Where the cache keeps nothing, giving way would mean starting over for ever.
                    redoing |= len(masks) < attempt.job.done
                    if engine is None:
                        engine, began = stack.enter_context(engine_for(attempt)), attempt.age
                    elif (
                        not redoing
                        and attempt.age - began > SLICE_SECONDS
                        and attempt.give_way(rivals)
                    ):
                        return None
                    # An empty mask would say that the object is absent, where the box says not.
                    found = engine.outline(frame, Prompt(box=shape)) or Mask.filling(shape)
                    cache.put(key, mask := found.to_bytes())
                shape = mask
            masks.append(shape)
            attempt.report(len(masks), len(imported.marks))
    return masks
