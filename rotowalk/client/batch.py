"""A folder of videos through a server, and their results back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from natsort import natsorted

from rotowalk.client import packing
from rotowalk.client.click_table import name_key, read_clicks
from rotowalk.client.client import Client
from rotowalk.client.ledger import Ledger
from rotowalk.client.session import Session
from rotowalk.errors import (
    BadInput,
    BadVideo,
    JobFailed,
    NotFound,
    RotowalkError,
    Unauthorized,
    Unavailable,
)
from rotowalk.formats.dataset import unique_stems
from rotowalk.formats.options import Choices, Options
from rotowalk.marks import Marks
from rotowalk.video.hashing import files_of
from rotowalk.video.listing import is_image_name

CLICKS = "clicks.csv"

_VIDEO_SUFFIXES = {
    *(".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".ts", ".mts", ".m2ts", ".mpg", ".mpeg"),
    *(".gif", ".wmv", ".flv", ".ogv", ".mxf", ".dv", ".y4m", ".h264", ".hevc", ".3gp", ".zip"),
}


@dataclass(frozen=True)
class Item:
    source: Path
    marks: Marks
    result: Path


class Batch:
    def __init__(
        self, client: Client, out: Path, setup: Mapping[str, Any], options: Options
    ) -> None:
        self._client, self._out, self._setup, self._options = client, out, setup, options
        self._ledger = Ledger(out)

    def items(self, folder: Path, clicks: Path | None, masks: Path | None) -> list[Item]:
        if not folder.is_dir():
            raise BadInput(f"{folder} is not a folder")
        others = {self._out.resolve(), masks and masks.resolve()}
        sources = natsorted(
            p for p in folder.iterdir() if _is_video(p) and p.resolve() not in others
        )
        if not sources:
            raise BadInput(f"{folder} has no videos directly in it")
        table = clicks or folder / CLICKS
        clicked = read_clicks(table, sources) if clicks or table.exists() else {}
        pngs = {name_key(file.name): file for file in (masks or folder).glob("*")}
        found = []
        for source, stem in zip(sources, unique_stems(s.name for s in sources), strict=True):
            png = pngs.get(name_key(f"{source.name}.png")) or pngs.get(
                name_key(f"{source.stem}.png")
            )
            marks = Marks.of(clicked.get(source, ()), (), [(0, png)] if png else [])
            found.append(Item(source, marks, self._out / f"{stem}{self._options.suffix() or ''}"))
        return found

    def run(self, items: Sequence[Item]) -> Iterator[tuple[Item, str | Exception]]:
        """What became of each. All are started before any is waited for, to keep workers busy."""
        started = []
        for item in items:
            try:
                if session := self._start(item):
                    started.append((item, session))
                else:
                    yield item, "done before"
            except Unavailable, Unauthorized:
                raise
            except RotowalkError as error:
                yield item, error
        for item, session in started:
            try:
                session.propagate()
                choices = cast(Choices, self._options.model_dump(exclude={"format"}))
                session.export(item.result, self._options.format, **choices)
                self._note(item, exported=self._export(item))
                yield item, "done"
            except Unavailable, Unauthorized:
                raise
            except RotowalkError as error:
                yield item, error

    def _start(self, item: Item) -> Session | None:
        if not item.marks:
            raise BadInput(f"it has no marks: add {item.source.stem}.png, or a row in {CLICKS}")
        source = packing.fingerprint(files_of(item.source))
        drawn = [Path(str(png)) for _, png in item.marks.masks]
        marks = repr((item.marks.clicks, packing.fingerprint(drawn), self._setup))
        entry = self._ledger.entries[item.source.name]
        if entry.get("source") != source:
            self._note(item, source=source, video=None, session=None, exported=None)
        if entry.get("marks") != marks:
            self._note(item, marks=marks, session=None, exported=None)
        if entry["exported"] == self._export(item) and item.result.exists():
            return None
        try:
            session = self._client.session(entry["session"]) if entry["session"] else None
        except NotFound:
            session = None
        session = session or self._marked(item, self._video(item, entry["video"]))
        self._note(item, session=session.id)
        session.propagate(wait=False)
        return session

    def _video(self, item: Item, known: str | None) -> str:
        try:
            video = self._client.video(known) if known else None
        except NotFound:
            video = None
        video = video or self._client.upload(item.source, wait=False)
        self._note(item, video=video.id)
        try:
            self._client.wait(self._client.job(video.job_id))
        except JobFailed as error:
            self._client.request("DELETE", f"/videos/{video.id}")
            raise BadVideo(str(error)) from error
        return video.id

    def _marked(self, item: Item, video_id: str) -> Session:
        session = self._client.new_session(video_id, **self._setup)
        try:
            for frame, png in item.marks.masks:
                session.set_mask(frame, png)
            for (frame, number), prompt in item.marks.prompts().items():
                on, beside = (
                    [(p.x, p.y) for p in prompt.points if p.include == side]
                    for side in (True, False)
                )
                session.prompt(frame, on, beside=beside, object=number)
        except BadInput:
            self._client.request("DELETE", f"/sessions/{session.id}")
            raise
        return session

    def _export(self, item: Item) -> str:
        return f"{item.result.name} {self._options!r}"

    def _note(self, item: Item, **values: object) -> None:
        self._ledger.note(item.source.name, **values)


def _is_video(path: Path) -> bool:
    if path.name.startswith("."):
        return False
    if path.is_dir():
        return any(is_image_name(file.name) for file in path.glob("*"))
    return path.suffix.lower() in _VIDEO_SUFFIXES
