import numpy as np
import pytest

from rotowalk.engines.engine import Result
from rotowalk.engines.spots import inspected
from rotowalk.masks import Box, Mask
from tests.clips import moving_shapes


def inspect(image, pixels, wavering):
    logits = np.where(pixels, 1, -1) * np.where(wavering, 1, 10).astype(np.float32)
    return inspected(
        Result(1, Mask.from_array(pixels), 1, 0), image, np.float32(logits), Box.of(image)
    )


@pytest.mark.parametrize("scale", [1, 6])
@pytest.mark.parametrize("missing", [False, True])
def test_of_two_places_where_the_engine_wavers_the_spot_is_in_the_wrong_one(scale, missing):
    (image,), (labels,) = moving_shapes(1, 160 * scale, 120 * scale)
    truth = labels > 0
    box, xs = Mask.from_array(truth).box, np.arange(160 * scale)
    left, right = truth & (xs < box.x0 + 6 * scale), truth & (xs >= box.x1 - 6 * scale)
    wrong = right if missing else np.roll(truth, 5 * scale, axis=1) & ~truth

    result = inspect(image, truth ^ wrong, left | wrong)

    assert wrong[result.spot[::-1]]
    assert wrong[result.region.slices].mean() > 0.2
    assert not left[result.region.slices].any()
    assert result.wrong > 1.5 * inspect(image, truth, left | wrong).wrong
