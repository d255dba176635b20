"""Opens a run's fields as users do, and prints as JSON what each reader saw."""

import json
import sys
from pathlib import Path
from typing import Any

import h5py
import xarray
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkIOXdmf2 import vtkXdmfReader


def with_h5py(folder: Path) -> dict[str, Any]:
    with h5py.File(folder / "fields.h5") as file:
        return {"dims": [dim.keys()[0] for dim in file["ux"].dims], "times": file["time"][:].tolist()}


def with_xarray(folder: Path, engine: str, x: float, y: float) -> dict[str, Any]:
    with xarray.open_dataset(folder / "fields.h5", engine=engine) as data:
        first = data.isel(time=0).sel(x=x, y=y, method="nearest")
        return {
            "dims": list(data.ux.dims),
            "times": data.time.values.tolist(),
            "velocity": [float(first.ux), float(first.uy), 0.0],
        }


def with_vtk(folder: Path, x: float, y: float) -> dict[str, Any]:
    reader = vtkXdmfReader()
    reader.SetFileName(str(folder / "fields.xdmf"))
    reader.UpdateInformation()
    times = reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS())

    def value(name: str, time: float) -> list[float]:
        reader.UpdateTimeStep(time)
        grid = reader.GetOutputDataObject(0)
        return list(grid.GetPointData().GetArray(name).GetTuple(grid.FindPoint(x, y, 0)))

    return {
        "times": list(times),
        "velocity": value("velocity", times[0]),
        "last_pressure": value("pressure", times[-1])[0],
        "solid": value("solid", times[0])[0],
        "bounds": list(reader.GetOutputDataObject(0).GetBounds()),
    }


def main() -> None:
    folder, x, y = Path(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3])
    seen = {engine: with_xarray(folder, engine, x, y) for engine in ("h5netcdf", "netcdf4")}
    print(json.dumps({"h5py": with_h5py(folder), "vtk": with_vtk(folder, x, y), **seen}))


if __name__ == "__main__":
    main()
