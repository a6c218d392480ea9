"""A worker's steps, taken one at a time in this process."""

from rotowalk import parcels
from rotowalk.store import accounts, blobs, projects, videos
from rotowalk.store.questions import PictureQuestion
from rotowalk.store.tables import new_id
from rotowalk_worker import interactive
from rotowalk_worker.batch import perform
from tests.service.api import pixels


def uploaded(post, file):
    with post.store.writing() as db:
        ((project, _),) = projects.of_user(db, accounts.owner(db).id)
        video = videos.create(db, new_id(), project.id, "clip")
    post.store.blobs.put(blobs.video_key(video.id), [file])
    return video


def ingested(post, file):
    video = uploaded(post, file)
    perform(post, video.job_id)
    return video


def ask_for_picture(post, video_id, frame, max_side=None):
    question, opened = PictureQuestion(video_id=video_id, frame=frame, max_side=max_side), {}
    reply = interactive._reply(post, opened, question)
    for video in opened.values():
        video.close()
    return pixels(*parcels.split(interactive.read_reply(reply), 1))
