"""People, their projects, and the secrets by which they are known."""

import hashlib
import secrets
import time
from enum import StrEnum

from sqlalchemy import delete, or_, select

from rotowalk.errors import NotFound, Unauthorized
from rotowalk.store.database import Transaction, add
from rotowalk.store.tables import CredentialRow, ProjectRow, UserRow


class Credential(StrEnum):
    TOKEN = "token"
    COOKIE = "cookie"
    CODE = "code"


LIFETIMES = {Credential.COOKIE: 30 * 24 * 3600, Credential.CODE: 15 * 60}
"""In seconds. A token does not expire."""


def create_owner(db: Transaction) -> None:
    """On the first start, make the owner and their default project."""
    if db.scalar(select(UserRow.id).limit(1)) is None:
        user = add(db, UserRow(name="Owner"))
        add(db, ProjectRow(name="Default", owner_id=user.id))


def owner(db: Transaction) -> UserRow:
    return db.scalars(select(UserRow).order_by(UserRow.id).limit(1)).one()


def project(db: Transaction, user_id: str, project_id: str | None) -> ProjectRow:
    """One of the user's projects. Without an id it is their default, which is their first."""
    query = select(ProjectRow).where(ProjectRow.owner_id == user_id).order_by(ProjectRow.id)
    if project_id is not None:
        query = query.where(ProjectRow.id == project_id)
    found = db.scalar(query.limit(1))
    if found is None:
        raise NotFound(f"there is no project with the id {project_id!r}")
    return found


def issue(db: Transaction, user_id: str, kind: Credential) -> str:
    """A new secret. This is the only time that it can be read."""
    secret = f"rw_{secrets.token_urlsafe(32)}"
    expires_at = time.time() + LIFETIMES[kind] if kind in LIFETIMES else None
    add(
        db, CredentialRow(digest=_digest(secret), kind=kind, user_id=user_id, expires_at=expires_at)
    )
    return secret


def identify(db: Transaction, secret: str, kind: Credential) -> UserRow | None:
    return db.scalar(
        select(UserRow)
        .join(CredentialRow)
        .where(
            CredentialRow.digest == _digest(secret),
            CredentialRow.kind == kind,
            or_(CredentialRow.expires_at.is_(None), CredentialRow.expires_at > time.time()),
        )
    )


def revoke(db: Transaction, secret: str) -> bool:
    """False if it was not there to revoke."""
    rows = delete(CredentialRow).where(CredentialRow.digest == _digest(secret))
    return db.scalar(rows.returning(CredentialRow.digest)) is not None


def sign_in_link(db: Transaction, url: str) -> str:
    """A link for the owner. The code is in the fragment, which reaches no log or proxy."""
    return f"{url.rstrip('/')}/#sign-in={issue(db, owner(db).id, Credential.CODE)}"


def sign_in(db: Transaction, code: str) -> str:
    """Use up a sign-in code, and give a cookie's value for it."""
    user = identify(db, code, Credential.CODE)
    if user is None or not revoke(db, code):
        raise Unauthorized(
            "this sign-in link has been used or has expired: "
            "run `rotowalk token --link` for a new one"
        )
    user.signed_in_at = time.time()
    return issue(db, user.id, Credential.COOKIE)


def _digest(secret: str) -> str:
    # The secrets are 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
