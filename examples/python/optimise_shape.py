"""Finds the body of a given area that has the least drag in a channel at Re 20, with SciPy.

The outline is an egg, with one number for its length and one for how far forward it is thickest. Walls are placed
within their cells, so the drag changes smoothly enough with both.
"""

import argparse

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

import ninefold

Floats = NDArray[np.float64]

AREA = np.pi / 4
"""That of a circle whose diameter is 1."""
SETTLED = 1e-4
"""The share by which the drag may still change in a unit of time."""
LONGEST_TIME = 200


def outline(stretch: float, bluntness: float) -> Floats:
    """The corners of an egg. (1, 0) is the circle."""
    angles = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    x = stretch * np.cos(angles)
    y = np.sin(angles) * (1 - bluntness * np.cos(angles)) / stretch
    area = np.sum(x * np.roll(y, -1) - np.roll(x, -1) * y) / 2
    return np.column_stack([x, y]) * np.sqrt(AREA / area)


def settled_flow(shape: Floats, cells: int) -> ninefold.Simulation:
    """The steady flow past one body."""
    case = ninefold.Case(
        {
            "domain": {"origin": [-4, -2], "size": [12, 4], "spacing": 1 / cells},
            "fluid": {"reynolds": 20},
            "reference": {"length": 1, "velocity": 1},
            "boundary": {"left": {"type": "inlet", "velocity": [1, 0]}, "right": "outlet", "all": "slip"},
            "initial": {"velocity": [1, 0]},
            "body": [{"shape": "polygon", "points": outline(*shape)}],
            "run": {"time": LONGEST_TIME},
        },
        name="egg",
    )
    flow = ninefold.Simulation(case)
    before = np.inf
    while abs(drag(flow) - before) > SETTLED * drag(flow):
        if flow.time > LONGEST_TIME:
            raise RuntimeError(f"the flow past the shape {shape} has not settled")
        before = drag(flow)
        flow.advance(time=1)
    return flow


def drag(flow: ninefold.Simulation) -> float:
    return flow.bodies()["body"]["cd"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=24, help="across the circle")
    parser.add_argument("--flows", type=int, default=60, help="the most that the search may run")
    parser.add_argument("--output", default="best_shape.png")
    options = parser.parse_args()

    circle = np.array([1.0, 0.0])
    found = minimize(
        lambda shape: drag(settled_flow(shape, options.cells)),
        circle,
        method="Nelder-Mead",
        bounds=[(0.7, 3), (-0.8, 0.8)],
        options={"initial_simplex": [circle, [1.5, 0], [1.2, 0.3]], "maxfev": options.flows, "xatol": 0.02},
    )
    stretch, bluntness = found.x
    print(f"circle: cd {drag(settled_flow(circle, options.cells)):.4f}")
    print(f"best:   cd {found.fun:.4f}, with a stretch of {stretch:.2f} and a bluntness of {bluntness:.2f}")
    settled_flow(found.x, options.cells).fields().save_png(options.output, "streamlines")


if __name__ == "__main__":
    main()
