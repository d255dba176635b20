"""Makes a data set of steady flows through random porous media, each with its permeability, as one NetCDF file.

All the media are flows of one `Batch`, so a GPU takes them at once.
"""

import argparse

import numpy as np
from numpy.typing import NDArray

import ninefold

VISCOSITY = 1 / 6
FORCE = 1e-5
"""In lattice units. It is so weak that the flow creeps."""
DISCS = 6
SETTLED = 1e-4
"""The share by which a permeability may still change between two looks."""
MOST_LOOKS = 200


def random_media(count: int, cells: int, random: np.random.Generator) -> NDArray[np.bool_]:
    """Discs in a periodic square, indexed [medium, y, x]."""
    centres = random.uniform(0, 1, (2, count, DISCS, 1, 1))
    radii = random.uniform(0.08, 0.14, (count, DISCS, 1, 1))
    places = (np.indices((cells, cells)) + 0.5) / cells
    up, across = (places[:, None, None] - centres + 0.5) % 1 - 0.5
    return np.any(np.hypot(across, up) < radii, axis=1)


def permeabilities(batch: ninefold.Batch) -> NDArray[np.float64]:
    """Darcy's law, in square cells."""
    return VISCOSITY * batch.fields().ux.mean(axis=(1, 2)) / FORCE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=256, help="of media")
    parser.add_argument("--cells", type=int, default=128, help="along a side")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", default="porous.nc")
    options = parser.parse_args()

    case = ninefold.Case(
        {
            "domain": {"cells": [options.cells, options.cells]},
            "fluid": {"viscosity": VISCOSITY, "acceleration": [FORCE, 0]},
            "boundary": {"all": "periodic"},
            "run": {"steps": MOST_LOOKS * options.cells**2 // 8},
        }
    )
    solid = random_media(options.count, options.cells, np.random.default_rng(options.seed))
    batch = ninefold.Batch(case, options.count, solid=solid)

    found = np.zeros(options.count)
    for _ in range(MOST_LOOKS):
        before = found
        batch.advance(options.cells**2 // 8)
        found = permeabilities(batch)
        is_settled = np.abs(found - before) <= SETTLED * np.abs(found)
        if is_settled.all():
            break

    data = batch.fields().to_xarray()
    data["permeability"] = "flow", found
    data["is_settled"] = "flow", is_settled
    data.to_netcdf(options.output, engine="h5netcdf")
    print(f"{options.output}: {is_settled.sum()} of {options.count} flows have settled, after {batch.step[0]} steps")
    print(f"permeabilities from {found.min():.3g} to {found.max():.3g} square cells")


if __name__ == "__main__":
    main()
