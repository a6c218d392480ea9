"""A video's pictures. They never change, so browsers may keep them."""

from collections.abc import Sequence
from typing import Annotated

import anyio
from anyio import to_thread
from fastapi import APIRouter, Query, Request, Response
from starlette.requests import ClientDisconnect

from rotowalk.store import videos
from rotowalk.store.questions import Runner, SuperpixelQuestion
from rotowalk.store.store import Store
from rotowalk_server.context import TheRunner, TheStore
from rotowalk_server.pictures import Pictures
from rotowalk_server.reading import briefly
from rotowalk_server.routes import binary

MOST_AT_ONCE = 16

Size = Annotated[int | None, Query(ge=16, description="The most for the longer side.")]

router = APIRouter(
    prefix="/videos/{video_id}/frames", tags=["videos"], default_response_class=Response
)

_FOREVER = {"Cache-Control": "private, max-age=31536000, immutable"}
_turns = anyio.Semaphore(4)
"""The rest wait here, holding no thread, and are dropped if the person has scrubbed on."""


@router.get("/{frame}", responses={200: binary("image/jpeg")})
async def get_frame(
    video_id: str,
    frame: int,
    request: Request,
    store: TheStore,
    runner: TheRunner,
    size: Size = None,
) -> Response:
    (jpeg,) = await _jpegs(request, store, runner, video_id, [frame], size)
    return Response(jpeg, media_type="image/jpeg", headers=_FOREVER)


@router.get("", responses={200: binary("application/octet-stream")})
async def get_frames(
    video_id: str,
    frame: Annotated[list[int], Query(min_length=1, max_length=MOST_AT_ONCE)],
    request: Request,
    store: TheStore,
    runner: TheRunner,
    size: Size = None,
) -> Response:
    """JPEGs one after another, for playback. The `Frame-Lengths` header lists their lengths."""
    jpegs = await _jpegs(request, store, runner, video_id, frame, size)
    lengths = {"Frame-Lengths": ",".join(str(len(jpeg)) for jpeg in jpegs)}
    return Response(b"".join(jpegs), media_type="application/octet-stream", headers=lengths)


@router.get("/{frame}/superpixels", responses={200: binary("application/octet-stream")})
def get_superpixels(
    video_id: str,
    frame: int,
    store: TheStore,
    runner: TheRunner,
    side: Annotated[int, Query(ge=4, le=256, description="Their usual width.")] = 16,
) -> Response:
    """Row by row, each pixel's superpixel as a little-endian uint16. Numbers recur far apart."""
    videos.frame_size(videos.glance(store, video_id), frame)
    deflated = runner.ask(SuperpixelQuestion(video_id=video_id, frame=frame, side=side))
    headers = _FOREVER | {"Content-Encoding": "deflate"}
    return Response(deflated, media_type="application/octet-stream", headers=headers)


async def _jpegs(
    request: Request,
    store: Store,
    runner: Runner,
    video_id: str,
    frames: Sequence[int],
    size: int | None,
) -> list[bytes]:
    pictures = await briefly(store, Pictures, store, video_id, frames, size)
    if pictures.missing:
        async with _turns:
            if await request.is_disconnected():
                raise ClientDisconnect
            await to_thread.run_sync(pictures.fetch, runner)
    return pictures.jpegs
