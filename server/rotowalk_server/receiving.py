"""A file that comes as a request's body."""

import zlib
from collections.abc import AsyncIterator, Callable

from anyio import to_thread
from fastapi import Request

from rotowalk.errors import BadInput, BadVideo
from rotowalk.store import blobs
from rotowalk.store.chores import repeating
from rotowalk.store.database import Transaction
from rotowalk.store.tables import new_id
from rotowalk_server.context import Writer
from rotowalk_server.gate import allow_body


def body_of(
    request: Request, writer: Writer, bad: type[BadInput] = BadVideo
) -> AsyncIterator[bytes]:
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise bad("the body is a form: send the file itself, as `curl -X POST -T FILE` does")
    allow_body(request, writer.store.settings.max_bytes)
    return request.stream()


async def receive(
    writer: Writer,
    pieces: AsyncIterator[bytes],
    key_of: Callable[[str], str],
    create: Callable[[Transaction, str], str],
    bad: type[BadInput] = BadVideo,
) -> str:
    """Stream a file into storage under a new id, and give what `create` makes of that id.

    If it breaks off, or was a repeat, nothing of it stays.
    """
    store, reserved, size, checksum, kept = writer.store, new_id(), 0, 0, False
    key = key_of(reserved)

    def reserve() -> None:
        with store.writing() as db:
            blobs.expire(db, key, blobs.RESERVED_SECONDS)

    async def measured() -> AsyncIterator[bytes]:
        nonlocal size, checksum
        async for piece in pieces:
            size, checksum = size + len(piece), zlib.crc32(piece, checksum)
            yield piece

    def write(db: Transaction) -> str:
        nonlocal kept
        if not size:
            raise bad("the file is empty: send it as the body of the request")
        blobs.keep(db, key)
        made, kept = create(db, reserved), True
        return made

    store.blobs.check_room()
    await to_thread.run_sync(reserve)
    try:
        with repeating(reserve, blobs.RESERVED_SECONDS / 4):
            await store.blobs.receive(key, measured())
        return await to_thread.run_sync(writer.once, write, (size, checksum))
    finally:
        if not kept:  # Otherwise it is the sweeper's, in case the commit failed.
            await to_thread.run_sync(store.blobs.delete, key)
