"""Generated clips on which trackers go wrong: hiding, leaving, twins, scene cuts and stillness."""

from itertools import pairwise

import numpy as np
import pytest

from benchmarks.fronts import steps_of
from rotowalk.engines import ENGINES, create_engine
from rotowalk.engines.engine import Anchor, Result, Span, Step
from rotowalk.engines.focus.efforts import EFFORTS
from rotowalk.engines.focus.follower import Follower
from rotowalk.engines.resting import RestingFront
from rotowalk.guide.guide import Guide
from rotowalk.guide.readings import Evidence, take_readings
from rotowalk.masks import Mask
from rotowalk.planner.stretches import Known, plan
from rotowalk.video.demo import DEMO_CLIP
from rotowalk.video.memory import ArrayVideo
from rotowalk.video.reading import open_video
from tests.clips import empty_ground, iou, moving_shapes
from tests.tracks import Memory, anchor, steps

WIDTH, HEIGHT = 320, 160

every_engine = pytest.mark.parametrize("name", ENGINES)


def film(*paths, wall=None):
    """A sprite on each path, which has an (x, y) or None for each frame. The last is in front."""
    (picture,), (shape,) = moving_shapes(1)
    sprite = Mask.from_array(shape > 0)
    ground = empty_ground(WIDTH, HEIGHT)
    images, truths = [], []
    for places in zip(*paths, strict=True):
        image, labels = ground.copy(), np.zeros((HEIGHT, WIDTH), np.uint8)
        for k, place in enumerate(places, 1):
            if place:
                moved = sprite.centred(*place)
                there = moved.to_array(WIDTH, HEIGHT)
                ys, xs = np.nonzero(there)
                skin = ys - moved.box.y0 + sprite.box.y0, xs - moved.box.x0 + sprite.box.x0
                image[there], labels[there] = picture[skin], k
        if wall:
            image[:, wall], labels[:, wall] = (120, 120, 200), 0
        images.append(image)
        truths.append(labels)
    return images, truths


def track(name, images, truths, numbers=(1,)):
    """For each of those objects, its results from frame 1 on."""
    seed = anchor(truths, 0)
    seed = Anchor(0, {k: seed.masks[k] for k in numbers})
    found = steps(name, images, Span(range(1, len(images)), seed), "fast")
    return [[step.results[i] for step in found] for i in range(len(numbers))]


def overlaps(results, truths):
    size = truths[0].shape[::-1]
    pairs = zip(results, truths[-len(results) :], strict=True)
    return [iou(each.mask.to_array(*size), truth == each.object) for each, truth in pairs]


def suggestions(name, tracks):
    evidence = [
        Evidence(each[0].object, f"twin {each[0].object}", take_readings(enumerate(each, 1)), [0])
        for each in tracks
    ]
    return Guide(evidence, name, (WIDTH, HEIGHT)).suggestions()


@every_engine
def test_an_object_behind_a_wall_has_no_mask_until_it_comes_out(name):
    images, truths = film([(40 + 5 * n, 80) for n in range(50)], wall=slice(110, 200))
    (results,) = track(name, images, truths)
    hidden = [n for n in range(1, 50) if not truths[n].any()]
    assert len(hidden) >= 8
    assert not any(results[n - 1].mask for n in hidden[1:])
    assert min(overlaps(results[-6:], truths)) > 0.85


@every_engine
def test_an_object_that_leaves_is_found_when_it_returns_on_the_other_side(name):
    path = [(60 - 8 * n, 40) for n in range(14)] + [None] * 10
    path += [(350 - 8 * n, 120) for n in range(26)]
    images, truths = film(path)
    (results,) = track(name, images, truths)
    assert not any(result.mask for result in results[12:24])
    assert min(overlaps(results[-8:], truths)) > 0.85


@every_engine
def test_a_twin_that_stays_is_not_taken_for_the_object_that_has_gone(name):
    path = [(60, 40)] * 4 + [None] * 24 + [(60 + 2 * n, 40) for n in range(16)]
    images, truths = film(path, [(200 + n, 110) for n in range(44)])
    (results,) = track(name, images, truths)
    assert not any(result.mask for result in results[3:27])
    assert min(overlaps(results[-6:], truths)) > 0.85
    assert suggestions(name, [results])[0].reason == "lost here"


@every_engine
def test_twins_that_cross_keep_their_identities(name):
    images, truths = film(
        *([(160 + way * (60 - 5 * n), y) for n in range(29)] for way, y in ((-1, 70), (1, 88)))
    )
    for results in track(name, images, truths, (1, 2)):
        assert min(overlaps(results[-3:], truths)) > 0.85


@every_engine
def test_twins_that_hide_one_another_are_the_top_suggestion(name):
    images, truths = film(
        *([(160 + way * 5 * abs(12 - n), 80) for n in range(25)] for way in (-1, 1))
    )
    best = suggestions(name, track(name, images, truths, (1, 2)))[0]
    assert best.reason == f"may have swapped with twin {3 - best.object}"
    assert best.frame > 12


def test_a_lost_object_does_not_take_one_of_its_tracked_twins():
    leaps = [(0, 4 * n) for n in range(24)]
    gone = [(40, 30)] * 6 + [None] * 12 + [(40, 120)] * 6
    images, truths = film(gone, *([(x + dx, 30 + dy) for dx, dy in leaps] for x in (160, 280)))
    first, *others = track("focus", images, truths, (1, 2, 3))
    assert all(overlaps(each[-1:], truths)[0] > 0.85 for each in (first, *others))


def test_a_twin_that_is_marked_on_another_frame_is_kept_apart_as_well():
    images, truths = film(
        *([(160 + way * (60 - 5 * n), y) for n in range(29)] for way, y in ((-1, 70), (1, 88)))
    )
    known = {k: Known({n: anchor(truths, n).masks[k]}) for k, n in ((1, 0), (2, 4))}
    engine = create_engine("focus", "fast", ArrayVideo(images), None)
    last = Memory().steps(engine, plan(known, range(29)))[-1]
    assert [overlaps([result], truths)[0] > 0.85 for result in last.results] == [True, True]


@every_engine
def test_a_scene_cut_does_not_drag_the_mask_onto_something_else(name):
    pond = [open_video(DEMO_CLIP).frame(n) for n in range(8)]
    height, width = pond[0].shape[:2]
    images, truths = moving_shapes(12, width, height)
    (results,) = track(name, [*images[:4], *pond, *images[4:]], truths)
    assert not any(result.mask for result in results[3:11])
    assert min(overlaps(results[-8 if name == "focus" else -4 :], truths)) > 0.85


def test_a_mask_does_not_spread_over_a_wall_of_the_objects_colour():
    path = [(100, 80)] * 3 + [None] * 9
    images, truths = film(path)
    for image in images:
        image[:, 140:] = images[0][80, 100]
    (results,) = track("focus", images, truths)
    assert max(result.mask.area for result in results) < 2 * np.count_nonzero(truths[0])


@every_engine
def test_the_engine_rests_while_nothing_moves_and_wakes_when_something_does(name, monkeypatch):
    path = [(100, 80)] * 120 + [(100 + 2 * n, 80) for n in range(1, 11)]
    images, truths = film(path)
    grain = np.random.default_rng(0).normal(0, 2, (len(images), HEIGHT, WIDTH, 3))
    images = list((images + grain).clip(0, 255).astype(np.uint8))
    span = Span(range(1, len(images)), anchor(truths, 0))
    front = create_engine(name, "balanced", ArrayVideo(images), None).front(span)
    tracked, advance = [], front._front.advance
    monkeypatch.setattr(front._front, "advance", lambda n: tracked.extend(s := advance(n)) or s)
    results = [step.results[0] for step in steps_of(front, span.frames)]
    assert len(tracked) < 30
    assert min(overlaps(results, truths)) > 0.85


def test_a_faint_object_that_creeps_is_not_taken_to_be_still():
    images = [np.full((60, 120, 3), 100, np.uint8) for _ in range(200)]
    masks = [Mask.from_array(np.ones((20, 20), bool), 20 + n // 40, 20) for n in range(200)]
    for image, mask in zip(images, masks, strict=True):
        image[mask.box.slices] += 6

    class Oracle:
        close = list

        def advance(self, frames):
            return [Step(frames[0], (Result(1, masks[frames[0]], 1.0, 0.0),))]

    found = steps_of(RestingFront(ArrayVideo(images), Oracle()), range(200))
    assert [step.masks[1] for step in found] == masks


@pytest.mark.parametrize(("wall", "steady"), [(None, True), (slice(108, 140), False)])
def test_place_decides_between_look_alikes_only_if_they_keep_their_shape(wall, steady):
    images, truths = film([(90 + 18 * (n % 2), 80) for n in range(4)], wall=wall)
    effort = EFFORTS["fast"]._replace(aims=False)
    follower = Follower(effort, images[0], Mask.from_array(truths[0] == 1))
    for before, image in pairwise(images):
        look = follower.look_ahead(before, image)
        follower.accept(before, image, look, look.sighting.mask)
    assert follower.is_steady == steady
