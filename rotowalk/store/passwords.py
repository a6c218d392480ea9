"""Passwords, and how often they may be guessed. The count is shared by all servers."""

import secrets
import threading
import time
import unicodedata
from functools import cache

from pwdlib import PasswordHash
from sqlalchemy import delete, func, select

from rotowalk.errors import BadInput, TooManyAttempts, Unauthorized
from rotowalk.store import accounts
from rotowalk.store.database import Database, Transaction, add
from rotowalk.store.folding import folded
from rotowalk.store.tables import AttemptRow, UserRow

SHORTEST = 10
WINDOW_SECONDS = 15 * 60
PER_PAIR, PER_NAME, PER_ADDRESS = 5, 30, 100
"""Wrong attempts in that time. One address cannot lock a person out, nor one person an office."""

_hasher = PasswordHash.recommended()
_turns = threading.Semaphore(2)
"""Each hash takes 64 MB."""


def hashed(password: str) -> str:
    if len(password) < SHORTEST:
        raise BadInput(f"the password is too short: use {SHORTEST} characters or more")
    with _turns:
        return _hasher.hash(unicodedata.normalize("NFKC", password))


def check(database: Database, name: str, password: str, address: str) -> str:
    """The id of the user whose password it is. An unknown name takes as long as a known one."""
    key = _key(name)
    with database.writing() as db:
        attempt = add(db, AttemptRow(name=key, address=address))
    recent = select(func.count()).where(AttemptRow.created_at > time.time() - WINDOW_SECONDS)
    by_name, by_address = AttemptRow.name == key, AttemptRow.address == address
    limits = (by_name & by_address, PER_PAIR), (by_name, PER_NAME), (by_address, PER_ADDRESS)
    # It is counted before it is checked, so that many at once gain nothing.
    with database.reading() as db:
        barred = any(db.scalars(recent.where(which)).one() > most for which, most in limits)
        user = accounts.find(db, name)
    if barred:
        with database.writing() as db:
            db.execute(delete(AttemptRow).filter_by(id=attempt.id))
        raise TooManyAttempts(
            f"too many wrong passwords: try again in {WINDOW_SECONDS // 60} minutes"
        )
    known = (user and user.password) or _nobodys()
    with _turns:
        is_right = _hasher.verify(unicodedata.normalize("NFKC", password), known)
    if not (user and is_right):
        raise Unauthorized("the name or the password is wrong")
    with database.writing() as db:
        db.execute(delete(AttemptRow).where(by_name & by_address))
    return user.id


def change(db: Transaction, user: UserRow, new_hash: str) -> None:
    """Whoever had signed in with the old one is signed out."""
    user.password = new_hash
    accounts.sign_out_everywhere(db, user.id)
    db.execute(delete(AttemptRow).filter_by(name=_key(user.name)))


def _key(name: str) -> str:
    return accounts.digest(folded(name.strip()))


@cache
def _nobodys() -> str:
    return hashed(secrets.token_hex())
