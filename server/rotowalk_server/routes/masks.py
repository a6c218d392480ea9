"""A session's masks, and the paths that they make."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from rotowalk import ranges
from rotowalk.errors import BadInput, NotFound
from rotowalk.formats.mask_png import write_labels
from rotowalk.store import layers, paths, sessions, videos
from rotowalk.store.layers import Layers
from rotowalk_server.context import TheStore, unchanged
from rotowalk_server.routes import NOT_MODIFIED, binary
from rotowalk_server.schemas.base import FrameNumber, Items, ObjectNumber
from rotowalk_server.schemas.masks import FrameMasks, Heat, ObjectMask, Path

MOST_FRAMES = 256

router = APIRouter(prefix="/sessions/{session_id}", tags=["masks"])


@router.get(
    "/masks/{frame}",
    response_class=Response,
    responses={200: binary("image/png"), **NOT_MODIFIED},
)
def get_mask(
    session_id: str,
    frame: int,
    request: Request,
    response: Response,
    store: TheStore,
    object: ObjectNumber | None = None,
) -> Response:
    """An indexed PNG whose pixels are object numbers. Stale masks are served too.

    With `object`, it is that object alone, uncovered by others.
    """
    with store.reading() as db:
        session = sessions.get(db, session_id)
        size = videos.frame_size(session.video, frame)
        found, covered = (
            layers.on_frame(db, session_id, frame, object),
            videos.frames_of(session),
        )
        if frame not in covered:
            found = replace(found, computed={})
        known = found or (frame in covered and layers.is_absent(db, session_id, frame, object))
    if not known and frame not in covered:
        raise NotFound(f"frame {frame} is not among those that the session covers")
    if not known:
        raise NotFound(f"frame {frame} has no mask yet: mark an object, then propagate")
    return unchanged(request, response, found.digest()) or Response(
        write_labels(found.compose(*size)), media_type="image/png", headers=response.headers
    )


@router.get("/masks")
def get_masks(
    session_id: str,
    store: TheStore,
    start: FrameNumber,
    stop: FrameNumber,
    object: ObjectNumber | None = None,
    heat: Annotated[bool, Query(description="Add where each mask may be wrong.")] = False,
) -> Items[FrameMasks]:
    """The masks of up to 256 frames as run lengths. Frames that have none are left out.

    With `object`, it is that object alone, uncovered by others.
    """
    with store.reading() as db:
        covered = videos.frames_of(sessions.get(db, session_id))
        if (count := len(ranges.among(covered, start, stop))) > MOST_FRAMES:
            raise BadInput(f"that is {count} frames: ask for {MOST_FRAMES} or fewer at a time")
        found = layers.between(db, session_id, (start, stop), covered, object)
    return Items(items=[_as_runs(each, heat) for each in found if each])


@router.get("/objects/{number}/path")
def get_path(
    session_id: str,
    number: ObjectNumber,
    store: TheStore,
    points: Annotated[int, Query(ge=2, le=100_000)] = 1000,
) -> Path:
    """Where an object goes, and how fast."""
    with store.reading() as db:
        return Path.model_validate(paths.trace(db, sessions.get(db, session_id), number, points))


def _as_runs(found: Layers, with_heat: bool) -> FrameMasks:
    heats = found.heats() if with_heat else {}
    listed = {k: Heat(box=box, levels=levels.tolist()) for k, (box, levels) in heats.items()}
    masks = [
        ObjectMask(object=k, box=mask.box, runs=mask.runs(), heat=listed.get(k))
        for k, (mask, *_) in found.shown().items()
        if mask
    ]
    return FrameMasks(frame=found.frame, masks=masks)
