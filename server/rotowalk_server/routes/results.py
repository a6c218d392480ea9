"""What has been computed: masks, and where to look next."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from rotowalk.formats.mask_png import write_labels
from rotowalk.store import layers, sessions, videos
from rotowalk.store.errors import NotFound
from rotowalk.store.guidance import Guidance
from rotowalk.store.store import Store
from rotowalk_server.context import TheStore, unchanged
from rotowalk_server.routes import binary
from rotowalk_server.schemas import Items, Lane, ObjectNumber, Suggestion, Timeline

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
        size = videos.frame_size(db, sessions.get(db, session_id).video_id, frame)
        found = layers.on_frame(db, session_id, frame, object)
    if not found and missing == "empty":
        return Response(status_code=204)
    if not found:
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
    return Items(items=[Suggestion.model_validate(item) for item in guidance.suggestions(limit)])


@router.get("/timeline", response_model=Timeline)
def get_timeline(
    session_id: str,
    request: Request,
    response: Response,
    store: TheStore,
    bins: Annotated[int, Query(ge=1, le=10_000)] = 500,
) -> Timeline | Response:
    """For each object, where its masks are fresh (keyframes are) or stale, and how doubtful."""
    guidance = _guidance(store, session_id, request, response)
    if isinstance(guidance, Response):
        return guidance
    lanes = [
        Lane(number=t.number, fresh=t.fresh, stale=t.stale, doubt=guidance.doubts(t, bins))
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
