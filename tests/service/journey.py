"""The main job, which every way of running the service has to get through."""

import io
import zipfile

import av
import numpy as np

from tests.fields import SUGGESTION_FIELDS
from tests.service.api import iou, ok, pixels


def upload_to_download(api, clip):
    count = len(clip.labels)
    video = api.upload(clip.file, "two shapes.mp4")
    assert (video["status"], video["error"]) == ("ready", None)
    assert (video["frames"], video["width"], video["height"]) == (count, 160, 120)

    picture = pixels(api.get(f"/videos/{video['id']}/frames/17").content).astype(int)
    assert np.argmin([abs(picture - image).mean() for image in clip.images]) == 17

    session = api.session(video, engine="walkers", quality="fast")
    ok(api.post(f"{session}/prompts", json=clip.click(10, 1)))
    ok(api.draw(session, 0, clip.labels[0] == 2, object=2))
    job = api.succeeded(api.propagate(session))
    # Each is tracked alone over ten frames, and then both go on together.
    assert job["done"] == job["total"] == 2 * 10 + (count - 11)

    masks = [api.mask(session, frame) for frame in range(count)]
    for mask, truth in zip(masks, clip.labels, strict=True):
        assert min(iou(mask == k, truth == k) for k in (1, 2)) > 0.7

    suggestions = api.read(f"{session}/suggestions")["items"]
    scores = [item["score"] for item in suggestions]
    assert scores == sorted(scores, reverse=True)
    assert set(suggestions[0]) == SUGGESTION_FIELDS

    download = api.get(f"/jobs/{api.succeeded(api.export(session))['id']}/result")
    assert 'filename="two_shapes-davis.zip"' in download.headers["content-disposition"]
    with zipfile.ZipFile(io.BytesIO(download.content)) as archive:
        assert archive.namelist() == [f"{frame:05}.png" for frame in range(count)]
        for name, mask in zip(archive.namelist(), masks, strict=True):
            np.testing.assert_array_equal(pixels(archive.read(name)), mask)

    download = api.get(f"/jobs/{api.succeeded(api.export(session, 'overlay'))['id']}/result")
    assert download.headers["content-type"] == "video/mp4"
    with av.open(io.BytesIO(download.content)) as overlay:
        assert sum(1 for _ in overlay.decode(video=0)) == count
