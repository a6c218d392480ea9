"""An export that fails leaves nothing behind, and harms nothing that was there."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rotowalk.errors import BadDestination


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A place to write a file or a folder, which moves to `path` if the block succeeds.

    A folder's files join those of a folder that is already there.
    """
    with _explained(path):
        target = path.resolve()
        # The nearest folder that exists is on the same volume, so the move is only a renaming.
        nearest = _nearest(target)
        if nearest == target and nearest.is_file():
            nearest = target.parent
        # On Windows, what comes out of a TemporaryDirectory stays closed to everybody else.
        scratch = nearest / f".rotowalk-{secrets.token_hex(4)}"
        scratch.mkdir()
        try:
            draft = scratch / "draft"
            yield draft
            if draft.is_dir() and target.is_dir():
                for file in list(draft.iterdir()):
                    file.replace(target / file.name)
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                draft.replace(target)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def filling(path: Path) -> Iterator[Path]:
    """A folder to write files in. A new one is `path` itself, so that they can be watched arrive.

    One that is already there changes only if the block succeeds.
    """
    with _explained(path):
        if path.exists():
            with drafted(path) as draft:
                draft.mkdir()
                yield draft
            return
        target = path.resolve()
        made = target.parents[: target.parents.index(_nearest(target))]
        target.mkdir(parents=True)
        try:
            yield target
        except BaseException:
            shutil.rmtree(target, ignore_errors=True)
            with suppress(OSError):  # Another run may have written beside this one.
                for parent in made:
                    parent.rmdir()
            raise


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A new folder, whose content takes the place of all in `path` if the block succeeds."""
    with drafted(path) as draft:
        draft.mkdir()
        yield draft
        clear_beside(draft, path)


def clear_beside(draft: Path, path: Path) -> None:
    """Move what a folder holds out of a draft's way. It goes when the draft's block ends."""
    if path.is_dir():
        for old in [entry for entry in path.resolve().iterdir() if entry != draft.parent]:
            old.replace(draft.parent / f"old-{old.name}")


def _nearest(path: Path) -> Path:
    return next(place for place in (path, *path.parents) if place.exists())


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadDestination(f"{path.name} cannot be written: {error.strerror}") from error
