"""People, and the secrets by which they are known."""

import hashlib
import secrets
import time
from collections.abc import Sequence
from enum import StrEnum

from sqlalchemy import delete, select

from rotowalk.errors import Conflict, NotFound, Unauthorized
from rotowalk.store import projects
from rotowalk.store.database import Transaction, add
from rotowalk.store.folding import folded
from rotowalk.store.tables import CredentialRow, InvitationRow, UserRow


class Credential(StrEnum):
    TOKEN = "token"
    METRICS = "metrics"
    """A token that reads the metrics, and nothing else."""
    COOKIE = "cookie"
    CODE = "code"


LIFETIMES = {Credential.COOKIE: 30 * 24 * 3600, Credential.CODE: 15 * 60}
"""In seconds. A token does not expire."""

ID_LENGTH = 16
"""A token is known by this much of its hash."""


def create_owner(db: Transaction) -> None:
    """On the first start, make the owner and their default project."""
    if db.scalar(select(UserRow.id).limit(1)) is None:
        user = create(db, "Owner", None)
        user.is_owner = True
        projects.create(db, user.id, "Default")


def create(db: Transaction, name: str, password: str | None) -> UserRow:
    """`password` is a hash."""
    user = UserRow(password=password)
    rename(db, user, name)
    return add(db, user)


def rename(db: Transaction, user: UserRow, name: str) -> None:
    if find(db, name) not in (None, user):
        raise Conflict(f"somebody already has the name {name!r}: choose another")
    user.name, user.folded_name = name, folded(name)


def find(db: Transaction, name: str) -> UserRow | None:
    return db.scalar(select(UserRow).filter_by(folded_name=folded(name.strip())))


def owner(db: Transaction) -> UserRow:
    return db.scalars(select(UserRow).where(UserRow.is_owner)).one()


def named(db: Transaction, name: str | None) -> UserRow:
    """For whoever runs the server. Without a name, the owner."""
    if not (user := owner(db) if name is None else find(db, name)):
        known = db.scalars(select(UserRow.name).order_by(UserRow.folded_name).limit(100))
        raise NotFound(f"nobody has the name {name!r}: there are {', '.join(known)}")
    return user


def new_secret() -> tuple[str, str]:
    """And its digest, which is all that is kept."""
    secret = f"rw_{secrets.token_urlsafe(32)}"
    return secret, digest(secret)


def digest(secret: str) -> str:
    # The secrets are 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue(db: Transaction, user_id: str, kind: Credential, name: str | None = None) -> str:
    """A new secret. This is the only time that it can be read."""
    secret, kept = new_secret()
    expires_at = time.time() + LIFETIMES[kind] if kind in LIFETIMES else None
    add(
        db, CredentialRow(digest=kept, kind=kind, name=name, user_id=user_id, expires_at=expires_at)
    )
    return secret


def tokens(db: Transaction, user_id: str) -> Sequence[CredentialRow]:
    query = select(CredentialRow).filter_by(user_id=user_id, expires_at=None)
    return db.scalars(query.order_by(CredentialRow.created_at.desc())).all()


def revoke_token(db: Transaction, user_id: str, token_id: str) -> None:
    for token in tokens(db, user_id):
        if token.digest[:ID_LENGTH] == token_id:
            return db.delete(token)
    raise NotFound(f"you have no token with the id {token_id!r}")


def revoke(db: Transaction, secret: str) -> None:
    db.execute(delete(CredentialRow).filter_by(digest=digest(secret)))


def sign_in_link(db: Transaction, url: str, name: str | None = None) -> str:
    """The code is in the fragment, which reaches no log or proxy."""
    return f"{url.rstrip('/')}/#sign-in={issue(db, named(db, name).id, Credential.CODE)}"


def redeem(db: Transaction, code: str) -> str:
    """Use up a sign-in code, and give its user's id."""
    used = delete(CredentialRow).filter_by(digest=digest(code), kind=Credential.CODE)
    used = used.where(CredentialRow.expires_at > time.time())
    if (user_id := db.scalar(used.returning(CredentialRow.user_id))) is None:
        raise Unauthorized(
            "this sign-in link has been used or has expired: "
            "run `rotowalk token --link` for a new one"
        )
    return user_id


def sign_in(db: Transaction, user_id: str) -> str:
    """Gives a cookie's value."""
    db.get_one(UserRow, user_id).signed_in_at = time.time()
    return issue(db, user_id, Credential.COOKIE)


def sign_out_everywhere(db: Transaction, user_id: str) -> None:
    """Tokens stay, since programs depend on them."""
    expiring = CredentialRow.expires_at.is_not(None)
    db.execute(delete(CredentialRow).filter_by(user_id=user_id).where(expiring))


def disable(db: Transaction, user: UserRow) -> None:
    """Until they are given a password or a link again, nothing lets them or their guests in."""
    user.password = None
    db.execute(delete(CredentialRow).filter_by(user_id=user.id))
    db.execute(delete(InvitationRow).filter_by(inviter_id=user.id))
