"""One network for each process, from graphs that are written on first use and then cached."""

import hashlib
import os
from collections.abc import Iterator
from concurrent.futures import Future, wait
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from filelock import FileLock

from rotowalk.errors import NoModel
from rotowalk.sam import checkpoint
from rotowalk.sam.network import FILES, Network
from rotowalk.sam.runtime import on_gpu

REPORT_SECONDS = 0.25


@cache
def load_network() -> Network:
    return Network(graphs(quantised=not on_gpu()))


def is_fetched() -> bool:
    return checkpoint.location().exists()


def fetching() -> Iterator[tuple[int, int]]:
    """Download the weights if they are not here, yielding (bytes received, bytes in all)."""
    if is_fetched():
        return
    outcome: Future[Path] = Future()

    def obtain() -> None:
        try:
            outcome.set_result(checkpoint.obtain())
        except Exception as error:
            outcome.set_exception(error)

    # An executor's thread would keep a process that was told to stop alive until the end.
    Thread(target=obtain, daemon=True).start()
    while wait([outcome], REPORT_SECONDS).not_done:
        yield checkpoint.bytes_received(), checkpoint.BYTES
    outcome.result()
    yield checkpoint.BYTES, checkpoint.BYTES


def graphs(quantised: bool) -> Path:
    """Their folder, which is named for the code that writes them."""
    sources = sorted(Path(__file__).with_name("graphs").glob("*.py"))
    version = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:12]
    folder = checkpoint.cache_folder() / f"graphs-{version}-{'int8' if quantised else 'float32'}"

    def missing() -> bool:
        return not all((folder / name).exists() for name in FILES)

    try:
        if missing():
            weights = checkpoint.obtain()
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / "lock"):
                if missing():
                    _write(weights, folder, quantised)
    except OSError as error:
        raise NoModel(f"the model's graphs cannot be kept in {folder}: {error.strerror}") from error
    return folder


def _write(weights: Path, folder: Path, quantised: bool) -> None:
    """Each file gets its name only once it is whole and on the disk."""
    from rotowalk.sam.graphs.writing import write_graphs

    with TemporaryDirectory(dir=folder) as drafts:
        write_graphs(weights, Path(drafts), quantised)
        for draft in list(Path(drafts).iterdir()):
            with draft.open("ab") as file:
                os.fsync(file.fileno())
            draft.replace(folder / draft.name)
