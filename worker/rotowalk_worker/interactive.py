"""The process that answers questions while a person waits, with a thread for each topic."""

import json
import logging
import math
import os
import threading
import time
import zlib
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Protocol

from rotowalk import parcels
from rotowalk.arrays import Image
from rotowalk.engines import DEFAULT_ENGINE, create_engine, fetching, is_fetched
from rotowalk.engines.engine import Engine
from rotowalk.errors import RotowalkError, WorkerFailed, error_for
from rotowalk.store import copies
from rotowalk.store.prompts import load_prompt
from rotowalk.store.questions import (
    AnyQuestion,
    OutlineQuestion,
    PictureQuestion,
    Question,
    SuperpixelQuestion,
    Topic,
)
from rotowalk.video.pictures import encode_jpeg
from rotowalk.video.reading import open_video
from rotowalk.video.seekable import SeekableCopy, jumps_are_slow
from rotowalk.video.source import Video
from rotowalk_worker import sources
from rotowalk_worker.batch import explain
from rotowalk_worker.post import WARM_UP_SECONDS, Post
from rotowalk_worker.warming import warm_up

OPEN_PIXELS = 24 * 10**6
"""Videos stay open while their frames come to no more than this: three of 4K, or 11 of 1080p."""

MOST_OPEN = {Topic.PICTURE: 64, Topic.OUTLINE: 12}
IDLE_SECONDS = 120
"""An unused video is closed after this long, which frees its memory and lets it be deleted."""

_ANSWER, _ERROR = b"=", b"!"

log = logging.getLogger(__name__)


class Line(Protocol):
    """The worker's end of a runner's line for one topic."""

    def receive(self, seconds: float) -> bytes | None: ...

    def reply(self, reply: bytes) -> None: ...


class OpenVideo:
    """A video with its decoder and engines, which remember the frames last asked about."""

    def __init__(self, post: Post, video_id: str) -> None:
        self._post, self._id = post, video_id
        self._cache = post.store.cache.within(video_id)
        self._engines: dict[tuple[str, str], Engine] = {}
        with ExitStack() as stack:
            lease = post.store.settings.lease_seconds
            self._path = stack.enter_context(
                sources.located(post, video_id, lambda: post.allow(lease))
            )
            self._video, self._copy = self._open()
            self._stack = stack.pop_all()
        self.pixels = math.prod(self._video.info.size)
        self.used, self._seen = time.monotonic(), self._status()

    @property
    def is_current(self) -> bool:
        """A video that was added in place can change under its decoder."""
        return self._status() == self._seen

    def _status(self) -> tuple[int, int] | None:
        with suppress(OSError):
            status = self._path.stat()
            return status.st_size, status.st_mtime_ns
        return None

    def answer(self, question: Question) -> bytes:
        self.used = time.monotonic()
        if question.frame >= self._video.info.frames:  # Ingest has read further since.
            longer, self._copy = self._open()
            self._video.close()
            self._video, self._engines = longer, {}
        if isinstance(question, PictureQuestion):
            pictures = map(self._picture, [*question.earlier, question.frame])
            return parcels.joined([encode_jpeg(each, question.max_side) for each in pictures])
        if isinstance(question, SuperpixelQuestion):
            from rotowalk.graph.superpixels import for_painting  # Numba is slow to import.

            numbers = for_painting(self._video.frame(question.frame), question.side)
            return zlib.compress(numbers.astype("<u2").tobytes(), 1)
        assert isinstance(question, OutlineQuestion)
        prompt = load_prompt(question.prompt)
        if not question.ahead:
            return self._engine(question).outline(question.frame, prompt).to_bytes()
        if is_fetched(question.engine):
            self._engine(question).anticipate(question.frame, prompt.base)
        return b""

    def close(self) -> None:
        self._video.close()
        self._stack.close()

    def _open(self) -> tuple[Video, SeekableCopy | None]:
        index = sources.frame_index(self._post, self._id)
        copy = SeekableCopy(index.info, self._cache) if jumps_are_slow(index) else None
        return open_video(self._path, index, self._post.store.settings.limits), copy

    def _engine(self, question: OutlineQuestion) -> Engine:
        key = question.engine, question.quality
        if key not in self._engines:
            for _ in fetching(question.engine):
                self._post.allow(self._post.store.settings.lease_seconds)
            self._post.allow(WARM_UP_SECONDS)
            self._engines[key] = create_engine(*key, self._video, self._cache)
        return self._engines[key]

    def _picture(self, frame: int) -> Image:
        if self._copy:
            if (image := self._copy.frame(frame)) is not None:
                return image
            if frame:  # A thumbnail is no sign that anyone works on the video.
                copies.mend(self._post.store, self._id)
        return self._video.frame(frame)


def attend(post: Post, lines: Mapping[Topic, Line]) -> None:
    """Answer for as long as the process lives."""
    pictures = replace(post, thread=1), Topic.PICTURE, lines[Topic.PICTURE]
    threading.Thread(target=_attend_line, args=pictures, daemon=True).start()
    from rotowalk.sam.runtime import share_cores  # Slow to import, so pictures go first.

    share_cores()
    warm_up(post, DEFAULT_ENGINE)
    _attend_line(post, Topic.OUTLINE, lines[Topic.OUTLINE])


def read_reply(reply: bytes) -> bytes:
    """The answer in a reply, or else the error in it is raised."""
    if reply.startswith(_ANSWER):
        return reply[1:]
    raise error_for(*json.loads(reply[1:]))


def _attend_line(post: Post, topic: Topic, line: Line) -> None:
    opened: dict[str, OpenVideo] = {}
    try:
        while True:
            if message := line.receive(1):
                with post.limited(post.store.settings.lease_seconds):
                    reply = _reply(post, opened, AnyQuestion.validate_json(message))
                line.reply(reply)
            _close_spare(opened, MOST_OPEN[topic])
    except EOFError, ConnectionError:
        os._exit(0)  # The server has gone.
    except Exception:
        log.exception("the %s line broke", topic)
        os._exit(1)  # With one thread dead, the process would look alive and not answer.


def _close_spare(opened: dict[str, OpenVideo], most: int) -> None:
    pixels, idle_since = 0, time.monotonic() - IDLE_SECONDS
    for rank, (video_id, video) in enumerate(
        sorted(opened.items(), key=lambda each: -each[1].used)
    ):
        pixels += video.pixels
        if rank >= most or (rank and pixels > OPEN_PIXELS) or video.used < idle_since:
            opened.pop(video_id).close()


def _reply(post: Post, opened: dict[str, OpenVideo], question: Question) -> bytes:
    try:
        if question.video_id in opened and not opened[question.video_id].is_current:
            opened.pop(question.video_id).close()
        if question.video_id not in opened:
            opened[question.video_id] = OpenVideo(post, question.video_id)
        return _ANSWER + opened[question.video_id].answer(question)
    except Exception as error:
        code = error.code if isinstance(error, RotowalkError) else WorkerFailed.code
        return _ERROR + json.dumps([code, explain(error)]).encode()
