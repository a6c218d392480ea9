"""One annotation of one video on a server."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal, Unpack

from rotowalk import ranges
from rotowalk.arrays import Labels
from rotowalk.client import packing
from rotowalk.client.answers import Job, SessionState, Suggestion, Video
from rotowalk.client.transport import Query
from rotowalk.errors import FrameOutOfRange, NotTracked
from rotowalk.formats import DEFAULT_FORMAT
from rotowalk.formats.options import Choices
from rotowalk.marks import MaskSource, png_of
from rotowalk.masks import Box, Mask, paint

if TYPE_CHECKING:
    from rotowalk.client.client import Client, File

type Spots = Iterable[Sequence[float]]

_FRAMES_AT_ONCE = 256


class Session:
    """Each edit raises EditConflict if another has changed the same object and frames since
    `state`, which is the session as it was last seen. `refresh` looks again.
    """

    def __init__(self, client: Client, state: SessionState) -> None:
        self.state, self.id = state, state.id
        self._client, self._path = client, f"/sessions/{state.id}"

    def __repr__(self) -> str:
        return f"<Session {self.id}, revision {self.state.revision}>"

    @cached_property
    def video(self) -> Video:
        """Once it has been read."""
        video = self._client.video(self.state.video_id)
        if video.status != "ready":
            self._client.wait(self._client.job(video.job_id))
            return self._client.video(video.id)
        return video

    def refresh(self) -> None:
        self.state = SessionState(**self._get(""))

    def prompt(
        self,
        frame: int,
        points: Spots = (),
        *,
        beside: Spots = (),
        box: Sequence[float] | None = None,
        object: int = 1,
    ) -> None:
        """Outline an object from (x, y) on it, (x, y) beside it, or (x0, y0, x1, y1) around it."""
        clicks = [
            {"x": float(x), "y": float(y), "include": include}
            for spots, include in ((beside, False), (points, True))
            for x, y in spots
        ]
        corners = None if box is None else [*map(float, box)]
        body = {"frame": int(frame), "object": int(object), "points": clicks, "box": corners}
        self.edit("POST", "/prompts", body)

    def set_mask(self, frame: int, mask: MaskSource, object: int | None = None) -> None:
        """A keyframe for each object in a PNG file or an array, or for `object` alone."""
        self.edit("PUT", f"/keyframes/{frame}", png_of(mask), {"object": object})

    def describe(
        self,
        object: int,
        *,
        name: str | None = None,
        category: str | None = None,
        attributes: Mapping[str, str] | None = None,
    ) -> None:
        given = {"name": name, "category": category, "attributes": attributes}
        self.edit("PUT", f"/objects/{object}", {k: v for k, v in given.items() if v is not None})

    def submit(self) -> None:
        self.edit("POST", "/submit")

    def approve(self) -> None:
        """As it is in `state`."""
        self.edit("POST", "/approve")

    def edit(self, method: str, path: str, body: object = None, query: Query | None = None) -> None:
        """Any edit of the REST API, by its path below the session's, such as "/undo"."""
        answer = self._client.request(method, self._path + path, query, body, self.state.revision)
        self.state = SessionState(**answer)

    def import_annotations(
        self,
        path: File,
        mode: Literal["keyframes", "proposals"] = "keyframes",
        *,
        preview: bool = False,
        clip: str | None = None,
        offset: int | None = None,
    ) -> dict[str, Any]:
        """Gives the `format`, the `objects`, and `notes` on what is dropped or flattened."""
        query = {"mode": mode, "preview": preview, "clip": clip, "offset": offset}
        with TemporaryDirectory() as scratch:
            file, _ = packing.as_file(Path(path), Path(scratch), images_only=False)
            job = Job(**self._client.request("POST", f"{self._path}/imports", query, file))
        report = self._client.wait(job).report or {}
        self.refresh()
        return report

    def propagate(self, *, wait: bool = True) -> Job:
        """Compute the masks that are missing or stale."""
        job = Job(**self._client.request("POST", f"{self._path}/propagate", None, {}))
        return self._client.wait(job) if wait else job

    def mask(self, frame: int) -> Labels:
        """A (height, width) array of object numbers, with 0 for the background."""
        for _, labels in self.masks(frame, frame + 1):
            return labels
        raise FrameOutOfRange(f"frame {frame} is not among those that the session covers")

    def masks(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, Labels]]:
        """Each frame's number and mask, many to a request. None may be stale or missing."""
        self.refresh()
        state, size = self.state, (self.video.width or 0, self.video.height or 0)
        covered = range(self.video.frames)[state.start : state.stop : state.step]
        frames = ranges.among(covered, start, ranges.END if stop is None else stop)
        self._check_tracked(frames)
        for batch in batched(frames, _FRAMES_AT_ONCE, strict=False):
            found = self._get("/masks", {"start": batch[0], "stop": batch[-1] + 1})["items"]
            by_frame = {each["frame"]: each["masks"] for each in found}
            for frame in batch:
                packed = by_frame.get(frame, [])
                layers = ((m["object"], Mask.from_runs(Box(*m["box"]), m["runs"])) for m in packed)
                yield frame, paint(layers, *size)

    def suggestions(self, limit: int = 20) -> list[Suggestion]:
        """Where a click is worth most, best first."""
        return [Suggestion(**each) for each in self._get("/suggestions", {"limit": limit})["items"]]

    def export(self, path: File, format: str = DEFAULT_FORMAT, **choices: Unpack[Choices]) -> Path:
        body = {"format": format, **choices}
        job = Job(**self._client.request("POST", f"{self._path}/exports", None, body))
        return self._client.download(job, path)

    def _get(self, path: str, query: Query | None = None) -> Any:
        return self._client.request("GET", self._path + path, query)

    def _check_tracked(self, frames: range) -> None:
        marked = {each.number for each in self.state.objects if each.keyframes}
        if not marked:
            raise NotTracked("there are no masks yet: mark an object, then propagate")
        for lane in self._get("/timeline", {"bins": 1})["objects"]:
            if lane["number"] in marked and ranges.count(frames, lane["fresh"]) < len(frames):
                raise NotTracked(
                    f"object {lane['number']} has stale or missing masks there: propagate first"
                )
