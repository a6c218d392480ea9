"""Writing an export. Each format's module has some of these, which yield once for each frame:

- `write_folder(dataset, folder)`, for a project, or with images, or if it has no other form;
- `write_file(dataset, path)` and `is_own(path)`, where one video is one file;
- `write_alone(annotation, path)`, for a form of its own.
"""

from collections.abc import Generator
from contextlib import closing
from importlib import import_module
from pathlib import Path

from rotowalk.errors import BadDestination
from rotowalk.formats import find_format, manifest
from rotowalk.formats.dataset import Dataset
from rotowalk.formats.destination import drafted, replacing


def write(dataset: Dataset, path: Path) -> Generator[int]:
    """Export, yielding the number of frames done.

    The destination is checked before any masks are asked for. An error, or closing the generator
    early, leaves it as it was.
    """
    with closing(_write(dataset, path)) as frames:
        for done, _ in enumerate(frames, 1):
            yield done


def check_file(path: Path, name: str) -> None:
    """Only an earlier export may be replaced, so that a slip cannot destroy the video."""
    if path.is_dir():
        raise BadDestination(f"{path} is a folder, but {name} writes one file")
    is_own = import_module(find_format(name).module).is_own
    if path.exists() and path.stat().st_size and not is_own(path):
        raise BadDestination(
            f"{path} already exists, and Rotowalk did not write it as {name}: choose another name"
        )


def _write(dataset: Dataset, path: Path) -> Generator[None]:
    options = dataset.options
    module, alone = import_module(options.form.module), not (dataset.project or options.images)
    if alone and hasattr(module, "write_alone"):
        yield from module.write_alone(*dataset.annotations, path)
    elif alone and options.form.suffix:
        with drafted(path) as draft:
            check_file(path, options.format)
            yield from module.write_file(dataset, draft)
            check_file(path, options.format)
    else:
        with replacing(path) as folder:
            manifest.check_replaceable(path, folder.parent)
            yield from module.write_folder(dataset, folder)
            manifest.write(dataset, folder)
            manifest.check_replaceable(path, folder.parent)  # It may have been hours.
