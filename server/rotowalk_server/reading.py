"""Short reads from the event loop."""

from collections.abc import Callable

from anyio import to_thread

from rotowalk.store.database import Database


async def briefly[*Arguments, Result](
    database: Database, read: Callable[[*Arguments], Result], *arguments: *Arguments
) -> Result:
    """Where it cannot wait, it costs less than the way to a thread and back."""
    if database.reads_at_once:
        return read(*arguments)
    return await to_thread.run_sync(read, *arguments)
