"""Figure 1: the groups of the worked example."""

from collections.abc import Iterator
from functools import partial

from matplotlib.figure import Figure

from mixmedoids.papers.evidence import Evidence
from mixmedoids.papers.kariyam2022 import EXAMPLE
from mixmedoids.papers.kariyam2022.example import STEPS, WorkedExample
from mixmedoids.report.plots import Picture, legend, look, panels, ring


def pictures(evidence: Evidence) -> Iterator[Picture]:
    example = WorkedExample()
    for letter, step, word in (("a", STEPS[0], "initial"), ("b", STEPS[-1], "final")):
        title, draw = f"Figure 1{letter}. Var-KM's {word} groups", partial(_groups, example, step)
        yield Picture(f"kariyam_figure1{letter}", EXAMPLE, title, draw, "Rings mark the medoids.")


def _groups(example: WorkedExample, step: str) -> Figure:
    state, objects = example.steps[step], example.objects
    figure, axes = panels(2, 4)
    for axis, column in zip(axes, "YZ", strict=True):
        points = objects[["X", column]].to_numpy()
        handles = [
            axis.plot(*points[state.labels == group].T, **look(group, line=False))[0]
            for group in range(len(state.medoids))
        ]
        ring(axis, points[state.medoids])
        for place, twins in objects.groupby(["X", column]):
            axis.annotate(
                ",".join(twins.index),
                place,
                (0, 7),
                textcoords="offset points",
                ha="center",
                size=8,
            )
        axis.set(xlabel="X", ylabel=column)
        axis.margins(0.1)
    legend(figure, handles, [f"G{group + 1}" for group in range(len(handles))])
    return figure
