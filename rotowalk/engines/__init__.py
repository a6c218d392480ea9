"""The engines, by name. Importing this loads none of them."""

from collections.abc import Iterator
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from rotowalk.errors import BadInput

if TYPE_CHECKING:
    from rotowalk.cache import Cache
    from rotowalk.engines.engine import Engine
    from rotowalk.video.source import Video


class Entry(NamedTuple):
    path: str
    description: str
    seconds: tuple[float, float, float]
    """For one mask at each quality, on two ordinary cores."""
    model: str | None = None
    """The module that fetches its weights, if it has any."""


ENGINES = {
    "focus": Entry(
        "rotowalk.engines.focus.engine:FocusEngine",
        "follows each object with SAM 2.1, and is by far the most accurate",
        (0.08, 0.2, 1.7),
        "rotowalk.sam.loading",
    ),
    "harmonic": Entry(
        "rotowalk.engines.harmonic.engine:HarmonicEngine",
        "spreads labels over superpixels, and learns from each frame",
        (0.02, 0.05, 0.1),
    ),
    "walkers": Entry(
        "rotowalk.engines.walkers.engine:WalkersEngine",
        "lets random walkers compete for each frame",
        (0.02, 0.035, 0.06),
    ),
}
DEFAULT_ENGINE = "focus"

QUALITIES = ("fast", "balanced", "best")
DEFAULT_QUALITY = "balanced"

REFINING_SECONDS = 0.06


def check_engine(name: str, quality: str) -> None:
    for kind, value, known in ("engine", name, ENGINES), ("quality", quality, QUALITIES):
        if value not in known:
            raise BadInput(f"there is no {kind} named {value!r}: choose from {', '.join(known)}")


def typical_seconds(name: str, quality: str, refine: bool) -> float:
    return ENGINES[name].seconds[QUALITIES.index(quality)] + REFINING_SECONDS * refine


def is_fetched(name: str) -> bool:
    """The engine can run without downloading anything."""
    model = ENGINES[name].model
    return model is None or bool(resolve_name(model).is_fetched())


def fetching(name: str) -> Iterator[tuple[int, int]]:
    """Download what the engine lacks, yielding (bytes received, bytes in all).

    An engine does this itself when it first needs to, but silently.
    """
    if model := ENGINES[name].model:
        yield from resolve_name(model).fetching()


def create_engine(
    name: str, quality: str, video: Video, cache: Cache | None, refine: bool = False
) -> Engine:
    """An engine for one video. `cache` must hold nothing of any other video."""
    from rotowalk.engines.assembly import AssembledEngine

    check_engine(name, quality)
    engine_class = resolve_name(ENGINES[name].path)
    return AssembledEngine(video, lambda frames: engine_class(frames, quality, cache), refine)
