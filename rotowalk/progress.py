"""Progress on stderr."""

import sys
from collections.abc import Callable, Iterable

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeRemainingColumn,
)

from rotowalk.engines import fetching


def progress_bars(shown: bool = True) -> Progress:
    return Progress(
        TextColumn("{task.description:<9}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        refresh_per_second=4,
        disable=not shown,
        redirect_stdout=sys.stdout.isatty(),
    )


def bar(bars: Progress, description: str) -> Callable[[int, int | None], None]:
    """A function that shows (done, total). The bar appears with its first call."""
    task: TaskID | None = None

    def show(done: int, total: int | None) -> None:
        nonlocal task
        if task is None:
            task = bars.add_task(description, total=total)
        bars.update(task, completed=done, total=total)

    return show


def follow(bars: Progress, description: str, steps: Iterable[tuple[int, int | None]]) -> None:
    """Go through (done, total) steps under a bar."""
    show = bar(bars, description)
    for done, total in steps:
        show(done, total)


def fetch_model(engine: str, bars: Progress) -> None:
    megabytes = ((done // 10**6, total // 10**6) for done, total in fetching(engine))
    follow(bars, "Model, MB", megabytes)
