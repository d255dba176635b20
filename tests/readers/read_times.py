"""Opens each folder's fields with every reader, and prints as JSON the times that each saw."""

import json
import sys
from pathlib import Path

from read_fields import with_h5py, with_vtk, with_xarray


def times(folder: Path) -> list[list[float]]:
    seen = [with_h5py(folder), with_vtk(folder, 0.5, 0.5)]
    seen += [with_xarray(folder, engine, 0.5, 0.5) for engine in ("h5netcdf", "netcdf4")]
    return [reader["times"] for reader in seen]


if __name__ == "__main__":
    print(json.dumps([times(Path(folder)) for folder in sys.argv[1:]]))
