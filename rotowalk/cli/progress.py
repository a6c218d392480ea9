"""Progress on stderr."""

from collections.abc import Iterable

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn


def progress_bars() -> Progress:
    return Progress(
        "{task.description:<9}",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        refresh_per_second=4,
    )


def follow(bars: Progress, description: str, steps: Iterable[tuple[int, int | None]]) -> None:
    """Go through (done, total) steps under a bar, which appears with the first of them."""
    task = None
    for done, total in steps:
        if task is None:
            task = bars.add_task(description, total=total)
        bars.update(task, completed=done, total=total)
