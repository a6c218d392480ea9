"""The picture for Figure 3."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.plots import save
from rotowalk.arrays import Floats

COLUMNS = 4
STYLES = (("#0072b2", "o"), ("#d55e00", "s"), ("#777777", "^"))


def plot_curves(
    clicks: Sequence[int], panels: Mapping[str, Mapping[str, Floats]], path: Path
) -> None:
    """A panel for each title, with a line for each of its curves."""
    rows = -(-len(panels) // COLUMNS)
    figure = Figure(figsize=(9, 2.2 * rows + 0.4), dpi=110, layout="constrained")
    for place, (title, curves) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, COLUMNS, place, title=title, xticks=clicks)
        axes.spines[["top", "right"]].set_visible(False)
        for (name, errors), (colour, marker) in zip(curves.items(), STYLES, strict=True):
            axes.plot(clicks, errors, color=colour, marker=marker, markersize=4, label=name)
        axes.set_ylim(0, 1.1 * max(float(errors.max()) for errors in curves.values()))
    figure.supxlabel("clicks", fontsize="medium")
    figure.supylabel("area of wrong superpixels, in pixels", fontsize="medium")
    save(figure, path)
