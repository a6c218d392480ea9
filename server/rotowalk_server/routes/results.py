"""What has been computed: masks, and where to look next."""

from dataclasses import asdict, replace
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from rotowalk import ranges
from rotowalk.formats.mask_png import write_labels
from rotowalk.store import layers, sessions, tracks, videos
from rotowalk.store.errors import NotFound
from rotowalk.store.guidance import Guidance
from rotowalk.store.store import Store
from rotowalk_server.context import TheStore, unchanged
from rotowalk_server.routes import binary
from rotowalk_server.schemas import (
    FrameNumber,
    FrameQualities,
    Items,
    Lane,
    ObjectNumber,
    ObjectSummary,
    Quality,
    Suggestion,
    Timeline,
)

router = APIRouter(
    prefix="/sessions/{session_id}",
    tags=["results"],
    responses={304: {"description": "It still has the ETag given in If-None-Match"}},
)


@router.get(
    "/masks/{frame}",
    response_class=Response,
    responses={200: binary("image/png"), 204: {"description": "No mask, with `missing=empty`"}},
)
def get_mask(
    session_id: str,
    frame: int,
    request: Request,
    response: Response,
    store: TheStore,
    object: ObjectNumber | None = None,
    missing: Literal["error", "empty"] = "error",
) -> Response:
    """An indexed PNG whose pixels are object numbers. Stale masks are served too.

    With `object`, it is that object alone, uncovered by others.
    """
    with store.reading() as db:
        session = sessions.get(db, session_id)
        size = videos.frame_size(db, session.video_id, frame)
        found, covered = (
            layers.on_frame(db, session_id, frame, object),
            videos.frames_of(db, session),
        )
        if frame not in covered:
            found = replace(found, computed={})
        known = found or (frame in covered and layers.is_absent(db, session_id, frame, object))
    if not known and missing == "empty":
        return Response(status_code=204)
    if not known and frame not in covered:
        raise NotFound(f"frame {frame} is not among those that the session covers")
    if not known:
        raise NotFound(f"frame {frame} has no mask yet: mark an object, then propagate")
    return unchanged(request, response, found.digest()) or Response(
        write_labels(found.compose(*size)), media_type="image/png", headers=response.headers
    )


@router.get("/suggestions", response_model=Items[Suggestion])
def get_suggestions(
    session_id: str,
    request: Request,
    response: Response,
    store: TheStore,
    limit: Annotated[int, Query(ge=1, le=1000)] = 20,
) -> Items[Suggestion] | Response:
    """Where a click is worth most, best first."""
    guidance = _guidance(store, session_id, request, response)
    if isinstance(guidance, Response):
        return guidance
    return Items(items=[*map(Suggestion.model_validate, guidance.guide.suggestions(limit))])


@router.get("/quality", response_model=Quality)
def get_quality(
    session_id: str, request: Request, response: Response, store: TheStore
) -> Quality | Response:
    """How good the masks are expected to be: as a whole, and for each object."""
    guidance = _guidance(store, session_id, request, response)
    if isinstance(guidance, Response):
        return guidance
    untracked = {t.number: ranges.count(t.frames, t.untracked) for t in guidance.tracks}
    objects = [
        ObjectSummary(number=number, untracked=count, **asdict(guidance.guide.summary(number)))
        for number, count in untracked.items()
    ]
    whole = asdict(guidance.guide.summary())
    return Quality(objects=objects, untracked=sum(untracked.values()), **whole)


@router.get("/objects/{number}/quality")
def get_frame_qualities(
    session_id: str,
    number: ObjectNumber,
    store: TheStore,
    start: FrameNumber = 0,
    stop: FrameNumber | None = None,
) -> FrameQualities:
    """The expected quality of each up-to-date mask of one object."""
    with store.reading() as db:
        session = sessions.get(db, session_id)
        tracks.get(db, session, number)
        guidance = Guidance.load(db, session, number)
    frames, values = guidance.qualities(number)
    chosen = ranges.holds([(start, ranges.END if stop is None else max(start, stop))], frames)
    return FrameQualities(frames=frames[chosen].tolist(), quality=values[chosen].round(3).tolist())


@router.get("/timeline", response_model=Timeline)
def get_timeline(
    session_id: str,
    request: Request,
    response: Response,
    store: TheStore,
    bins: Annotated[int, Query(ge=1, le=10_000)] = 500,
) -> Timeline | Response:
    """For each object, where its masks are fresh, stale, locked or absent, and how doubtful.

    Keyframes, locks and absences count as fresh.
    """
    guidance = _guidance(store, session_id, request, response)
    if isinstance(guidance, Response):
        return guidance
    lanes = [
        Lane(
            number=t.number,
            fresh=t.covered(t.settled),
            stale=t.stale,
            locked=t.covered(t.locked),
            absent=t.covered(t.absent),
            doubt=guidance.doubts(t.number, bins),
        )
        for t in guidance.tracks
    ]
    return Timeline(frames=guidance.frames, objects=lanes)


def _guidance(
    store: Store, session_id: str, request: Request, response: Response
) -> Guidance | Response:
    with store.reading() as db:
        session = sessions.get(db, session_id)
        version = f"{session.revision}-{session.saves}-{videos.get(db, session.video_id).frames}"
        return unchanged(request, response, version) or Guidance.load(db, session)
