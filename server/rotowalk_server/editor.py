"""One request's edit of a session."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Concatenate

from fastapi import Depends, Response

from rotowalk.keyframes import Prompt
from rotowalk.masks import Mask
from rotowalk.store import layers, sessions, videos
from rotowalk.store.database import Transaction
from rotowalk.store.edits import Drawing
from rotowalk.store.log import Author
from rotowalk.store.prompts import dump_prompt
from rotowalk.store.questions import OutlineQuestion
from rotowalk.store.tables import SessionRow
from rotowalk_server.context import TheAuthor, TheCaller, TheRunner, TheWriter
from rotowalk_server.routes.sessions import answer_with
from rotowalk_server.schemas.edits import Place
from rotowalk_server.schemas.sessions import Session


@dataclass
class Editor:
    session_id: str
    response: Response
    writer: TheWriter
    author: TheAuthor
    runner: TheRunner
    caller: TheCaller

    def commit[**Arguments](
        self,
        content: object,
        edit: Callable[Concatenate[Transaction, SessionRow, Author, Arguments], None],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Session:
        def write(db: Transaction) -> str:
            edit(db, sessions.get(db, self.session_id, lock=True), self.author, *args, **kwargs)
            return self.session_id

        return answer_with(
            self.writer.once(write, content), self.response, self.writer.store, self.caller
        )

    @cached_property
    def session(self) -> SessionRow:
        """As it was before the edit."""
        with self.writer.store.reading() as db:
            return sessions.get(db, self.session_id)

    def frame_size(self, frame: int) -> tuple[int, int]:
        return videos.frame_size(self.session.video, frame)

    def draw(self, frame: int, mark: Mask | Prompt) -> Drawing:
        """A finished mask as it is, or what the session's engine makes of a prompt."""
        if isinstance(mark, Mask):
            return Drawing(mark)
        mark.check(*self.frame_size(frame))
        return Drawing(Mask.from_bytes(self.ask(frame, mark)), mark)

    def base(self, place: Place) -> Mask | None:
        self.frame_size(place.frame)
        with self.writer.store.reading() as db:
            return layers.base(db, self.session_id, place.frame, place.object)

    def ask(self, frame: int, prompt: Prompt, ahead: bool = False) -> bytes:
        session = self.session
        with self.writer.store.reading() as db:
            resume = not ahead and sessions.download_was_dropped(db, session)
        if resume:
            with self.writer.store.writing() as db:
                sessions.resume_download(db, sessions.get(db, self.session_id, lock=True))
        question = OutlineQuestion(
            video_id=session.video_id,
            frame=frame,
            engine=session.engine,
            quality=session.quality,
            prompt=dump_prompt(prompt),
            ahead=ahead,
        )
        return self.runner.ask(question)


TheEditor = Annotated[Editor, Depends()]
