from contextlib import suppress
from itertools import batched

from fastapi import APIRouter

from rotowalk.engines import ENGINES
from rotowalk.errors import Conflict, Forbidden, NotFound
from rotowalk.store import appraisals, jobs, permissions, projects, propagations, sessions, tracks
from rotowalk.store.database import Transaction
from rotowalk.store.states import JobKind, Role
from rotowalk.store.tables import JobRow, SessionRow, VideoRow
from rotowalk_server.context import TheCaller, ThePaging, TheSight, TheStore, TheWriter
from rotowalk_server.schemas.base import Items, Page
from rotowalk_server.schemas.edits import Propagation
from rotowalk_server.schemas.jobs import Engine, Job

router = APIRouter(tags=["jobs"])


@router.post("/sessions/{session_id}/propagate", status_code=202)
def propagate(session_id: str, writer: TheWriter, body: Propagation | None = None) -> Job:
    """Compute the masks that are missing or stale.

    If the session has an unfinished propagation, that is the answer. It takes in every edit.
    """

    asked = body or Propagation.model_validate({})

    def request(db: Transaction) -> str:
        session = sessions.get(db, session_id, lock=True)
        permissions.check_editable(db, session, writer.user_id)
        sessions.resume_download(db, session)
        wanted = asked.start, asked.stop
        scope = propagations.part(db, session, asked.objects, wanted, asked.stale)
        return propagations.request(db, session, scope).id

    return get_job(writer.once(request, asked), writer.store)


@router.post("/propagate", status_code=202)
def propagate_all(store: TheStore, sight: TheSight) -> Items[Job]:
    """Track all sessions that the caller can edit, and that have masks missing or stale."""
    with store.reading() as db:
        ids, found = appraisals.maybe_untracked(db, sight.over(VideoRow.project_id)), []
    for some in batched(ids, appraisals.AT_ONCE, strict=False):
        with store.writing(sight.user_id) as db:
            for session_id in some:
                # Some are not the caller's to change, or have changed just now.
                with suppress(Forbidden, Conflict, NotFound):
                    session = sessions.get(db, session_id, lock=True)
                    permissions.check_editable(db, session, sight.user_id)
                    if any(track.untracked for track in tracks.of_session(db, session)):
                        found.append(Job.model_validate(propagations.request(db, session)))
    return Items(items=found)


@router.get("/engines")
def list_engines() -> Items[Engine]:
    return Items(
        items=[Engine(name=name, description=e.description) for name, e in ENGINES.items()]
    )


@router.get("/jobs")
def list_jobs(
    store: TheStore,
    paging: ThePaging,
    sight: TheSight,
    video_id: str | None = None,
    session_id: str | None = None,
) -> Page[Job]:
    with store.reading() as db:
        rows, cursor = jobs.page(db, paging, video_id, session_id, sight.over(JobRow.project_id))
    return Page(items=[Job.model_validate(row) for row in rows], next_cursor=cursor)


@router.get("/jobs/{job_id}")
def get_job(job_id: str, store: TheStore) -> Job:
    with store.reading() as db:
        return Job.model_validate(jobs.get(db, job_id))


@router.post("/jobs/{job_id}/cancel")
def cancel_job(job_id: str, store: TheStore, caller: TheCaller) -> Job:
    """One's own, or as a reviewer any. The masks done so far are kept."""
    with store.writing() as db:
        if session_id := jobs.get(db, job_id).session_id:
            session = db.get_one(SessionRow, session_id, with_for_update=True)  # As edits do.
        job = jobs.get(db, job_id, lock=True)
        # A session has one propagation, which serves all who edit it.
        shared = job.kind == JobKind.PROPAGATE and not permissions.obstacle(
            session, caller.id, caller.role
        )
        if job.user_id != caller.id and not shared:
            projects.require(caller.role, Role.REVIEWER)
        jobs.cancel(db, job)
    return Job.model_validate(job)
