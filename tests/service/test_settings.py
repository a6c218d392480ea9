from rotowalk.engines import ENGINES
from tests.clips import write_video
from tests.service.api import ok, refused


def settings(session):
    return session["engine"], session["quality"], session["refine"]


def test_a_session_can_be_made_with_each_listed_engine(api, video):
    listed = api.read("/engines")["items"]
    assert [engine["name"] for engine in listed] == list(ENGINES)
    for engine in listed:
        assert engine["description"]
        session = api.session(video, engine=engine["name"], refine=True)
        assert settings(api.read(session)) == (engine["name"], "balanced", True)
        api.delete(session)


def test_refining_keeps_keyframes_and_makes_masks_stale_and_then_exact(api, clip, tmp_path):
    def wrong_pixels():
        api.succeeded(api.propagate(session))
        return sum((api.mask(session, n) != truth).sum() for n, truth in enumerate(clip.labels[:8]))

    sharp = write_video(
        tmp_path / "a.mp4", clip.images[:8], pix_fmt="yuv444p", options={"crf": "8"}
    )
    video = api.upload(sharp.read_bytes())
    session = api.session(video, quality="fast")
    ok(api.draw(session, 0, clip.labels[0]))
    assert wrong_pixels() > 8

    assert settings(ok(api.patch(session, json={"refine": True})))[1:] == ("fast", True)

    lanes = api.lanes(session).values()
    assert [(lane["fresh"], lane["stale"]) for lane in lanes] == [([[0, 1]], [[1, 8]])] * 2
    assert wrong_pixels() <= 8
    api.delete(f"/videos/{video['id']}")


def test_settings_that_are_the_same_or_are_refused_change_nothing(api, session):
    before = api.read(session)
    for same in {}, {"quality": before["quality"], "refine": False}:
        assert ok(api.patch(session, json=same)) == before
    wrong = api.patch(session, json={"engine": "steam", "refine": True})
    assert "harmonic" in refused(wrong, 422, "bad_input")
    refused(api.patch(session, json={"video_id": "other"}), 422, "invalid_request")
    assert api.read(session) == before


def test_a_running_propagation_starts_over_with_new_settings(api, long_clip):
    video = api.upload(long_clip.file)
    session = api.session(video, engine="walkers")
    ok(api.draw(session, 0, long_clip.labels[0]))
    begun = api.job_when(api.propagate(session), lambda job: job["done"])

    ok(api.patch(session, json={"quality": "fast"}))

    assert api.succeeded(begun)["done"] >= begun["done"] + 149
    assert api.lanes(session)[1]["fresh"] == [[0, 150]]
    api.delete(f"/videos/{video['id']}")
