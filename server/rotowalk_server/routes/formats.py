"""Annotations out and in."""

import re
from typing import Annotated
from urllib.parse import quote

from anyio import to_thread
from fastapi import APIRouter, Query, Request
from fastapi.responses import StreamingResponse

from rotowalk.errors import BadAnnotations, NoKeyframe
from rotowalk.formats import FORMATS
from rotowalk.formats.dataset import stem_of
from rotowalk.formats.options import Options, ProjectOptions
from rotowalk.marks import Marks
from rotowalk.store import blobs, exports, imports, jobs, permissions, sessions, videos
from rotowalk.store.database import Transaction
from rotowalk.store.prompts import dump_prompt
from rotowalk.store.states import JobKind
from rotowalk.store.tables import ProjectRow
from rotowalk_server.context import TheStore, TheWriter, chosen_project
from rotowalk_server.receiving import body_of, receive
from rotowalk_server.routes import FILE_BODY, binary
from rotowalk_server.routes.jobs import get_job
from rotowalk_server.schemas.base import Items
from rotowalk_server.schemas.jobs import Format, Job, Segmenting

router = APIRouter(tags=["formats"])


@router.get("/formats")
def list_formats() -> Items[Format]:
    return Items(items=[Format.model_validate(entry) for entry in FORMATS.values()])


@router.post("/sessions/{session_id}/exports", status_code=202)
def export(session_id: str, body: Options, writer: TheWriter) -> Job:
    """Export the session as it is now. No mask that is asked for may be stale or missing."""

    def request(db: Transaction) -> str:
        return exports.request(db, sessions.get(db, session_id, lock=True), body).id

    return get_job(writer.once(request, body), writer.store)


@router.post("/projects/{project_id}/exports", status_code=202)
def export_project(project_id: str, body: ProjectOptions, writer: TheWriter) -> Job:
    """One data set of each video's newest session, with a manifest."""

    def request(db: Transaction) -> str:
        project = db.get_one(ProjectRow, project_id)
        return exports.request_project(db, project, body).id

    return get_job(writer.once(request, body), writer.store)


@router.post("/sessions/{session_id}/imports", status_code=202, openapi_extra=FILE_BODY)
async def import_annotations(
    session_id: str, asked: Annotated[imports.Asked, Query()], request: Request, writer: TheWriter
) -> Job:
    """The body is CVAT's XML, the JSON of COCO or YouTube-VIS, or a zip of those or of PNGs."""

    def create(db: Transaction, job_id: str) -> str:
        session = sessions.get(db, session_id, lock=True)
        permissions.check_editable(db, session, writer.user_id)
        videos.usable(db, session.video_id)
        kind = JobKind.PREVIEW if asked.preview else JobKind.IMPORT
        return jobs.submit(db, kind, session, id=job_id, options=asked.model_dump()).id

    pieces = body_of(request, writer, BadAnnotations)
    job_id = await receive(writer, pieces, blobs.import_key, create, BadAnnotations)
    return await to_thread.run_sync(get_job, job_id, writer.store)


@router.post("/segment", status_code=202, openapi_extra=FILE_BODY)
async def segment(
    asked: Annotated[Segmenting, Query()], request: Request, writer: TheWriter
) -> Job:
    """The body is a video. One job reads it, tracks what is marked, and exports that."""
    project_id = await to_thread.run_sync(chosen_project, request, asked.project_id)
    options, setup, marks = asked.options(), asked.setup(), Marks.parse(asked.click, asked.box)
    if not marks:
        raise NoKeyframe(
            "there is nothing to track: add ?click=FRAME:X,Y or ?box=FRAME:X0,Y0,X1,Y1"
        )
    prompts = [(*place, dump_prompt(prompt)) for place, prompt in marks.prompts().items()]

    def create(db: Transaction, video_id: str) -> str:
        session = sessions.create(db, videos.create(db, video_id, project_id, asked.name).id, setup)
        more = exports.columns(options)
        return jobs.submit(db, JobKind.PROPAGATE, session, prompts=prompts, **more).id

    job_id = await receive(writer, body_of(request, writer), blobs.video_key, create)
    return await to_thread.run_sync(get_job, job_id, writer.store)


@router.get(
    "/jobs/{job_id}/result",
    response_class=StreamingResponse,
    responses={200: binary(*(entry.media_type for entry in FORMATS.values()))},
)
def get_result(job_id: str, store: TheStore) -> StreamingResponse:
    """An export's file, or a zip where it is a folder."""
    with store.reading() as db:
        job = jobs.get(db, job_id)
        key = exports.result(db, job)
        subject = (
            videos.get(db, job.video_id) if job.video_id else db.get_one(ProjectRow, job.project_id)
        )
    options = Options.checked(format=job.format, images=job.options.get("images", False))
    suffix = options.suffix(project=not job.video_id)
    size, pieces = store.blobs.get(key)
    name = f"{stem_of(subject.name)}-{job.format}{suffix or '.zip'}"
    headers = {"Content-Length": str(size), "Content-Disposition": _attachment(name)}
    media_type = options.form.media_type if suffix else "application/zip"
    return StreamingResponse(pieces, media_type=media_type, headers=headers)


def _attachment(name: str) -> str:
    """RFC 6266: a plain name for simple clients, and the full one for browsers."""
    plain = re.sub(r"[^A-Za-z0-9._-]", "_", name)
    return f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
