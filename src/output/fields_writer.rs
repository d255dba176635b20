//! Writes `fields.h5` so that it is whole at every moment.
//!
//! HDF5 updates its tables in several writes, and a kill between two of them can lose the whole
//! file. So the library lays out a file with room for every snapshot, and is then done with it.
//! A snapshot is written into its room, and made visible by raising the length of the time axis.
//! The five places that state that length lie in the file's first page, so one write changes all.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use hdf5::dataset::{AllocTime, FillTime};
use hdf5::{H5Type, Selection};
use ndarray::s;

use super::fields_reader::StoredFields;
use super::files::Draft;
use super::h5;
use super::xdmf::Xdmf;
use crate::error::{Error, Result};
use crate::fields::Fields;
use crate::grid::Grid;
use crate::solver::transfer_bands;
use crate::units::Units;

pub const FORMAT_VERSION: u32 = 1;
pub const PLANES: [&str; 3] = ["ux", "uy", "pressure"];
/// What is written in place: the five datasets that grow with time, then the mask.
const DATASETS: [&str; 6] = ["ux", "uy", "pressure", "step", "time", "solid"];
const PAGE: usize = 4096;
/// Room that is left over is given back, unless that means copying more than this.
const MAX_COMPACTED_BYTES: u64 = 1 << 30;

#[derive(Clone)]
pub struct Description {
    pub grid: Grid,
    pub units: Units,
    pub double: bool,
    /// Resolved, as TOML.
    pub case: String,
}

/// An open file with room for `capacity` snapshots.
struct Room {
    file: File,
    /// Until it is published, it lies beside its name.
    draft: Option<Draft>,
    capacity: u64,
    offsets: Vec<u64>,
    head: Vec<u8>,
    /// The places in `head` that hold the length of the time axis.
    lengths: Vec<usize>,
}

fn lay_out<T: H5Type>(path: &Path, description: &Description, capacity: usize) -> hdf5::Result<()> {
    let Grid { nx, ny, .. } = description.grid;
    // The earliest format has no checksums over the bytes that we change.
    let file = h5::builder().with_fapl(|access| access.libver_earliest().meta_block_size(PAGE as u64)).create(path)?;
    let reserve = |builder: hdf5::DatasetBuilderEmpty, shape: &[usize], name: &str| {
        builder.alloc_time(Some(AllocTime::Early)).fill_time(FillTime::Never).shape(shape).create(name).map(drop)
    };
    PLANES.iter().try_for_each(|name| reserve(file.new_dataset::<T>(), &[capacity, ny, nx], name))?;
    reserve(file.new_dataset::<i64>(), &[capacity], "step")?;
    reserve(file.new_dataset::<f64>(), &[capacity], "time")?;
    reserve(file.new_dataset::<u8>(), &[ny, nx], "solid")?;
    h5::write_coordinates(&file, description.grid, description.units)?;
    let over_time = PLANES.map(|name| (name, &["time", "y", "x"][..]));
    h5::attach_scales(&file, &[&over_time[..], &[("solid", &["y", "x"]), ("step", &["time"])]].concat())?;
    h5::write_attribute(&file, "format_version", FORMAT_VERSION)?;
    h5::write_attribute(&file, "case", h5::text(&description.case)?)?;
    h5::write_attribute(&file, "spacing", description.units.dx)?;
    // XDMF readers cannot take one snapshot out of a dataset, so each gets virtual ones.
    let views = file.create_group("xdmf")?;
    views
        .new_dataset::<u8>()
        .virtual_map(".", "/solid", [ny, nx], Selection::All, [1, ny, nx], Selection::All)
        .shape([1, ny, nx])
        .create("solid")?;
    for index in 0..capacity {
        let view = |shape: &[usize], parts: &[(&str, Selection)], name: &str| {
            let mut builder = views.new_dataset::<T>();
            for (plane, into) in parts {
                builder = builder.virtual_map(
                    ".",
                    format!("/{plane}"),
                    [capacity, ny, nx],
                    (index, .., ..),
                    shape,
                    into.clone(),
                );
            }
            builder.shape(shape).create(format!("{name}_{index:06}").as_str()).map(drop)
        };
        view(&[1, ny, nx], &[("pressure", Selection::All)], "pressure")?;
        view(
            &[1, ny, nx, 3],
            &[("ux", s![.., .., .., 0].try_into()?), ("uy", s![.., .., .., 1].try_into()?)],
            "velocity",
        )?;
    }
    drop(views);
    file.close()
}

impl Room {
    fn create(target: &Path, description: &Description, capacity: u64) -> Result<Room> {
        let draft = Draft::of(target);
        let lay_out = if description.double { lay_out::<f64> } else { lay_out::<f32> };
        lay_out(&draft.path, description, capacity as usize).map_err(|error| draft.failure(h5::cause(&error)))?;
        let room =
            Room::open(&draft.path, capacity).ok_or_else(|| draft.failure("HDF5 laid it out in an unknown way"))?;
        Ok(Room { draft: Some(draft), ..room })
    }

    /// `None` unless the file is as `create` made it, and shows `shown` snapshots.
    fn open(path: &Path, shown: u64) -> Option<Room> {
        let library = h5::builder().open(path).ok()?;
        let offsets = DATASETS.iter().map(|name| library.dataset(name).ok()?.offset()).collect::<Option<Vec<u64>>>()?;
        let capacity = library.dataset("time").ok()?.storage_size() / 8;
        let (mut file, mut head) = (File::options().read(true).write(true).open(path).ok()?, vec![0; PAGE]);
        file.read_exact(&mut head).ok()?;
        // A dataspace message: its version, rank and flags, then each dimension, then each one's maximum.
        let mut lengths: Vec<usize> = Vec::new();
        for rank in [3, 3, 3, 1, 1] {
            let pattern = [[1, rank, 1, 0, 0, 0, 0, 0], shown.to_le_bytes()].concat();
            let start = lengths.last().copied().unwrap_or(0);
            let at = start + head[start..].windows(pattern.len()).position(|bytes| bytes == pattern)? + 8;
            lengths.extend([at, at + 8 * usize::from(rank)]);
        }
        head.truncate(lengths.last()? + 8);
        (offsets.iter().all(|offset| *offset >= head.len() as u64) && lengths.last()? + 8 <= PAGE).then_some(Room {
            file,
            draft: None,
            capacity,
            offsets,
            head,
            lengths,
        })
    }

    fn write(&mut self, at: u64, bytes: &[u8]) -> std::io::Result<()> {
        self.file.seek(SeekFrom::Start(at))?;
        self.file.write_all(bytes)
    }

    fn write_band(
        &mut self,
        description: &Description,
        index: u64,
        first_row: usize,
        band: &Fields,
    ) -> std::io::Result<()> {
        let first_site = (first_row * description.grid.nx) as u64;
        let site = index * description.grid.sites() as u64 + first_site;
        for (plane, values) in band.planes().into_iter().enumerate() {
            let values = values.as_standard_layout();
            let values = values.as_slice().unwrap_or_default();
            if description.double {
                self.write(self.offsets[plane] + 8 * site, bytemuck::cast_slice(values))?;
            } else {
                let single: Vec<f32> = values.iter().map(|value| *value as f32).collect();
                self.write(self.offsets[plane] + 4 * site, bytemuck::cast_slice(&single))?;
            }
        }
        if index > 0 {
            Ok(())
        } else {
            self.write(
                self.offsets[5] + first_site,
                &band.solid.iter().map(|solid| u8::from(*solid)).collect::<Vec<u8>>(),
            )
        }
    }

    fn write_stamp(&mut self, index: u64, step: u64, time: f64) -> std::io::Result<()> {
        self.write(self.offsets[3] + 8 * index, &step.to_ne_bytes())?;
        self.write(self.offsets[4] + 8 * index, &time.to_ne_bytes())
    }

    fn show(&mut self, count: u64) -> std::io::Result<()> {
        for at in &self.lengths {
            self.head[*at..][..8].copy_from_slice(&count.to_le_bytes());
        }
        self.write(0, &self.head.clone())
    }
}

pub struct FieldsWriter {
    path: PathBuf,
    description: Description,
    /// How many snapshots are expected in all.
    planned: u64,
    count: u64,
    /// `None` until there is something to write.
    room: Option<Room>,
    xdmf: Xdmf,
}

impl FieldsWriter {
    /// Keeps the first `keep` snapshots of the file that is there.
    pub fn open(path: &Path, mut description: Description, planned: u64, keep: u64) -> Result<FieldsWriter> {
        let stored = (keep > 0).then(|| StoredFields::open(path)).transpose()?;
        description.double = stored.as_ref().map_or(description.double, |stored| stored.double);
        let (count, xdmf) =
            (stored.as_ref().map_or(0, |stored| keep.min(stored.steps.len() as u64)), Xdmf::new(path, &description));
        let mut writer = FieldsWriter { path: path.to_owned(), description, planned, count, room: None, xdmf };
        let Some(stored) = stored else { return Ok(writer) };
        writer.xdmf.rewrite(&stored.times[..count as usize])?;
        let is_same = stored.case == writer.description.case;
        let shown = stored.steps.len() as u64;
        drop(stored);
        match Room::open(path, shown).filter(|room| is_same && room.capacity > count) {
            Some(mut room) => {
                room.show(count).map_err(|cause| Error::writing(path, cause))?;
                writer.room = Some(room);
            }
            None => writer.move_to(planned.max(count + 1))?,
        }
        Ok(writer)
    }

    /// Copies the snapshots so far into a new file, which then takes the old one's name.
    fn move_to(&mut self, capacity: u64) -> Result<()> {
        let mut room = Room::create(&self.path, &self.description, capacity)?;
        let failure = |cause: std::io::Error| Error::writing(&self.path, cause);
        if self.count > 0 {
            let (stored, grid) = (StoredFields::open(&self.path)?, self.description.grid);
            for index in 0..self.count as usize {
                for rows in transfer_bands(grid.nx, 0..grid.ny) {
                    room.write_band(&self.description, index as u64, rows.start, &stored.band(index, rows)?)
                        .map_err(failure)?;
                }
                room.write_stamp(index as u64, stored.steps[index], stored.times[index]).map_err(failure)?;
            }
            drop(stored);
            room.show(self.count).map_err(failure)?;
            self.room = None;
            room.draft.take().map_or(Ok(()), Draft::publish_durably)?;
        }
        self.room = Some(room);
        Ok(())
    }

    /// Writes some rows of the next snapshot.
    pub fn write_band(&mut self, first_row: usize, band: &Fields) -> Result<()> {
        if self.room.as_ref().is_none_or(|room| room.capacity <= self.count) {
            self.move_to(if self.planned > self.count { self.planned } else { 2 * self.count })?;
        }
        let written = self.room.as_mut().map(|room| room.write_band(&self.description, self.count, first_row, band));
        written.unwrap_or(Ok(())).map_err(|cause| Error::writing(&self.path, cause))
    }

    /// Makes the snapshot whose bands have been written visible.
    pub fn commit(&mut self, step: u64) -> Result<()> {
        let (Some(room), time) = (&mut self.room, self.description.units.time(step)) else { return Ok(()) };
        room.write_stamp(self.count, step, time)
            .and_then(|()| room.show(self.count + 1))
            .map_err(|cause| Error::writing(&self.path, cause))?;
        room.draft.take().map_or(Ok(()), Draft::publish)?;
        self.count += 1;
        self.xdmf.append(self.count - 1, time)
    }

    pub fn sync(&mut self) -> Result<()> {
        self.room
            .as_ref()
            .map_or(Ok(()), |room| room.file.sync_data())
            .map_err(|cause| Error::writing(&self.path, cause))
    }

    /// Gives back the room that a run which ended early did not use.
    pub fn compact(&mut self) {
        let bytes = self.count * self.description.grid.sites() as u64 * if self.description.double { 24 } else { 12 };
        if self.room.as_ref().is_some_and(|room| room.capacity > self.count)
            && (1..MAX_COMPACTED_BYTES).contains(&bytes)
        {
            // Where there is no space for the copy, the file is good as it is.
            let _ = self.move_to(self.count);
        }
    }
}
