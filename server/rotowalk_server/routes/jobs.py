from contextlib import suppress

from fastapi import APIRouter

from rotowalk.engines import ENGINES
from rotowalk.errors import NoKeyframe
from rotowalk.store import appraisals, jobs, propagations, sessions
from rotowalk.store.database import Transaction
from rotowalk_server.context import ThePaging, TheStore, TheWriter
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
        sessions.resume_download(db, session)
        wanted = asked.start, asked.stop
        scope = propagations.part(db, session, asked.objects, wanted, asked.stale)
        return propagations.request(db, session, scope).id

    return get_job(writer.once(request, asked), writer.store)


@router.post("/propagate", status_code=202)
def propagate_all(store: TheStore) -> Items[Job]:
    """Track every session that has marks, and masks that are missing or stale."""
    appraisals.refresh(store)
    found = []
    with store.writing() as db:
        for session in appraisals.marked(db):
            with suppress(NoKeyframe):  # Its last was removed just now.
                found.append(Job.model_validate(propagations.request(db, session)))
    return Items(items=found)


@router.get("/engines")
def list_engines() -> Items[Engine]:
    return Items(
        items=[Engine(name=name, description=e.description) for name, e in ENGINES.items()]
    )


@router.get("/jobs")
def list_jobs(
    store: TheStore, paging: ThePaging, video_id: str | None = None, session_id: str | None = None
) -> Page[Job]:
    with store.reading() as db:
        rows, cursor = jobs.page(db, paging, video_id, session_id)
    return Page(items=[Job.model_validate(row) for row in rows], next_cursor=cursor)


@router.get("/jobs/{job_id}")
def get_job(job_id: str, store: TheStore) -> Job:
    with store.reading() as db:
        return Job.model_validate(jobs.get(db, job_id))


@router.post("/jobs/{job_id}/cancel")
def cancel_job(job_id: str, store: TheStore) -> Job:
    """The masks done so far are kept. A job that has ended stays as it is."""
    with store.writing() as db:
        job = jobs.get(db, job_id, lock=True)
        jobs.cancel(db, job)
    return Job.model_validate(job)
