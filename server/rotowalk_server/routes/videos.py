from collections.abc import AsyncIterator, Sequence
from typing import Annotated

import anyio
from anyio import to_thread
from fastapi import APIRouter, Query, Request

from rotowalk.attributes import PLAIN_TEXT
from rotowalk.errors import BadInput, Forbidden
from rotowalk.store import appraisals, blobs, dashboards, places, trash, videos
from rotowalk.store.database import Transaction
from rotowalk.store.states import Status
from rotowalk.store.store import Store
from rotowalk.store.tables import VideoRow, new_id
from rotowalk.video.demo import DEMO_CLIP
from rotowalk_server.context import (
    TheCaller,
    ThePaging,
    TheProject,
    TheSight,
    TheStore,
    TheWriter,
    Writer,
)
from rotowalk_server.receiving import body_of, receive
from rotowalk_server.routes import FILE_BODY
from rotowalk_server.schemas.base import Name, Page
from rotowalk_server.schemas.videos import InPlace, Video, VideoChange

router = APIRouter(prefix="/videos", tags=["videos"])


@router.post("", status_code=201, openapi_extra=FILE_BODY)
async def upload_video(
    request: Request, writer: TheWriter, project_id: TheProject, name: Name = "video"
) -> Video:
    """The body is a video file or a zip of images. A worker then reads it."""
    return await _receive(writer, body_of(request, writer), name, project_id)


@router.post("/demo", status_code=201)
async def add_demo_video(writer: TheWriter, project_id: TheProject) -> Video:
    async def clip() -> AsyncIterator[bytes]:
        yield await anyio.Path(DEMO_CLIP).read_bytes()

    return await _receive(writer, clip(), DEMO_CLIP.name, project_id)


@router.post("/in-place", status_code=201)
def add_video_in_place(body: InPlace, writer: TheWriter, project_id: TheProject) -> Video:
    """A video, or a folder or zip of images, in a folder that the server allows."""
    path = places.allowed(writer.store.settings, body.path)

    def create(db: Transaction) -> str:
        return videos.create(db, new_id(), project_id, body.name or path.name, str(path)).id

    return get_video(writer.once(create, body), writer.store)


@router.get("")
def list_videos(
    store: TheStore,
    paging: ThePaging,
    sight: TheSight,
    status: Annotated[Status | None, Query(description="Of their newest sessions.")] = None,
    q: Annotated[
        str,
        Query(max_length=255, pattern=PLAIN_TEXT, description="Words that the name must hold."),
    ] = "",
) -> Page[Video]:
    chosen = [dashboards.with_status(status)] if status else []
    with store.reading() as db:
        rows, cursor = videos.page(db, paging, q, sight.over(VideoRow.project_id), *chosen)
    return Page(items=_with_work(store, rows), next_cursor=cursor)


@router.get("/{video_id}")
def get_video(video_id: str, store: TheStore) -> Video:
    with store.reading() as db:
        row = videos.get(db, video_id)
    return _with_work(store, [row])[0]


@router.patch("/{video_id}")
def change_video(video_id: str, body: VideoChange, store: TheStore, caller: TheCaller) -> Video:
    """Rename it, or say where one that was added in place has moved."""
    with store.writing() as db:
        video = videos.get(db, video_id)
        videos.rename(video, body.name or video.name)
        if body.path and not caller.is_owner:
            raise Forbidden("only the owner of this server may name its files")
        if body.path and not video.path:
            raise BadInput("this video was uploaded, so it has no path")
        if body.path:
            video.path = str(places.allowed(store.settings, body.path))
            video.stamp = video.stamp and f"{video.stamp.split()[0]} unseen"
    return get_video(video_id, store)


@router.delete("/{video_id}", status_code=204)
def delete_video(video_id: str, writer: TheWriter) -> None:
    """Move it to the trash, with its sessions."""

    def delete(db: Transaction) -> str:
        trash.put(db, videos.get(db, video_id))
        return video_id

    writer.once(delete)


def _with_work(store: Store, rows: Sequence[VideoRow]) -> list[Video]:
    work = appraisals.standings(store, [row.id for row in rows])
    return [Video.model_validate({**vars(row), "work": work.get(row.id)}) for row in rows]


async def _receive(
    writer: Writer, pieces: AsyncIterator[bytes], name: str, project_id: str
) -> Video:
    def create(db: Transaction, video_id: str) -> str:
        return videos.create(db, video_id, project_id, name).id

    video_id = await receive(writer, pieces, blobs.video_key, create)
    return await to_thread.run_sync(get_video, video_id, writer.store)
