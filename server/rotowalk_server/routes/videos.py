import zlib
from collections.abc import AsyncIterator
from typing import Annotated

import anyio
from anyio import to_thread
from fastapi import APIRouter, Query, Request, Response
from starlette.requests import ClientDisconnect

from rotowalk.errors import BadVideo
from rotowalk.store import accounts, blobs, videos
from rotowalk.store.chores import repeating
from rotowalk.store.database import Transaction
from rotowalk.store.questions import PictureQuestion
from rotowalk.store.tables import new_id
from rotowalk.video.demo import DEMO_CLIP
from rotowalk_server.context import ThePaging, TheRunner, TheStore, TheWriter, Writer
from rotowalk_server.gate import allow_body
from rotowalk_server.routes import binary
from rotowalk_server.schemas import Name, Page, Video

router = APIRouter(prefix="/videos", tags=["videos"])

_picture_turns = anyio.Semaphore(4)
"""The rest wait here, holding no thread, and are dropped if the person has scrubbed on."""


@router.post("", status_code=201, openapi_extra={"requestBody": binary("application/octet-stream")})
async def upload_video(
    request: Request, writer: TheWriter, name: Name = "video", project_id: str | None = None
) -> Video:
    """The body is a video file or a zip of images. A worker then reads it."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise BadVideo("the body is a form: send the file itself, as `curl -X POST -T FILE` does")
    allow_body(request, writer.store.settings.max_bytes)
    return await _receive(writer, request.stream(), name, project_id)


@router.post("/demo", status_code=201)
async def add_demo_video(writer: TheWriter) -> Video:
    async def clip() -> AsyncIterator[bytes]:
        yield await anyio.Path(DEMO_CLIP).read_bytes()

    return await _receive(writer, clip(), DEMO_CLIP.name, None)


@router.get("")
def list_videos(store: TheStore, paging: ThePaging) -> Page[Video]:
    with store.reading() as db:
        rows, cursor = videos.page(db, paging)
    return Page(items=[Video.model_validate(row) for row in rows], next_cursor=cursor)


@router.get("/{video_id}")
def get_video(video_id: str, store: TheStore) -> Video:
    with store.reading() as db:
        return Video.model_validate(videos.get(db, video_id))


@router.delete("/{video_id}", status_code=204)
def delete_video(video_id: str, writer: TheWriter) -> None:
    """Delete it with its sessions and their exports."""

    def delete(db: Transaction) -> str:
        videos.delete(db, videos.get(db, video_id))
        return video_id

    writer.once(delete)


@router.get(
    "/{video_id}/frames/{frame}", response_class=Response, responses={200: binary("image/jpeg")}
)
async def get_frame(
    video_id: str,
    frame: int,
    request: Request,
    store: TheStore,
    runner: TheRunner,
    size: Annotated[int | None, Query(ge=16, description="The most for the longer side.")] = None,
) -> Response:
    def look_up() -> tuple[PictureQuestion, bytes | None]:
        with store.reading() as db:
            longer = max(videos.frame_size(db, video_id, frame))
        max_side = size if size and size < longer else None
        question = PictureQuestion(video_id=video_id, frame=frame, max_side=max_side)
        return question, store.cache.within(video_id).get(_cache_key(question))

    def fetch(question: PictureQuestion) -> bytes:
        jpeg = runner.ask(question)
        store.cache.within(video_id).put(_cache_key(question), jpeg)
        return jpeg

    question, jpeg = await to_thread.run_sync(look_up)
    if jpeg is None:
        async with _picture_turns:
            if await request.is_disconnected():
                raise ClientDisconnect
            jpeg = await to_thread.run_sync(fetch, question)
    forever = {"Cache-Control": "private, max-age=31536000, immutable"}
    return Response(jpeg, media_type="image/jpeg", headers=forever)


def _cache_key(question: PictureQuestion) -> str:
    return f"jpeg/{question.frame}/{question.max_side}"


async def _receive(
    writer: Writer, pieces: AsyncIterator[bytes], name: str, project_id: str | None
) -> Video:
    """Stream a file into storage. If that breaks off, or was a repeat, nothing of it stays."""
    store, reserved, size, checksum = writer.store, new_id(), 0, 0

    def find_project() -> str:
        with store.reading() as db:
            return accounts.project(db, writer.user_id, project_id).id

    def reserve() -> None:
        with store.writing() as db:
            videos.reserve(db, reserved)

    async def measured() -> AsyncIterator[bytes]:
        nonlocal size, checksum
        async for piece in pieces:
            size, checksum = size + len(piece), zlib.crc32(piece, checksum)
            yield piece

    def create(db: Transaction) -> str:
        if not size:
            raise BadVideo("the file is empty: send the video as the body of the request")
        return videos.create(db, reserved, project, name).id

    project = await to_thread.run_sync(find_project)
    await to_thread.run_sync(reserve)
    video_id, key = None, blobs.video_key(reserved)
    try:
        with repeating(reserve, videos.UPLOAD_SECONDS / 4):
            await store.blobs.receive(key, measured())
        video_id = await to_thread.run_sync(writer.once, create, (size, checksum))
    finally:
        if video_id != reserved:
            await to_thread.run_sync(store.blobs.delete, key)
    return await to_thread.run_sync(get_video, video_id, store)
