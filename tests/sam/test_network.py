"""Each part of the network against what `transformers` computes, as kept in golden.npz."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from rotowalk.sam.grid import COARSE, FINE, MIDDLE, SIDES, Grid
from rotowalk.sam.loading import graphs
from rotowalk.sam.network import Kind, Network
from tests.sam import scene

with np.load(Path(__file__).with_name("golden.npz")) as archive:
    GOLDEN = dict(archive)


def at(x, y, kind):
    return (x + 0.5) / scene.SIDE, (y + 0.5) / scene.SIDE, Kind(kind)


def prompted(network, features):
    clicks = [at(*click) for click in scene.CLICKS]
    one = network.prompt(features, clicks[:1])
    corners = at(*scene.BOX[:2], Kind.TOP_LEFT), at(*scene.BOX[2:], Kind.BOTTOM_RIGHT)
    return {
        "click": one.logits[one.likeliest],
        "click ious": one.ious[1:],
        "click presence": one.presence,
        "clicks": network.prompt(features, clicks, one.logits[one.likeliest]).logits[0],
        "box": network.prompt(features, corners).logits[0],
    }


def tracked(network, features):
    given_mask = scene.mask(0).astype(np.float32)
    memories = [network.memorise(features, given_mask)]
    pointers = [network.pointer(features, given_mask)]
    for frame in range(1, scene.FRAMES):
        features = network.encode(scene.picture(frame))
        past = (
            [(frame - n if n else 0, memory) for n, memory in enumerate(memories)],
            [(frame - n, pointer) for n, pointer in enumerate(pointers)],
        )
        conditioned = network.condition(features, *past)
        found = network.recall(features, *past)
        logits = found.logits[found.likeliest]
        memories.append(network.memorise(features, expit(cv2.resize(logits, features.grid.pixels))))
        pointers.append(found.pointers[found.likeliest])
        yield f"conditioned {frame}", features.grid.to_plane(conditioned, COARSE)
        yield f"mask {frame}", logits
    for frame, (memory, pointer) in enumerate(zip(memories, pointers, strict=True)):
        yield f"memory {frame}", features.grid.to_plane(memory.values, COARSE)
        yield f"pointer {frame}", pointer


@cache
def computed(quantised):
    network = Network(graphs(quantised))
    features = network.encode(scene.picture(0))
    levels = {"fine": FINE, "middle": MIDDLE, "coarse": COARSE}
    encoded = {
        name: features.grid.to_plane(getattr(features, name), levels[name]) for name in levels
    }
    return encoded | prompted(network, features) | dict(tracked(network, features))


def error(name, quantised):
    found = scene.sample(computed(quantised)[name])
    return np.linalg.norm(found - GOLDEN[name]) / np.linalg.norm(GOLDEN[name])


@pytest.mark.parametrize("name", GOLDEN)
def test_the_float_graphs_compute_what_transformers_does(name):
    # transformers rounds its memories to bfloat16, which all that comes after them inherits.
    rounded = name.split()[0] in ("memory", "conditioned", "mask", "pointer")
    assert error(name, quantised=False) < (4e-3 if rounded else 1e-4)


@pytest.mark.parametrize("name", ["click", "clicks", "box", "mask 1", "mask 2"])
def test_the_quantised_graphs_give_the_same_masks(name):
    assert error(name, quantised=True) < 0.08
    assert np.mean((scene.sample(computed(True)[name]) > 0) == (GOLDEN[name] > 0)) > 0.99


@given(st.sampled_from(SIDES), st.sampled_from(SIDES), st.sampled_from([COARSE, MIDDLE, FINE]))
def test_each_run_of_four_tokens_is_a_square_and_each_group_a_rectangle(rows, columns, level):
    grid = Grid(rows, columns)
    plane = np.dstack(np.mgrid[: rows * level, : columns * level]).astype(np.float32)
    tokens = grid.to_tokens(plane)
    assert np.array_equal(grid.to_plane(tokens, level), plane)
    fours = tokens.reshape(-1, 4, 2)
    assert (fours - fours[:, :1] == [[0, 0], [0, 1], [1, 0], [1, 1]]).all()
    for group in np.split(tokens, grid.groups):
        assert np.prod(np.ptp(group, axis=0) + 1) == len(group)
