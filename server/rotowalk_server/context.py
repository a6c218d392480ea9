"""What routes ask for by type: the store, the caller, and the headers that every write may have."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Query, Request, Response
from sqlalchemy import ColumnElement
from sqlalchemy.orm import InstrumentedAttribute

from rotowalk.store import projects, receipts
from rotowalk.store.callers import Caller
from rotowalk.store.database import Transaction
from rotowalk.store.log import Author
from rotowalk.store.pages import Paging
from rotowalk.store.questions import Runner
from rotowalk.store.states import Role
from rotowalk.store.store import Store


async def _store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


async def _runner(request: Request) -> Runner:
    runner: Runner = request.app.state.runner
    return runner


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


async def _paging(
    cursor: Annotated[str | None, Query(description="The last page's `next_cursor`.")] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> Paging:
    return Paging(cursor, limit)


def chosen_project(
    request: Request,
    project_id: Annotated[str | None, Query(description="By default the caller's first.")] = None,
) -> str:
    """One in which the caller may add videos."""
    with request.app.state.store.reading() as db:
        return projects.choose(db, request.state.caller.id, project_id, Role.ANNOTATOR)


@dataclass(frozen=True)
class Sight:
    """What a list may hold: the caller's projects, or the one of them that is asked for."""

    user_id: str
    project_id: str | None

    def over(self, project_id: InstrumentedAttribute[str]) -> ColumnElement[bool]:
        theirs = project_id.in_(projects.ids_of(self.user_id))
        return theirs & (project_id == self.project_id) if self.project_id else theirs


async def _sight(
    request: Request,
    project_id: Annotated[str | None, Query(description="By default, all the caller's.")] = None,
) -> Sight:
    return Sight(request.state.caller.id, project_id)


TheProject = Annotated[str, Depends(chosen_project)]
TheSight = Annotated[Sight, Depends(_sight)]
TheStore = Annotated[Store, Depends(_store)]
TheRunner = Annotated[Runner, Depends(_runner)]
TheCaller = Annotated[Caller, Depends(_caller)]
ThePaging = Annotated[Paging, Depends(_paging)]


@dataclass(frozen=True)
class Writer:
    """One request's write, done once however often it is sent with the same Idempotency-Key."""

    store: Store
    user_id: str
    key: str | None
    target: str

    def once(self, write: Callable[[Transaction], str], content: object = None) -> str:
        """Run `write` in a transaction, and give the id that it returns, now or the first time.

        The repr of `content` stands for the request's body.
        """
        fingerprint = hashlib.sha256(f"{self.target} {content!r}".encode()).hexdigest()
        receipt = receipts.Receipt(self.user_id, self.key, fingerprint) if self.key else None
        with self.store.writing(self.user_id) as db:
            return receipts.once(db, receipt, lambda: write(db))


async def _writer(
    request: Request,
    store: TheStore,
    user: TheCaller,
    idempotency_key: Annotated[
        str | None, Header(max_length=255, description="Sending a write twice does it once.")
    ] = None,
) -> Writer:
    target = f"{request.method} {request.url.path}?{request.url.query}"
    return Writer(store, user.id, idempotency_key, target)


async def _author(
    user: TheCaller,
    if_match: Annotated[
        str | None,
        Header(
            pattern=r'^(\*|(W/)?"[0-9]{1,9}"|[0-9]{1,9})$',
            description="A revision. 412 if the same object and frames have changed since.",
        ),
    ] = None,
) -> Author:
    return Author(user.id, None if if_match in (None, "*") else int(str(if_match).strip('W/"')))


TheWriter = Annotated[Writer, Depends(_writer)]
TheAuthor = Annotated[Author, Depends(_author)]


def unchanged(request: Request, response: Response, version: str) -> Response | None:
    """Tag the response with a version. If the client has that one already, give a 304."""
    headers = {"ETag": f'"{version}"', "Cache-Control": "private, no-cache"}
    response.headers.update(headers)
    known = headers["ETag"] in request.headers.get("if-none-match", "")
    return Response(status_code=304, headers=headers) if known else None
