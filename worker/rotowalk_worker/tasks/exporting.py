"""Exporting a session or a project."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from rotowalk.arrays import Image
from rotowalk.errors import FrameOutOfRange, NotFound, NotTracked, VideoFailed
from rotowalk.formats import writers
from rotowalk.formats.archive import zip_folder
from rotowalk.formats.dataset import Annotation, Dataset, split_by_source, stem_of, unique_stems
from rotowalk.formats.options import Options, ProjectOptions
from rotowalk.store import blobs, exports, jobs, sessions, videos
from rotowalk.store.exports import Part
from rotowalk.store.states import Status
from rotowalk.store.tables import ProjectRow
from rotowalk.video.source import Video
from rotowalk_worker import sources
from rotowalk_worker.attempt import Attempt

NAMED = 5
"""How many of a project's unfinished videos an error names."""


def export(attempt: Attempt) -> None:
    dataset = _of_session(attempt) if attempt.job.session_id else _of_project(attempt)
    total = sum(len(each.frames) for each in dataset.annotations)
    with attempt.post.scratch() as folder:
        with closing(writers.write(dataset, path := folder / "export")) as progress:
            for done in progress:
                attempt.store.room.check()
                attempt.report(done, total)
        if path.is_dir():
            with closing(zip_folder(path, path := folder / "export.zip")) as files:
                for _ in files:
                    attempt.store.room.check()
                    attempt.report()
        attempt.store.blobs.put(blobs.export_key(attempt.job.id), _pieces(path, attempt))
    with attempt.finishing() as (db, job):
        job.total, job.report = total, {"left_out": dataset.left_out}
        exports.publish(db, job)


def _of_session(attempt: Attempt) -> Dataset:
    options = Options(**attempt.job.options)
    with attempt.store.reading() as db:
        part = exports.part(db, attempt.job.id, str(attempt.job.session_id), options)
        name = videos.get(db, part.video_id).name
        classes = db.get_one(ProjectRow, attempt.job.project_id).classes
    return Dataset([_annotation(attempt, part, name, stem_of(name))], options, classes)


def _of_project(attempt: Attempt) -> Dataset:
    options = ProjectOptions(**attempt.job.options)
    with attempt.saving() as (db, job):
        jobs.drop_plans(db, job)  # An earlier attempt's.
        project = db.get_one(ProjectRow, job.project_id)
        approved = project.review and not options.unapproved
        found = exports.candidates(db, project.id, approved)
    annotations, hashes, left_out, unfinished = [], [], {}, []
    for (name, session_id), stem in zip(found, unique_stems(n for n, _ in found), strict=True):
        if session_id is None:
            left_out[stem] = f"nothing in it is marked{' and approved' * approved}"
            continue
        try:
            with attempt.saving() as (db, job):
                session = sessions.get(db, session_id, lock=True)
                if approved and session.status != Status.APPROVED:
                    raise NotFound("it was sent back just now")
                exports.include(db, job, session, options)
                part = exports.part(db, job.id, session_id, options)
        except (NotTracked, FrameOutOfRange, NotFound, VideoFailed) as error:
            left_out[stem] = str(error)
            unfinished += [name] * isinstance(error, NotTracked)
        else:
            annotations.append(_annotation(attempt, part, name, stem))
            hashes.append(sources.hash_of(attempt.post, part.video_id, attempt.report))
    if unfinished and not options.skip_unfinished:
        raise NotTracked(
            f"masks are stale or missing in {len(unfinished)} of the videos, such as "
            f"{', '.join(unfinished[:NAMED])}: track them first, or skip the unfinished"
        )
    if not annotations:
        raise NotTracked(
            f"the project has no {'approved' if approved else 'finished'} video to export"
        )
    splits = split_by_source(hashes, options.split)
    dealt = [replace(each, split=split) for each, split in zip(annotations, splits, strict=True)]
    return Dataset(dealt, options, project.classes, project.name, left_out)


def _annotation(attempt: Attempt, part: Part, name: str, stem: str) -> Annotation:
    def provenance() -> Mapping[str, object]:
        sha256 = sources.hash_of(attempt.post, part.video_id, attempt.report)
        ids = {"video_id": part.video_id, "session_id": part.session_id}
        return {"sha256": sha256, **ids, **part.setup}

    return Annotation(
        name,
        stem,
        part.info,
        part.frames,
        part.objects,
        lambda: (each.shown() for each in exports.layers(attempt.store, part)),
        lambda: closing(_VideoOnDemand(attempt, part.video_id)),
        provenance,
    )


class _VideoOnDemand:
    """Its times are in its index, so a table needs no download."""

    def __init__(self, attempt: Attempt, video_id: str) -> None:
        index = sources.frame_index(attempt.post, video_id)
        self.info, self.time = index.info, index.time
        self._opening = sources.opened(attempt.post, video_id, attempt.report)
        self._stack = ExitStack()
        self._video: Video | None = None
        self.close = self._stack.close

    def frame(self, n: int) -> Image:
        self._video = self._video or self._stack.enter_context(self._opening)
        return self._video.frame(n)


def _pieces(path: Path, attempt: Attempt) -> Iterator[bytes]:
    with path.open("rb") as file:
        while piece := file.read(blobs.PIECE):
            attempt.report()
            yield piece
