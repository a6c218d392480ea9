"""Doing a write once, however often it is sent."""

from collections.abc import Callable
from dataclasses import dataclass

from rotowalk.errors import KeyReused
from rotowalk.store.database import Transaction, add
from rotowalk.store.tables import ReceiptRow, UserRow

LIFETIME = 7 * 24 * 3600
"""Seconds for which a key is remembered."""


@dataclass(frozen=True)
class Receipt:
    user_id: str
    key: str
    fingerprint: str
    """Tells a repeat of the request from another request with the same key."""


def once(db: Transaction, receipt: Receipt | None, write: Callable[[], str]) -> str:
    """Do `write` unless it has been done. Either way, give the id that it returned."""
    if receipt is None:
        return write()
    db.get(UserRow, receipt.user_id, with_for_update={"key_share": True})  # One sending at a time.
    row = db.get(ReceiptRow, (receipt.user_id, receipt.key))
    if row is None:
        row = add(db, ReceiptRow(**vars(receipt), result=write()))
    elif row.fingerprint != receipt.fingerprint:
        raise KeyReused("this Idempotency-Key came with a different request before: use a new one")
    return row.result
