"""The page's own mask code, against NumPy, SciPy and Pillow."""

import io

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from scipy import ndimage

from rotowalk.masks import Mask

WIDTH, HEIGHT = 11, 9
PIXELS = arrays(bool, (HEIGHT, WIDTH), fill=st.nothing())

WORK = """async ([packed, size]) => {
    const names = ["mask", "tidying", "png", "outline"];
    const modules = await Promise.all(names.map((name) => import(`./static/masks/${name}.js`)));
    const [{ unpacked, union, difference }, { TIDYING }, { maskPng }, { outline }] = modules;
    const [one, other] = packed.map(unpacked);
    const tidied = [TIDYING.holes(one), TIDYING.specks(one)];
    const masks = [union(one, other), difference(one, other), ...tidied];
    const bytes = async (mask) => [...(await (await maskPng(mask, size)).bytes())];
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    const centre = (at) => [(at % size.width) + 0.5, Math.floor(at / size.width) + 0.5];
    const enclosed = (at) => context.isPointInPath(outline(one, 4), ...centre(at));
    const places = [...Array(size.width * size.height).keys()];
    return [await Promise.all(masks.map(bytes)), places.map(enclosed)];
}"""


def test_masks_combine_tidy_and_outline_as_their_pixels_do(library):
    page = library()

    @given(PIXELS, PIXELS)
    def check(one, other):
        packed = [{"box": m.box, "runs": m.runs()} for m in map(Mask.from_array, (one, other))]
        pngs, enclosed = page.evaluate(WORK, [packed, {"width": WIDTH, "height": HEIGHT}])

        parts, _ = ndimage.label(one, np.ones((3, 3)))
        areas = np.bincount(parts.ravel(), one.ravel())
        large = one & (areas[parts] >= 0.1 * areas.max())
        expected = one | other, one & ~other, ndimage.binary_fill_holes(one), large
        for png, pixels in zip(pngs, expected, strict=True):
            assert np.array_equal(np.array(Image.open(io.BytesIO(bytes(png)))) > 0, pixels)
        assert enclosed == one.ravel().tolist()

    check()
