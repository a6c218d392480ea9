"""What people say of a frame, or of a spot on it."""

from collections.abc import Sequence

from sqlalchemy import select

from rotowalk.errors import BadInput, NotFound
from rotowalk.store import videos
from rotowalk.store.database import Transaction, add
from rotowalk.store.tables import CommentRow, SessionRow, UserRow


def post(
    db: Transaction,
    session: SessionRow,
    author_id: str,
    text: str,
    frame: int,
    spot: tuple[int | None, int | None],
) -> CommentRow:
    (width, height), (x, y) = videos.frame_size(session.video, frame), spot
    if spot != (None, None) and not (x in range(width) and y in range(height)):
        raise BadInput(f"the spot needs an x and a y inside the frame, which is {width}x{height}")
    session.discussion += 1
    said = {"author_id": author_id, "text": text, "frame": frame, "x": x, "y": y}
    return add(db, CommentRow(session_id=session.id, **said))


def of_session(db: Transaction, session_id: str) -> Sequence[tuple[CommentRow, UserRow]]:
    query = select(CommentRow, UserRow).join(UserRow).where(CommentRow.session_id == session_id)
    return [(comment, user) for comment, user in db.execute(query.order_by(CommentRow.id))]


def resolve(db: Transaction, session: SessionRow, comment_id: str, resolved: bool) -> None:
    comment = db.get(CommentRow, comment_id)
    if comment is None or comment.session_id != session.id:
        raise NotFound(f"there is no comment with the id {comment_id!r}")
    comment.resolved = resolved
    session.discussion += 1


def first_open_frame(db: Transaction, session_id: str) -> int | None:
    query = select(CommentRow.frame).filter_by(session_id=session_id, resolved=False)
    return db.scalar(query.order_by(CommentRow.frame).limit(1))
