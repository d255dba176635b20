//! `checkpoint.h5`: named arrays of rows and a JSON record, all under one checksum.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use hdf5::types::VarLenUnicode;
use ndarray::s;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::blueprint::{Allowance, Array, Blueprint, Format, write_reals};
use super::files::Draft;
use crate::error::{Error, Result};
use crate::h5;
use crate::solver::transfer_bands;

const FORMAT_VERSION: u32 = 1;

/// Of the values as little-endian f64, so that it depends on neither the machine nor the stored type.
fn hash(hasher: &mut crc32fast::Hasher, values: &[f64]) {
    for chunk in values.chunks(4096) {
        let words: Vec<u64> = chunk.iter().map(|value| value.to_bits().to_le()).collect();
        hasher.update(bytemuck::cast_slice(&words));
    }
}

/// An array indexed `[y, x, component]`.
#[derive(Clone, Copy)]
pub struct StateArray {
    pub name: &'static str,
    pub shape: [usize; 3],
    pub double: bool,
}

/// All of a checkpoint but its arrays' values and its checksum.
struct Contents {
    step: u64,
    case: String,
    record: Vec<u8>,
    arrays: Vec<Array>,
}

impl Contents {
    fn blueprint(&self, draft: &Draft, checksum: u32) -> Result<Blueprint> {
        let allowance = Allowance { tables: 0, values: self.record.len() + self.case.len() };
        Blueprint::draw(draft, Format::Checksummed, allowance, &self.arrays, |file| {
            file.new_dataset_builder().with_data(&self.record).create("record")?;
            h5::write_attribute(file, "format_version", FORMAT_VERSION)?;
            h5::write_attribute(file, "step", self.step)?;
            h5::write_attribute(file, "case", h5::text(&self.case)?)?;
            h5::write_attribute(file, "checksum", checksum)
        })
    }
}

/// The old checkpoint stays until every write, the sync and the close of the new one have succeeded.
pub struct CheckpointWriter {
    file: File,
    draft: Draft,
    contents: Contents,
    blueprint: Blueprint,
    hasher: crc32fast::Hasher,
}

impl CheckpointWriter {
    /// Each of `arrays` must then be written, in the order of their names.
    pub fn create(
        path: &Path,
        step: u64,
        case: &str,
        record: &impl Serialize,
        arrays: &[StateArray],
    ) -> Result<CheckpointWriter> {
        let draft = Draft::of(path);
        // Release 0.1.0 verifies the checksum in the order in which the arrays were made.
        let mut arrays = arrays.to_vec();
        arrays.sort_by_key(|array| array.name);
        let contents = Contents {
            step,
            case: case.to_owned(),
            record: serde_json::to_vec(record).map_err(|cause| draft.failure(cause))?,
            arrays: arrays.iter().map(|array| Array::of_reals(array.name, &array.shape, array.double)).collect(),
        };
        let blueprint = contents.blueprint(&draft, 0)?;
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&step.to_le_bytes());
        hasher.update(&contents.record);
        Ok(CheckpointWriter { file: blueprint.create(&draft)?, draft, contents, blueprint, hasher })
    }

    /// Asks `band` for some rows at a time.
    pub fn write(&mut self, array: StateArray, mut band: impl FnMut(Range<usize>) -> Result<Vec<f64>>) -> Result<()> {
        let [ny, nx, components] = array.shape;
        for rows in transfer_bands(nx, 0..ny) {
            let first = rows.start as u64 * (nx * components) as u64;
            let mut values = band(rows)?;
            if !array.double {
                values.iter_mut().for_each(|value| *value = f64::from(*value as f32));
            }
            hash(&mut self.hasher, &values);
            write_reals(&mut self.file, self.blueprint.address(array.name), first, &values, array.double)
                .map_err(|cause| self.draft.failure(cause))?;
        }
        Ok(())
    }

    pub fn publish(self) -> Result<()> {
        let CheckpointWriter { mut file, draft, contents, blueprint, hasher } = self;
        // The checksum is in the head, and is known only now.
        let sealed = contents.blueprint(&draft, hasher.finalize())?;
        if !sealed.has_the_layout_of(&blueprint) {
            return Err(draft.failure("HDF5 laid it out in two different ways"));
        }
        sealed.write_head(&mut file).map_err(|cause| draft.failure(cause))?;
        draft.publish_durably(file)
    }
}

/// One whose checksum has been checked.
pub struct Checkpoint {
    path: PathBuf,
    file: hdf5::File,
    pub step: u64,
    /// Resolved, as TOML.
    pub case: String,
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
            let mut names = file.member_names()?;
            names.sort();
            for name in names.iter().filter(|name| *name != "record") {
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
        let damaged = |error: hdf5::Error| h5::damaged(path, h5::cause(&error)).help(help);
        let (step, record) = verify().map_err(damaged)?;
        let case = h5::read_attribute::<VarLenUnicode>(&file, "case").map_err(damaged)?.to_string();
        Ok((Checkpoint { path: path.to_owned(), file, step, case }, record))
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
