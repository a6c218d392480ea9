"""The file that says where each part of an exported folder came from."""

import json
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from rotowalk.errors import BadDestination
from rotowalk.formats.dataset import SIGNATURE, Dataset

NAME = "manifest.json"


def write(dataset: Dataset, folder: Path) -> None:
    """It goes last, so that any file that is newer is somebody else's."""
    videos = [
        {
            "name": each.name,
            "stem": each.stem,
            "split": each.split,
            "width": each.info.width,
            "height": each.info.height,
            "fps": each.info.fps,
            "frames": {name: getattr(each.frames, name) for name in ("start", "stop", "step")},
            **each.provenance(),
        }
        for each in dataset.annotations
    ]
    content = {
        "description": SIGNATURE,
        "version": version("rotowalk"),
        "created_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "project": dataset.project,
        "options": dataset.options.model_dump(),
        "classes": list(dataset.classes),
        "files": sum(len(names) for *_, names in folder.walk()),
        "videos": videos,
        "left_out": dataset.left_out,
    }
    (folder / NAME).write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def check_replaceable(folder: Path, ignoring: Path | None = None) -> None:
    """It must be new, empty, or an earlier export that nobody has added to or changed."""
    if folder.is_file():
        raise BadDestination(f"{folder} is a file, but this export is a folder")
    walked = (each for each in folder.resolve().walk() if each[0] != ignoring)
    times = [(parent / name).lstat().st_mtime for parent, _, names in walked for name in names]
    try:
        earlier = json.loads((folder / NAME).read_bytes())
        untouched = earlier["description"] == SIGNATURE and earlier["files"] + 1 == len(times)
        untouched &= max(times) <= (folder / NAME).stat().st_mtime
    except OSError, ValueError, LookupError, TypeError:
        untouched = False
    if times and not untouched:
        raise BadDestination(
            f"{folder} holds files that Rotowalk did not write: choose another folder"
        )
