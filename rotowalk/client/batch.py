"""A folder of videos through a server, and their results back."""

import csv
import io
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from natsort import natsorted

from rotowalk.client import packing
from rotowalk.client.client import Client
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
from rotowalk.formats.destination import drafted
from rotowalk.formats.options import Choices, Options
from rotowalk.marks import Marks
from rotowalk.video.hashing import files_of
from rotowalk.video.listing import is_image_name

CLICKS = "clicks.csv"
LEDGER = ".rotowalk-batch.json"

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
    """The ledger beside the results says how far each video has come, so a new run goes on."""

    def __init__(
        self, client: Client, out: Path, setup: Mapping[str, Any], options: Options
    ) -> None:
        self._client, self._out, self._setup, self._options = client, out, setup, options
        ledger = out / LEDGER
        self._entries: dict[str, Any] = json.loads(ledger.read_bytes()) if ledger.exists() else {}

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
        clicked = _read_clicks(table, sources) if clicks or table.exists() else {}
        pngs = {_key(file.name): file for file in (masks or folder).glob("*")}
        found = []
        for source, stem in zip(sources, unique_stems(s.name for s in sources), strict=True):
            png = pngs.get(_key(f"{source.name}.png")) or pngs.get(_key(f"{source.stem}.png"))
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
        entry = self._entries.get(item.source.name, {})
        if entry.get("source") != source:
            entry = self._note(item, source=source, video=None, session=None, exported=None)
        if entry.get("marks") != marks:
            entry = self._note(item, marks=marks, session=None, exported=None)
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

    def _note(self, item: Item, **values: object) -> dict[str, Any]:
        entry: dict[str, Any] = self._entries.setdefault(item.source.name, {})
        entry.update(values)
        with drafted(self._out / LEDGER) as draft:
            draft.write_text(json.dumps(self._entries), encoding="utf-8")
        return entry


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip()).casefold()


def _is_video(path: Path) -> bool:
    if path.name.startswith("."):
        return False
    if path.is_dir():
        return any(is_image_name(file.name) for file in path.glob("*"))
    return path.suffix.lower() in _VIDEO_SUFFIXES


def _read_clicks(path: Path, sources: Sequence[Path]) -> dict[Path, list[list[float]]]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error
    except UnicodeError as error:
        raise BadInput(f"{path} is not in UTF-8: save it as CSV UTF-8") from error
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        header = next(
            (n for row in reader if {"video", "x", "y"} <= {*(n := [*map(_key, row)])}), []
        )
        if header:
            break
    else:
        raise BadInput(f"{path} needs the columns video, x and y, and may have frame and object")
    named, clicks = defaultdict(set), defaultdict(list)
    for source in sources:
        named[_key(source.name)].add(source)
        named[_key(source.stem)].add(source)
    for row in filter(lambda row: "".join(row).strip(), reader):
        where = f"{path}, line {reader.line_num}"
        cells = {
            name: cell.strip() for name, cell in zip(header, row, strict=False) if cell.strip()
        }
        if "".join(row[len(header) :]).strip():
            raise BadInput(f"{where}: there are more cells than columns")
        if len(meant := named[_key(name := cells.get("video", ""))]) != 1:
            raise BadInput(f"{where}: {len(meant) or 'no'} videos are named {name!r}")
        given = {"frame": "0", "x": "", "y": "", "object": "1"} | cells
        numbers = [_number(given[name], name, where) for name in ("frame", "x", "y", "object")]
        clicks[next(iter(meant))].append(numbers)
    return clicks


def _number(text: str, column: str, where: str) -> float:
    """With a decimal point or a decimal comma. What could be thousands is not guessed at."""
    if not re.fullmatch(r"\d+([.,]\d*)?", text) or re.fullmatch(r"[1-9][.,]\d{3}", text):
        raise BadInput(f"{where}: {column} is {text!r}: write a plain number, such as 1250")
    return float(text.replace(",", "."))
