"""Exports appear whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from rotowalk.errors import BadInput


class BadDestination(BadInput):
    code = "bad_destination"


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A place to write a file or a folder, which moves to `path` if the block succeeds.

    A folder's files join those of a folder that is already there.
    """
    try:
        target = path.resolve()
        # The nearest folder that exists is on the same volume, so the move is only a renaming.
        nearest = next(place for place in (target, *target.parents) if place.exists())
        if nearest == target and nearest.is_file():
            nearest = target.parent
        with TemporaryDirectory(prefix=".rotowalk-", dir=nearest) as scratch:
            draft = Path(scratch, "draft")
            yield draft
            if draft.is_dir() and target.is_dir():
                for file in list(draft.iterdir()):
                    file.replace(target / file.name)
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                draft.replace(target)
    except OSError as error:
        raise BadDestination(f"{path.name} cannot be written: {error.strerror}") from error
