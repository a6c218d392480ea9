"""Signing in, and the caller's own account."""

from fastapi import APIRouter, Request, Response

from rotowalk.errors import Forbidden, Unauthorized
from rotowalk.store import accounts, invitations, passwords, projects
from rotowalk.store.accounts import ID_LENGTH, Credential
from rotowalk.store.database import Transaction
from rotowalk.store.states import Role
from rotowalk.store.tables import ProjectRow, UserRow
from rotowalk_server.context import TheCaller, TheStore
from rotowalk_server.gate import cookie_name
from rotowalk_server.schemas.accounts import (
    Code,
    Invited,
    Me,
    Naming,
    NewAccount,
    NewPassword,
    NewToken,
    Password,
    Token,
)
from rotowalk_server.schemas.base import Items

open_router = APIRouter(prefix="/auth", tags=["accounts"])
router = APIRouter(prefix="/me", tags=["accounts"])


@open_router.post("/sign-in", status_code=204)
def sign_in(body: Code | Password, request: Request, response: Response, store: TheStore) -> None:
    """Trade a name and password, or the code of a sign-in link, for a cookie."""
    user_id = None
    if isinstance(body, Password):
        user_id = passwords.check(store, body.name, body.password, _address(request))
    with store.writing() as db:
        user_id = accounts.redeem(db, body.code) if isinstance(body, Code) else str(user_id)
        _set_cookie(db, user_id, request, response)


@open_router.post("/sign-out", status_code=204)
def sign_out(request: Request, response: Response, store: TheStore) -> None:
    if secret := request.cookies.get(cookie_name(request)):
        with store.writing() as db:
            accounts.revoke(db, secret)
    response.delete_cookie(cookie_name(request))


@open_router.post("/invitation")
def read_invitation(body: Code, store: TheStore) -> Invited:
    """What an invitation is for. This does not use it up."""
    with store.reading() as db:
        found = invitations.get(db, body.code)
        return Invited(project=db.get_one(ProjectRow, found.project_id).name, role=Role(found.role))


@open_router.post("/accept", status_code=204)
def accept_invitation(
    body: NewAccount, request: Request, response: Response, store: TheStore
) -> None:
    """Make an account, join the project, and sign in."""
    with store.reading() as db:
        invitations.get(db, body.code)
    hashed = passwords.hashed(body.password)
    with store.writing() as db:
        user = accounts.create(db, body.name, hashed)
        invitations.accept(db, body.code, user.id)
        _set_cookie(db, user.id, request, response)


@router.get("")
def get_me(caller: TheCaller, store: TheStore) -> Me:
    with store.reading() as db:
        user = db.get_one(UserRow, caller.id)
        more = {
            "has_password": bool(user.password),
            "may_create_projects": projects.may_create(db, user),
        }
        return Me.model_validate(vars(user) | more)


@router.patch("")
def rename_me(body: Naming, caller: TheCaller, store: TheStore) -> Me:
    with store.writing() as db:
        accounts.rename(db, db.get_one(UserRow, caller.id), body.name)
    return get_me(caller, store)


@router.put("/password", status_code=204)
def change_password(
    body: NewPassword, request: Request, response: Response, caller: TheCaller, store: TheStore
) -> None:
    """Every other browser is signed out. Tokens stay."""
    if (me := get_me(caller, store)).has_password:
        try:
            passwords.check(store, me.name, body.old, _address(request))
        except Unauthorized as error:
            raise Forbidden("the old password is wrong") from error
    hashed = passwords.hashed(body.new)
    with store.writing() as db:
        passwords.change(db, db.get_one(UserRow, caller.id), hashed)
        if caller.credential == Credential.COOKIE:
            _set_cookie(db, caller.id, request, response)


@router.get("/tokens")
def list_tokens(caller: TheCaller, store: TheStore) -> Items[Token]:
    with store.reading() as db:
        rows = accounts.tokens(db, caller.id)
        return Items(
            items=[Token.model_validate({**vars(t), "id": t.digest[:ID_LENGTH]}) for t in rows]
        )


@router.post("/tokens", status_code=201)
def create_token(body: Naming, caller: TheCaller, store: TheStore) -> NewToken:
    """It can do all that the caller can, until it is revoked."""
    with store.writing() as db:
        token = accounts.issue(db, caller.id, Credential.TOKEN, body.name)
    return NewToken(id=accounts.digest(token)[:ID_LENGTH], token=token)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(token_id: str, caller: TheCaller, store: TheStore) -> None:
    with store.writing() as db:
        accounts.revoke_token(db, caller.id, token_id)


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _set_cookie(db: Transaction, user_id: str, request: Request, response: Response) -> None:
    # The page's origin tells of TLS even behind a proxy that is not known to be one.
    by_tls = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(
        cookie_name(request),
        accounts.sign_in(db, user_id),
        max_age=accounts.LIFETIMES[Credential.COOKIE],
        httponly=True,
        samesite="strict",
        secure=by_tls,
    )
