from fastapi import APIRouter, Request, Response

from rotowalk.store import accounts
from rotowalk_server.context import Caller, TheStore
from rotowalk_server.gate import cookie_name
from rotowalk_server.schemas.accounts import Project, SignIn, User
from rotowalk_server.schemas.base import Items

open_router = APIRouter(prefix="/auth", tags=["accounts"])
router = APIRouter(tags=["accounts"])


@open_router.post("/sign-in", status_code=204)
def sign_in(body: SignIn, request: Request, response: Response, store: TheStore) -> None:
    """Trade the code of a sign-in link for a cookie. A code works once."""
    with store.writing() as db:
        secret = accounts.sign_in(db, body.code)
    response.set_cookie(
        cookie_name(request),
        secret,
        max_age=accounts.LIFETIMES[accounts.Credential.COOKIE],
        httponly=True,
        samesite="strict",
        secure=request.url.scheme == "https",
    )


@open_router.post("/sign-out", status_code=204)
def sign_out(request: Request, response: Response, store: TheStore) -> None:
    if secret := request.cookies.get(cookie_name(request)):
        with store.writing() as db:
            accounts.revoke(db, secret)
    response.delete_cookie(cookie_name(request))


@router.get("/me")
def get_me(user: Caller) -> User:
    return User.model_validate(user)


@router.get("/projects")
def list_projects(user: Caller, store: TheStore) -> Items[Project]:
    with store.reading() as db:
        return Items(items=[Project.model_validate(accounts.project(db, user.id, None))])
