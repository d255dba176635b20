//! Writes values at the addresses that the library gave them.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use ndarray::Array2;

use crate::h5::FloatType;

pub fn write_at(file: &mut File, address: u64, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(address))?;
    file.write_all(bytes)
}

/// Writes a byte for each site: 1 for a solid and 0 for fluid.
pub fn write_mask(file: &mut File, address: u64, solid: &Array2<bool>) -> io::Result<()> {
    let bytes: Vec<u8> = solid.iter().map(|is_solid| u8::from(*is_solid)).collect();
    write_at(file, address, &bytes)
}

/// Where an array of real numbers lies in a file, and how it stores them.
#[derive(Clone, Copy)]
pub struct FloatArray {
    pub address: u64,
    pub float_type: FloatType,
}

impl FloatArray {
    pub fn address_of(self, element: u64) -> u64 {
        self.address + element * self.float_type.bytes()
    }

    /// Writes `values` from element `first` on.
    pub fn write(self, file: &mut File, first: u64, values: &[f64]) -> io::Result<()> {
        let address = self.address_of(first);
        match self.float_type {
            FloatType::F64 => write_at(file, address, bytemuck::cast_slice(values)),
            FloatType::F32 => {
                let narrowed: Vec<f32> = values.iter().map(|value| *value as f32).collect();
                write_at(file, address, bytemuck::cast_slice(&narrowed))
            }
        }
    }

    /// Writes `rows` one after another, from element `first` on.
    pub fn write_rows(self, file: &mut File, first: u64, rows: &Array2<f64>) -> io::Result<()> {
        let in_order = rows.as_standard_layout();
        self.write(file, first, in_order.as_slice().unwrap_or_default())
    }
}
