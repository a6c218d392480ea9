"""Reading other tools' annotations. A file's content says which format it is in."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from rotowalk.errors import BadAnnotations, BadMask, BadVideo
from rotowalk.formats.dataset import stem_of
from rotowalk.formats.readers import coco, cvat, davis
from rotowalk.formats.readers.assembly import Imported, assemble
from rotowalk.formats.readers.bundle import Bundle
from rotowalk.formats.readers.reading import Clip, Reading, Target
from rotowalk.video.limits import DEFAULT_LIMITS, Limits

READERS = cvat, coco, davis
"""The first that finds anything is taken, since the PNGs beside a text file are its images."""


def read_annotations(
    path: Path,
    target: Target,
    limits: Limits = DEFAULT_LIMITS,
    alive: Callable[[], None] = lambda: None,
) -> Imported:
    """From a file, a folder or a zip. `alive` is called all through."""
    try:
        with closing(Bundle(path, limits)) as bundle:
            clips = next(filter(None, (list(reader.clips(bundle)) for reader in READERS)), None)
            if clips is None:
                raise BadAnnotations(
                    "there are no annotations in it: bring CVAT's XML, the JSON of COCO or "
                    "YouTube-VIS, or a zip or folder of DAVIS's PNGs"
                )
            chosen = _choose(clips, target)
            reading = Reading(chosen[0].format, target, alive)
            for clip in chosen:
                clip.read(reading)
        return assemble(reading)
    except (BadMask, BadVideo) as error:
        raise BadAnnotations(str(error)) from error


def _choose(clips: list[Clip], target: Target) -> list[Clip]:
    """One video's, which may be spread over the files of several splits."""
    by_name = defaultdict(list)
    for clip in clips:
        by_name[clip.name].append(clip)
    if target.clip is None and len(by_name) == 1:
        return clips
    if target.clip is not None and target.clip in by_name:
        return by_name[target.clip]
    wanted = stem_of(target.clip or target.name)
    alike = [name for name in by_name if wanted in (stem_of(name), stem_of(Path(name).name))]
    # An export numbers the videos that share a name, and any of them may be this one.
    if len(alike) == 1 and (target.clip or f"{wanted}-2" not in by_name):
        return by_name[alike[0]]
    listed = ", ".join(map(repr, (alike if len(alike) > 1 else list(by_name))[:10]))
    raise BadAnnotations(
        f"it holds {len(by_name)} videos, and which is {target.clip or target.name!r} is not "
        f"clear: name one as the clip, such as {listed}"
    )
