"""Generated clips whose truth is known."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import wraps

import av
import cv2
import numpy as np

SHAPE_COLOURS = [(220, 60, 40), (50, 90, 230), (240, 215, 60), (205, 80, 215), (240, 240, 240)]
BACKGROUND = (70, 115, 85)
BITS = 12


def _texture(rng, width, height, colour):
    noise = cv2.GaussianBlur(rng.normal(size=(height, width)), (0, 0), 1.5)
    return (np.array(colour) + 12 * (noise / noise.std())[..., None]).clip(0, 255).astype(np.uint8)


def moving_shapes(frames=24, width=160, height=120, objects=1, seed=0):
    """(images, labels) of textured ellipses that cross a textured ground, each in its own lane.

    They move at most two pixels a frame, turn back at the sides, and never touch.
    """
    rng = np.random.default_rng(seed)
    ground = _texture(rng, width, height, BACKGROUND)
    skins = [_texture(rng, width, height, SHAPE_COLOURS[k % 5]) for k in range(objects)]
    lane = height / objects
    radius_x, radius_y = width / 8, min(0.32 * lane, height / 7)
    travel = width - 2 * radius_x - 8
    rows, columns = np.mgrid[:height, :width]
    images, labels = [], []
    for n in range(frames):
        image, label = ground.copy(), np.zeros((height, width), np.uint8)
        for k, skin in enumerate(skins):
            along = abs((2 * n + (0.1 + k % 2) * travel + travel) % (2 * travel) - travel)
            x = round(4 + radius_x + along)
            y = round(lane * (k + 0.5 + 0.08 * np.sin(n / 6 + k)))
            inside = ((columns - x) / radius_x) ** 2 + ((rows - y) / radius_y) ** 2 <= 1
            image[inside] = np.roll(skin, (y, x), axis=(0, 1))[inside]
            label[inside] = k + 1
        images.append(image)
        labels.append(label)
    return images, labels


def empty_ground(width=160, height=120, seed=0):
    """A frame of `moving_shapes` without the shapes."""
    return _texture(np.random.default_rng(seed), width, height, BACKGROUND)


def numbered_frames(count, width=160, height=120):
    """Frames that show their number in binary along the top, over a texture that slides."""
    ground = _texture(np.random.default_rng(0), width, height, BACKGROUND)
    bits = np.arange(width) * BITS // width
    frames = []
    for n in range(count):
        image = np.roll(ground, n, axis=1)
        image[: height // 3] = np.where(n >> bits & 1, 235, 20)[:, None]
        frames.append(image)
    return frames


def read_number(image):
    """The number that one of `numbered_frames` shows, at any scale."""
    height, width = image.shape[:2]
    cells = image[height // 6, ((np.arange(BITS) + 0.5) * width / BITS).astype(int)]
    return sum(1 << bit for bit, cell in enumerate(cells) if cell.mean() > 127)


def silence(output):
    """Adds three seconds of sound, as the `before` of `write_video`."""
    stream = output.add_stream("aac", 8000, layout="mono")
    sound = av.AudioFrame.from_ndarray(np.zeros((1, 24_000), np.float32), "fltp", "mono")
    sound.sample_rate, sound.pts = 8000, 0
    return lambda: [*stream.encode(sound), *stream.encode()]


def in_own_thread(function):
    """Run by root, the AV1 encoder gives its thread real-time priority, and never takes it back."""

    @wraps(function)
    def run(*args, **kwargs):
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(function, *args, **kwargs).result()

    return run


@in_own_thread
def write_video(
    path,
    images,
    codec="libx264",
    fps=30,
    *,
    container=None,
    pix_fmt=None,
    times=None,
    options=None,
    container_options=None,
    before=None,
    configure=None,
):
    """Encode images, and return the path.

    `times` are in seconds. `before(output)` can add streams ahead of the video, and returns a
    function that encodes their packets. `configure(stream)` can set up the video stream.
    """
    height, width = images[0].shape[:2]
    time_base = 1 / Fraction(fps) if times is None else Fraction(1, 1000)
    with av.open(path, "w", container, container_options=container_options) as output:
        others = before(output) if before else list
        stream = output.add_stream(codec, fps, options)
        stream.cctx.width, stream.cctx.height, stream.cctx.time_base = width, height, time_base
        stream.cctx.pix_fmt = pix_fmt or ("yuv444p" if width % 2 or height % 2 else "yuv420p")
        if configure:
            configure(stream)
        output.mux(others())
        for n, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), "rgb24")
            frame.pts = n if times is None else round(times[n] / time_base)
            frame.time_base = time_base
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return path


def iou(one, other):
    return np.count_nonzero(one & other) / max(1, np.count_nonzero(one | other))


def middle_of(mask):
    """The (x, y) of a convex mask's centre."""
    y, x = np.argwhere(mask).mean(axis=0).astype(int).tolist()
    return x, y
