//! `checkpoint.h5`: named arrays of rows and a JSON record, all under one checksum.

use std::ops::Range;
use std::path::{Path, PathBuf};

use ndarray::{ArrayView3, s};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files::Draft;
use super::h5;
use crate::error::{Error, Result};
use crate::solver::transfer_bands;

const FORMAT_VERSION: u32 = 1;

/// Of the values as little-endian f64, so that it depends on neither the machine nor the stored type.
fn hash(hasher: &mut crc32fast::Hasher, values: &[f64]) {
    for chunk in values.chunks(4096) {
        let words: Vec<u64> = chunk.iter().map(|value| value.to_bits().to_le()).collect();
        hasher.update(bytemuck::cast_slice(&words));
    }
}

pub struct CheckpointWriter {
    file: hdf5::File,
    draft: Draft,
    hasher: crc32fast::Hasher,
}

impl CheckpointWriter {
    pub fn create(path: &Path, step: u64, case: &str, record: &impl Serialize) -> Result<CheckpointWriter> {
        let draft = Draft::of(path);
        let record = serde_json::to_vec(record).map_err(|cause| draft.failure(cause))?;
        let create = || {
            // From the format of 1.8 on, HDF5 keeps checksums over its own tables.
            let file = h5::builder().with_fapl(|access| access.libver_v18()).create(&draft.path)?;
            h5::write_attribute(&file, "format_version", FORMAT_VERSION)?;
            h5::write_attribute(&file, "step", step)?;
            h5::write_attribute(&file, "case", h5::text(case)?)?;
            file.new_dataset_builder().with_data(&record).create("record")?;
            Ok(file)
        };
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&step.to_le_bytes());
        hasher.update(&record);
        Ok(CheckpointWriter { file: create().map_err(|error| draft.failure(h5::cause(&error)))?, draft, hasher })
    }

    /// Writes the array `[y, x, component]`, asking `band` for some rows at a time. Arrays must
    /// come in the order of their names.
    pub fn write(
        &mut self,
        name: &str,
        shape: [usize; 3],
        double: bool,
        mut band: impl FnMut(Range<usize>) -> Result<Vec<f64>>,
    ) -> Result<()> {
        let failure = |error: hdf5::Error| self.draft.failure(h5::cause(&error));
        let builder = if double { self.file.new_dataset::<f64>() } else { self.file.new_dataset::<f32>() };
        let dataset = builder.shape(shape).create(name).map_err(failure)?;
        for rows in transfer_bands(shape[1], 0..shape[0]) {
            let mut values = band(rows.clone())?;
            if !double {
                values.iter_mut().for_each(|value| *value = f64::from(*value as f32));
            }
            hash(&mut self.hasher, &values);
            let view = ArrayView3::from_shape([rows.len(), shape[1], shape[2]], &values)
                .map_err(|cause| self.draft.failure(cause))?;
            let place = s![rows, .., ..];
            if double {
                dataset.write_slice(view, place)
            } else {
                dataset.write_slice(&view.mapv(|value| value as f32), place)
            }
            .map_err(failure)?;
        }
        Ok(())
    }

    pub fn publish(self) -> Result<()> {
        let CheckpointWriter { file, draft, hasher } = self;
        let closed = h5::write_attribute(&file, "checksum", hasher.finalize()).and_then(|()| file.close());
        closed.map_err(|error| draft.failure(h5::cause(&error)))?;
        draft.publish_durably()
    }
}

/// One whose checksum has been checked.
pub struct Checkpoint {
    path: PathBuf,
    file: hdf5::File,
    pub step: u64,
}

fn bands(file: &hdf5::File, name: &str, mut band: impl FnMut(usize, &[f64]) -> hdf5::Result<()>) -> hdf5::Result<()> {
    let dataset = file.dataset(name)?;
    let [ny, nx @ (1..), _] = dataset.shape()[..] else { return Err(format!("/{name} has the wrong shape").into()) };
    transfer_bands(nx, 0..ny).try_for_each(|rows| {
        let values = dataset.read_slice::<f64, _, ndarray::Ix3>(s![rows.clone(), .., ..])?;
        band(rows.start, values.as_slice().unwrap_or_default())
    })
}

impl Checkpoint {
    pub fn open<R: DeserializeOwned>(path: &Path) -> Result<(Checkpoint, R)> {
        let help = "nothing was changed; put back a good copy, or start again with --force";
        let file = h5::open(path, FORMAT_VERSION)?;
        let verify = || -> hdf5::Result<(u64, R)> {
            let (step, record): (u64, Vec<u8>) =
                (h5::read_attribute(&file, "step")?, file.dataset("record")?.read_raw()?);
            let mut hasher = crc32fast::Hasher::new();
            hasher.update(&step.to_le_bytes());
            hasher.update(&record);
            for name in file.member_names()?.iter().filter(|name| *name != "record") {
                bands(&file, name, |_, values| {
                    hash(&mut hasher, values);
                    Ok(())
                })?;
            }
            if hasher.finalize() != h5::read_attribute::<u32>(&file, "checksum")? {
                return Err("its checksum is wrong".into());
            }
            Ok((step, serde_json::from_slice(&record).map_err(|cause| cause.to_string())?))
        };
        let (step, record) = verify().map_err(|error| h5::damaged(path, h5::cause(&error)).help(help))?;
        Ok((Checkpoint { path: path.to_owned(), file, step }, record))
    }

    pub fn has(&self, name: &str) -> bool {
        self.file.link_exists(name)
    }

    /// Gives `band` each first row and the values from there on.
    pub fn read(&self, name: &str, mut band: impl FnMut(usize, &[f64]) -> Result<()>) -> Result<()> {
        let mut own_error: Option<Error> = None;
        let read = bands(&self.file, name, |first_row, values| {
            band(first_row, values).map_err(|error| own_error.insert(error).to_string().into())
        });
        read.map_err(|error| own_error.unwrap_or_else(|| h5::damaged(&self.path, h5::cause(&error))))
    }
}
