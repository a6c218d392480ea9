"""Draw the demo clip, of three koi in a pond: python scripts/make_demo.py"""

from dataclasses import dataclass

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, Colorspace, ColorTrc
from scipy.interpolate import CubicSpline, PchipInterpolator

from rotowalk.arrays import Floats, Image
from rotowalk.video.demo import DEMO_CLIP

WIDTH, HEIGHT, FRAMES, FPS = 640, 360, 120, 30
SCALE = 2
"""Frames are drawn this many times too large, and then averaged down."""

Colour = tuple[int, int, int]

Y, X = np.mgrid[: HEIGHT * SCALE, : WIDTH * SCALE].astype(np.float32) / SCALE

HALF_WIDTH = PchipInterpolator(
    [0, 0.008, 0.04, 0.12, 0.26, 0.42, 0.6, 0.74, 0.82],
    [0, 0.026, 0.055, 0.088, 0.108, 0.097, 0.064, 0.036, 0.018],
)
"""A koi's outline from above, from its nose backwards, in lengths of the fish."""


@dataclass(frozen=True)
class Koi:
    flank: Colour
    back: Colour
    length: int
    route: list[tuple[int, int]]
    phase: float


KOI = [
    Koi((226, 66, 18), (255, 128, 44), 190, [(215, 150), (305, 172), (405, 150), (505, 128)], 0.0),
    Koi((232, 168, 28), (255, 222, 92), 160, [(470, 292), (385, 272), (295, 286), (205, 268)], 2.1),
    Koi((206, 208, 222), (255, 252, 246), 135, [(440, 48), (350, 58), (262, 52), (175, 84)], 4.0),
]
LILY_PADS = [(28, 330, 52, 0.6), (98, 366, 36, 4.4), (612, 26, 46, 2.5), (640, 92, 27, 3.3)]
"""Centre, radius and the direction of the notch."""


def step(distance: Floats, softness: float) -> Floats:
    """Rises smoothly from 0 to 1 as the distance passes through 0."""
    t = np.clip(distance / softness + 0.5, 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def mix(under: Floats | Colour, over: Floats | Colour, share: Floats) -> Floats:
    start, end = np.asarray(under, np.float32), np.asarray(over, np.float32)
    return np.asarray(start + (end - start) * share[..., None], np.float32)


def blur(values: Floats, pixels: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(values, (0, 0), pixels * SCALE), np.float32)


def clouds(rng: np.random.Generator, size: int) -> Floats:
    coarse = rng.normal(size=(HEIGHT // size + 2, WIDTH // size + 2))
    return np.asarray(cv2.resize(coarse, X.shape[::-1], interpolation=cv2.INTER_CUBIC), np.float32)


def pond_floor(rng: np.random.Generator) -> Floats:
    floor = mix((14, 62, 76), (24, 96, 98), step(clouds(rng, 150), 4))
    for _ in range(900):
        x, y, radius = rng.uniform(0, WIDTH), rng.uniform(0, HEIGHT), rng.uniform(4, 13)
        near = np.s_[
            max(0, int((y - 24) * SCALE)) : int((y + 24) * SCALE),
            max(0, int((x - 24) * SCALE)) : int((x + 24) * SCALE),
        ]
        offset = (X[near] - x + 1j * (Y[near] - y)) / radius
        turned = offset * np.exp(1j * rng.uniform(0, np.pi))
        reach = np.hypot(turned.real / 1.3, turned.imag)
        stone = mix((22, 80, 94), (40, 108, 104), np.array(rng.random())) * rng.uniform(0.8, 1.1)
        light = 1 - 0.1 * (offset.real + offset.imag) - 0.1 * reach**2
        floor[near] *= 1 - 0.16 * step(1.2 - reach, 0.6)[..., None]
        floor[near] = mix(floor[near], stone * light[..., None], 0.8 * step(1 - reach, 0.15))
    glow = 1.22 - 0.55 * ((X / WIDTH - 0.45) ** 2 + (Y / HEIGHT - 0.45) ** 2) ** 0.6
    return np.asarray(blur(floor, 0.8) * (glow + 0.025 * clouds(rng, 30))[..., None])


def caustics(warp: Floats, seconds: float) -> Floats:
    """The net of light that ripples cast on the floor."""
    u, v = X / 46 + 0.5 * warp[0], Y / 46 + 0.5 * warp[1]
    waves = np.sin(u * 1.7 + seconds * 0.7) + np.sin(v * 2.1 - u * 0.6 - seconds * 0.5)
    waves += np.sin(u * 1.1 + v * 1.5 + seconds * 0.6)
    return np.asarray(np.exp(-3.5 * np.abs(waves)), np.float32)


def fin(
    along: Floats, across: Floats, angle: float, size: float, spread: float = 0.58
) -> tuple[Floats, Floats]:
    """The cover and the rays of a fan that spreads from the origin."""
    bearing = np.arctan2(across, along) - angle
    reach = size * np.sqrt(np.maximum(1 - (bearing / spread) ** 2, 0)) - np.hypot(along, across)
    return step(reach, 0.008), np.cos(bearing * 30)


def draw_koi(koi: Koi, seconds: float) -> tuple[Floats, Floats]:
    """The fish's colour and opacity over the whole frame."""
    route = CubicSpline(np.linspace(0, FRAMES / FPS, len(koi.route)), koi.route, bc_type="natural")
    place, heading, turning = (complex(*route(seconds, order)) for order in range(3))
    local = (X - place.real + 1j * (Y - place.imag)) * (abs(heading) / -heading / koi.length)
    along = local.real + 0.3
    curvature = -(turning / heading).imag / abs(heading) * koi.length
    beat = 2 * np.pi * 0.8 * seconds + koi.phase
    sway = (0.01 + 0.085 * along**2) * np.sin(5.2 * along - beat)
    across = local.imag - sway - 0.25 * curvature * (along - 0.3) ** 2
    near = (along > -0.05) & (along < 1.1) & (np.abs(across) < 0.3)
    colour, opacity = np.zeros((*X.shape, 3), np.float32), np.zeros_like(X)
    colour[near], opacity[near] = koi_pattern(koi, along[near], across[near], beat)
    return colour, opacity


def koi_pattern(koi: Koi, along: Floats, across: Floats, beat: float) -> tuple[Floats, Floats]:
    side = np.abs(across)
    fins = [
        fin(along - 0.19, side - 0.07, 0.85 + 0.2 * np.sin(beat), 0.175),
        fin(along - 0.47, side - 0.06, 0.6 + 0.1 * np.sin(beat + 1), 0.115),
        fin(along - 0.69, side, 0.27, 0.33, spread=0.34),
    ]
    colour, opacity = mix(koi.flank, koi.back, np.full_like(side, 0.7)), np.zeros_like(side)
    for cover, rays in fins:
        colour = mix(colour, mix(koi.flank, koi.back, 0.7 + 0.25 * rays), cover)
        opacity = np.maximum(opacity, 0.88 * cover)
    half = HALF_WIDTH(along.clip(0, 0.82))
    body = step(half - side, 0.006) * step(along, 0.006) * step(0.77 - along, 0.1)
    roundness = np.sqrt(np.maximum(1 - (across / (half + 1e-4)) ** 2, 0))
    rows = np.abs(across / (half + 0.03) * 4 % 1 - 0.5)
    scales = np.cos(2 * np.pi * (along * 30 + 2.2 * rows**1.5)) * step(along - 0.2, 0.06)
    skin = mix(koi.flank, koi.back, roundness**3)
    skin *= (0.8 + 0.2 * roundness + 0.022 * scales)[..., None]
    dorsal = step(0.008 * (1 - ((along - 0.46) / 0.16) ** 2) - side, 0.008)
    gills = step(0.003 - np.abs(along - 0.19 + 5 * side**2), 0.008) * step(side - 0.04, 0.04)
    skin = mix(skin, koi.flank, np.maximum(0.8 * dorsal, 0.6 * gills))
    skin = mix(skin, (34, 24, 26), step(0.01 - np.hypot((along - 0.07) / 1.3, side - 0.054), 0.005))
    return mix(colour, skin, body), np.maximum(opacity, body)


def lily_pads() -> tuple[Floats, Floats]:
    colour, opacity = np.zeros((*X.shape, 3), np.float32), np.zeros_like(X)
    for x, y, radius, notch in LILY_PADS:
        offset = (X - x + 1j * (Y - y)) * np.exp(1j * notch) / radius
        reach, angle = np.abs(offset), np.angle(offset)
        cover = step(1 + 0.015 * np.sin(7 * angle) - reach, 0.03)
        cover *= step((np.abs(angle) - 0.16) * reach + 0.03, 0.03)
        veins = step(0.05 - np.abs(np.sin(6 * angle)) * reach, 0.12) * (1 - reach).clip(0)
        leaf = mix((76, 142, 82), (44, 108, 70), reach.clip(0, 1) ** 2)
        colour = mix(colour, mix(leaf, (130, 184, 112), 0.7 * veins), step(1.1 - reach, 0.03))
        opacity = np.maximum(opacity, cover)
    return colour, opacity


def draw_frame(floor: Floats, warp: Floats, pads: tuple[Floats, Floats], seconds: float) -> Image:
    layers = [*(draw_koi(koi, seconds) for koi in KOI), pads]
    cover = np.max([opacity for _, opacity in layers], axis=0)
    shadow = blur(np.roll(np.pad(cover, 40), (14 * SCALE, 9 * SCALE), (0, 1)), 5)[40:-40, 40:-40]
    image = mix(floor, (120, 205, 195), 0.13 * caustics(warp, seconds))
    image *= 1 - 0.33 * shadow[..., None]
    for colour, opacity in layers:
        image = mix(image, colour, opacity)
    small = cv2.resize(image, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    return np.asarray(np.rint(small).clip(0, 255), np.uint8)


def main() -> None:
    rng = np.random.default_rng(7)
    floor, warp, pads = pond_floor(rng), np.stack([clouds(rng, 60), clouds(rng, 60)]), lily_pads()
    with av.open(DEMO_CLIP, "w", container_options={"movflags": "faststart"}) as output:
        stream = output.add_stream("libx264", FPS, {"preset": "slow", "crf": "21", "g": "60"})
        encoder = stream.cctx
        encoder.width, encoder.height, encoder.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        encoder.colorspace = Colorspace.ITU709
        encoder.color_primaries, encoder.color_trc = ColorPrimaries.BT709, ColorTrc.IEC61966_2_1
        for n in range(FRAMES):
            frame = av.VideoFrame.from_ndarray(draw_frame(floor, warp, pads, n / FPS), "rgb24")
            output.mux(stream.encode(frame.reformat(format="yuv420p", dst_colorspace="ITU709")))
        output.mux(stream.encode())


if __name__ == "__main__":
    main()
