"""How good the masks are, and where to look next."""

from dataclasses import asdict
from functools import lru_cache
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from rotowalk import ranges
from rotowalk.store import appraisals, sessions, tracks, videos
from rotowalk.store.guidance import Guidance
from rotowalk.store.store import Store
from rotowalk.store.tables import VideoRow
from rotowalk_server.context import TheSight, TheStore, unchanged
from rotowalk_server.routes import NOT_MODIFIED
from rotowalk_server.schemas.base import FrameNumber, Items, ObjectNumber
from rotowalk_server.schemas.guidance import (
    FrameQualities,
    Lane,
    ObjectSummary,
    Quality,
    QueuedSuggestion,
    Suggestion,
    Timeline,
)

REMEMBERED = 16
"""The editor asks three things of each version of a session, and again whenever it zooms."""

router = APIRouter(prefix="/sessions/{session_id}", tags=["guidance"], responses=NOT_MODIFIED)
queue_router = APIRouter(tags=["guidance"])


@queue_router.get("/suggestions")
def get_queue(
    store: TheStore, sight: TheSight, limit: Annotated[int, Query(ge=1, le=1000)] = 20
) -> Items[QueuedSuggestion]:
    """Where a click is worth most in any session that is not approved, best first."""
    appraisals.refresh(store, theirs := sight.over(VideoRow.project_id), appraisals.MAY_SUGGEST)
    with store.reading() as db:
        return Items(
            items=[*map(QueuedSuggestion.model_validate, appraisals.queue(db, limit, theirs))]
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
    start: FrameNumber = 0,
    stop: FrameNumber | None = None,
) -> Timeline | Response:
    """For each object, where its masks are fresh, stale, locked or absent, and how doubtful.

    Keyframes, locks and absences count as fresh.
    """
    guidance = _guidance(store, session_id, request, response)
    if isinstance(guidance, Response):
        return guidance
    shown = range(guidance.frames)[start:stop]
    lanes = [
        Lane(
            number=t.number,
            fresh=t.covered(t.settled),
            stale=t.stale,
            locked=t.covered(t.locked),
            absent=t.covered(t.absent),
            doubt=guidance.doubts(t.number, bins, shown),
        )
        for t in guidance.tracks
    ]
    return Timeline(frames=guidance.frames, start=shown.start, stop=shown.stop, objects=lanes)


def _guidance(
    store: Store, session_id: str, request: Request, response: Response
) -> Guidance | Response:
    with store.reading() as db:
        session = sessions.get(db, session_id)
        version = f"{session.revision}-{session.saves}-{videos.get(db, session.video_id).frames}"
    return unchanged(request, response, version) or _load(store, session_id, version)


@lru_cache(REMEMBERED)
def _load(store: Store, session_id: str, version: str) -> Guidance:
    with store.reading() as db:
        return Guidance.load(db, sessions.get(db, session_id))
