import zlib
from collections.abc import AsyncIterator, Sequence
from typing import Annotated

import anyio
from anyio import to_thread
from fastapi import APIRouter, Query, Request, Response
from starlette.requests import ClientDisconnect

from rotowalk.errors import BadVideo
from rotowalk.store import accounts, appraisals, blobs, trash, videos
from rotowalk.store.chores import repeating
from rotowalk.store.database import Transaction
from rotowalk.store.questions import PictureQuestion, SuperpixelQuestion
from rotowalk.store.store import Store
from rotowalk.store.tables import VideoRow, new_id
from rotowalk.video.demo import DEMO_CLIP
from rotowalk_server.context import ThePaging, TheRunner, TheStore, TheWriter, Writer
from rotowalk_server.gate import allow_body
from rotowalk_server.routes import binary
from rotowalk_server.schemas import Name, Naming, Page, Video

router = APIRouter(prefix="/videos", tags=["videos"])

_FOREVER = {"Cache-Control": "private, max-age=31536000, immutable"}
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
def list_videos(
    store: TheStore,
    paging: ThePaging,
    q: Annotated[str, Query(max_length=255, description="Words that the name must hold.")] = "",
) -> Page[Video]:
    with store.reading() as db:
        rows, cursor = videos.page(db, paging, q)
    return Page(items=_with_work(store, rows), next_cursor=cursor)


@router.get("/{video_id}")
def get_video(video_id: str, store: TheStore) -> Video:
    with store.reading() as db:
        row = videos.get(db, video_id)
    return _with_work(store, [row])[0]


@router.patch("/{video_id}")
def rename_video(video_id: str, body: Naming, store: TheStore) -> Video:
    with store.writing() as db:
        videos.rename(videos.get(db, video_id), body.name)
    return get_video(video_id, store)


@router.delete("/{video_id}", status_code=204)
def delete_video(video_id: str, writer: TheWriter) -> None:
    """Move it to the trash, with its sessions."""

    def delete(db: Transaction) -> str:
        trash.put(db, videos.get(db, video_id))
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
    return Response(jpeg, media_type="image/jpeg", headers=_FOREVER)


@router.get(
    "/{video_id}/frames/{frame}/superpixels",
    response_class=Response,
    responses={200: binary("application/octet-stream")},
)
def get_superpixels(
    video_id: str,
    frame: int,
    store: TheStore,
    runner: TheRunner,
    side: Annotated[int, Query(ge=4, le=256, description="Their usual width.")] = 16,
) -> Response:
    """Row by row, each pixel's superpixel as a little-endian uint16. Numbers recur far apart."""
    with store.reading() as db:
        videos.frame_size(db, video_id, frame)
    deflated = runner.ask(SuperpixelQuestion(video_id=video_id, frame=frame, side=side))
    headers = _FOREVER | {"Content-Encoding": "deflate"}
    return Response(deflated, media_type="application/octet-stream", headers=headers)


def _with_work(store: Store, rows: Sequence[VideoRow]) -> list[Video]:
    work = appraisals.standings(store, [row.id for row in rows])
    return [Video.model_validate({**vars(row), "work": work.get(row.id)}) for row in rows]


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
