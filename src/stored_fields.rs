//! Reads `fields.h5`.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use hdf5::H5Type;
use hdf5::types::VarLenUnicode;
use ndarray::s;

use crate::error::Result;
use crate::fields::{BlockSums, Field, FieldSet};
use crate::grid::{Grid, Point};
use crate::h5;
use crate::physics::quantities::{FieldQuantity, FieldShape};
use crate::solver::transfer_bands;

pub const FORMAT_VERSION: u32 = 1;

/// Where the snapshots go while another program holds the file at `path`.
pub fn aside(path: &Path) -> PathBuf {
    path.with_extension("newer.h5")
}

pub struct StoredFields {
    path: PathBuf,
    file: hdf5::File,
    /// Resolved, as TOML.
    pub case: String,
    pub steps: Vec<u64>,
    pub times: Vec<f64>,
    pub double: bool,
    /// It does not know which sides are periodic.
    pub grid: Grid,
    pub spacing: f64,
    pub origin: Point,
    /// Whether `/step` or `/time` states another length than the arrays do. Release 0.1.0 left a file
    /// so if it was resumed with one snapshot. Every value is there, but other programs cannot open it.
    pub is_spoilt: bool,
}

/// The flow at one moment, at any point.
pub struct Snapshot {
    fields: FieldSet,
    spacing: f64,
    origin: Point,
}

/// The first `count` values of `/step` or `/time`, even if it states fewer than are stored.
fn read_stamps<T: H5Type + bytemuck::Pod>(path: &Path, stamps: &hdf5::Dataset, count: usize) -> hdf5::Result<Vec<T>> {
    if stamps.shape() == [count] {
        return stamps.read_raw();
    }
    let is_stored = stamps.storage_size() / size_of::<T>() as u64 >= count as u64;
    let is_plain = stamps.dtype()?.size() == size_of::<T>();
    let address = stamps.offset().filter(|_| is_stored && is_plain).ok_or("its sizes disagree")?;
    let mut values = vec![T::zeroed(); count];
    let mut read = || {
        let mut file = std::fs::File::open(path)?;
        file.seek(SeekFrom::Start(address))?;
        file.read_exact(bytemuck::cast_slice_mut(&mut values))
    };
    read().map_err(|cause| cause.to_string())?;
    Ok(values)
}

impl StoredFields {
    /// `path` is the file, or the folder of a run.
    pub fn open(path: &Path) -> Result<StoredFields> {
        let named = if path.is_dir() { path.join("fields.h5") } else { path.to_owned() };
        let path = Some(aside(&named)).filter(|newer| newer.exists()).unwrap_or(named);
        let file = h5::open(&path, FORMAT_VERSION)?;
        StoredFields::read(&path, file).map_err(|error| h5::damaged(&path, h5::cause(&error)))
    }

    fn read(path: &Path, file: hdf5::File) -> hdf5::Result<StoredFields> {
        let ux = file.dataset("ux")?;
        let [count @ (1..), ny @ (1..), nx @ (1..)] = ux.shape()[..] else {
            return Err("it holds no snapshot".into());
        };
        let spacing: f64 = h5::read_attribute(&file, "spacing")?;
        let values = count as f64 * ny as f64 * nx as f64;
        if values > 1e4 * file.size() as f64 || spacing.is_nan() || spacing <= 0.0 {
            return Err("its sizes disagree".into());
        }
        let (step, time) = (file.dataset("step")?, file.dataset("time")?);
        let is_spoilt = step.shape() != [count] || time.shape() != [count];
        let steps: Vec<u64> = read_stamps(path, &step, count)?;
        let times: Vec<f64> = read_stamps(path, &time, count)?;
        if is_spoilt && !(steps.is_sorted() && times.is_sorted()) {
            return Err("its sizes disagree".into());
        }
        let corner = |name: &str| -> hdf5::Result<f64> {
            let first_centre = file.dataset(name)?.read_slice_1d::<f64, _>(s![..1])?[0];
            Ok(first_centre - spacing / 2.0)
        };
        Ok(StoredFields {
            case: h5::read_attribute::<VarLenUnicode>(&file, "case")?.to_string(),
            steps,
            times,
            double: ux.dtype()?.size() == 8,
            grid: Grid { nx, ny, periodic: [false; 2] },
            origin: [corner("x")?, corner("y")?],
            spacing,
            is_spoilt,
            path: path.to_owned(),
            file,
        })
    }

    pub fn band(&self, index: usize, rows: Range<usize>) -> Result<FieldSet> {
        let read = || -> hdf5::Result<FieldSet> {
            let mut fields = Vec::new();
            for quantity in FieldQuantity::ALL {
                let values = self.file.dataset(quantity.name)?.read_slice_2d(s![index, rows.clone(), ..])?;
                fields.push(Field { quantity: *quantity, values });
            }
            let solid =
                self.file.dataset("solid")?.read_slice_2d::<u8, _>(s![rows.clone(), ..])?.mapv(|solid| solid != 0);
            let fields = FieldSet { fields, solid };
            if fields.planes().all(|plane| plane.dim() == fields.solid.dim()) {
                Ok(fields)
            } else {
                Err("its sizes disagree".into())
            }
        };
        read().map_err(|error| h5::damaged(&self.path, h5::cause(&error)))
    }

    /// A snapshot averaged over square blocks of `side` cells.
    pub fn preview(&self, index: usize, side: usize) -> Result<FieldSet> {
        let mut blocks = BlockSums::new(FieldQuantity::ALL, self.grid, side);
        for rows in transfer_bands(self.grid.nx, 0..self.grid.ny) {
            blocks.add_rows(rows.start, &self.band(index, rows)?);
        }
        Ok(blocks.means())
    }

    pub fn last(&self) -> Result<Snapshot> {
        crate::machine::require_memory(
            "main memory",
            25.0 * self.grid.sites() as f64,
            crate::machine::available_memory(),
        )?;
        let fields = self.band(self.steps.len() - 1, 0..self.grid.ny)?;
        if fields.planes().any(|plane| plane.iter().any(|value| !value.is_finite())) {
            return Err(h5::damaged(&self.path, "its last snapshot is not finite"));
        }
        Ok(Snapshot { fields, spacing: self.spacing, origin: self.origin })
    }
}

impl Snapshot {
    /// Interpolates bilinearly. Beyond the edge, the nearest values go on.
    pub fn at(&self, quantity: FieldQuantity, point: Point) -> f64 {
        let plane = &self.fields[quantity];
        let last = [plane.ncols() - 1, plane.nrows() - 1];
        let [x, y] =
            [0, 1].map(|axis| ((point[axis] - self.origin[axis]) / self.spacing - 0.5).clamp(0.0, last[axis] as f64));
        let (mut sum, mut wet) = (0.0, 0.0);
        for (right, up) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let cell = [(y as usize + up).min(last[1]), (x as usize + right).min(last[0])];
            let weight = (1.0 - right as f64 - x.fract()).abs() * (1.0 - up as f64 - y.fract()).abs();
            sum += weight * plane[cell];
            wet += if self.fields.solid[cell] { 0.0 } else { weight };
        }
        // Velocity falls to the zero of a solid, but pressure does not.
        match quantity.shape {
            FieldShape::Component { .. } => sum,
            FieldShape::Scalar if wet > 1e-9 => sum / wet,
            FieldShape::Scalar => 0.0,
        }
    }
}
