from typing import Annotated

from fastapi import APIRouter, Query

from rotowalk.store import trash
from rotowalk_server.context import TheStore
from rotowalk_server.schemas.base import Items
from rotowalk_server.schemas.videos import Trashed

router = APIRouter(prefix="/trash", tags=["trash"])


@router.get("")
def list_trash(
    store: TheStore, limit: Annotated[int, Query(ge=1, le=10_000)] = 100
) -> Items[Trashed]:
    """The videos and sessions that were deleted in the last 30 days, latest first."""
    with store.reading() as db:
        return Items(items=[*map(Trashed.model_validate, trash.contents(db, limit))])


@router.post("/{item_id}/restore", status_code=204)
def restore(item_id: str, store: TheStore) -> None:
    with store.writing() as db:
        trash.restore(db, trash.get(db, item_id))


@router.delete("/{item_id}", status_code=204)
def destroy(item_id: str, store: TheStore) -> None:
    """Delete it for good, with its exports, and free its storage."""
    with store.writing() as db:
        trash.destroy(db, trash.get(db, item_id))
