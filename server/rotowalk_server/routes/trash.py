from typing import Annotated

from fastapi import APIRouter, Query

from rotowalk.store import permissions, projects, sweeper, trash
from rotowalk.store.states import Role
from rotowalk.store.tables import VideoRow
from rotowalk_server.context import TheCaller, TheSight, TheStore
from rotowalk_server.schemas.base import Items
from rotowalk_server.schemas.videos import Trashed

router = APIRouter(tags=["trash"])


@router.get("/trash")
def list_trash(
    store: TheStore, sight: TheSight, limit: Annotated[int, Query(ge=1, le=10_000)] = 100
) -> Items[Trashed]:
    """The videos and sessions that were deleted in the last 30 days, latest first."""
    with store.reading() as db:
        found = trash.contents(db, limit, sight.over(VideoRow.project_id))
    return Items(items=[*map(Trashed.model_validate, found)])


@router.post("/trash/{item_id}/restore", status_code=204)
def restore(item_id: str, store: TheStore, caller: TheCaller) -> None:
    """It takes what deleting it does."""
    with store.writing() as db:
        if isinstance(item := trash.get(db, item_id), VideoRow):
            projects.require(caller.role, Role.REVIEWER)
        else:
            permissions.check_editable(db, item, caller.id)
        trash.restore(db, item)


@router.delete("/trash/{item_id}", status_code=204)
def destroy(item_id: str, store: TheStore) -> None:
    """Delete it for good, with its exports, and free its storage."""
    with store.writing() as db:
        trash.destroy(db, trash.get(db, item_id))


@router.delete("/projects/{project_id}/trash", status_code=204)
def empty_trash(project_id: str, store: TheStore) -> None:
    more = True
    while more:
        with store.writing() as db:
            more = trash.empty(db, project_id, sweeper.BATCH)
