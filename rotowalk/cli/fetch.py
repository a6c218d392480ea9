"""`rotowalk fetch`."""

from typing import TYPE_CHECKING

import typer

from rotowalk.engines import fetching

if TYPE_CHECKING:
    from rich.progress import Progress


def fetch() -> None:
    """Download the model ahead of time, and print its folder. ROTOWALK_MODEL chooses another."""
    from rotowalk.cli.progress import progress_bars
    from rotowalk.sam import checkpoint, loading

    with progress_bars() as bars:
        fetch_for("focus", bars)
    folder = checkpoint.obtain().parent
    loading.load_network()
    typer.echo(folder)


def fetch_for(engine: str, bars: Progress) -> None:
    from rotowalk.cli.progress import follow

    megabytes = ((done // 10**6, total // 10**6) for done, total in fetching(engine))
    follow(bars, "Model, MB", megabytes)
