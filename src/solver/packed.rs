//! Rows of numbers as a checkpoint stores them. Whoever holds the rows can pack them, so ranks share that work.

use crc32fast::Hasher;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::settings::Precision;

/// A thread takes this many numbers at a time, which is far more work than joining two checksums.
const NUMBERS_A_TASK: usize = 1 << 17;
/// Numbers are converted for the checksum this many at a time, so that the copy stays in the cache.
const NUMBERS_A_COPY: usize = 2048;

/// A CRC-32 of some numbers as little-endian f64, so that it depends on neither the machine nor the stored type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NumberChecksum {
    crc: u32,
    bytes: u64,
}

#[derive(Default)]
pub struct PackedRows {
    pub first_row: usize,
    /// In the machine's byte order.
    pub bytes: Vec<u8>,
    /// Of the numbers as they will be read back.
    pub checksum: NumberChecksum,
}

impl NumberChecksum {
    pub fn of<T: Copy + Into<f64> + Sync>(numbers: &[T]) -> NumberChecksum {
        let parts = numbers.par_chunks(NUMBERS_A_TASK).map(NumberChecksum::on_this_thread);
        parts.reduce(NumberChecksum::default, NumberChecksum::followed_by)
    }

    fn on_this_thread<T: Copy + Into<f64>>(numbers: &[T]) -> NumberChecksum {
        let mut hasher = Hasher::new();
        let mut words = Vec::with_capacity(NUMBERS_A_COPY);
        for chunk in numbers.chunks(NUMBERS_A_COPY) {
            words.clear();
            words.extend(chunk.iter().map(|number| (*number).into().to_bits().to_le()));
            hasher.update(bytemuck::cast_slice(&words));
        }
        NumberChecksum { crc: hasher.finalize(), bytes: (numbers.len() * size_of::<f64>()) as u64 }
    }

    fn followed_by(self, later: NumberChecksum) -> NumberChecksum {
        let mut hasher = Hasher::new_with_initial(self.crc);
        later.add_to(&mut hasher);
        NumberChecksum { crc: hasher.finalize(), bytes: self.bytes + later.bytes }
    }

    /// Has the effect of giving `hasher` the numbers themselves.
    pub fn add_to(self, hasher: &mut Hasher) {
        hasher.combine(&Hasher::new_with_initial_len(self.crc, self.bytes));
    }
}

impl PackedRows {
    /// Stores `numbers` as f64 for that `precision`, and otherwise as f32.
    pub fn new(first_row: usize, numbers: &[f64], precision: Precision) -> PackedRows {
        if precision == Precision::F64 {
            let bytes = bytemuck::cast_slice(numbers).to_vec();
            return PackedRows { first_row, bytes, checksum: NumberChecksum::of(numbers) };
        }
        let mut bytes = vec![0; numbers.len() * size_of::<f32>()];
        let tasks = bytes.par_chunks_mut(NUMBERS_A_TASK * size_of::<f32>()).zip(numbers.par_chunks(NUMBERS_A_TASK));
        let parts = tasks.map(|(bytes, numbers)| {
            let narrowed: Vec<f32> = numbers.iter().map(|number| *number as f32).collect();
            bytes.copy_from_slice(bytemuck::cast_slice(&narrowed));
            NumberChecksum::on_this_thread(&narrowed)
        });
        let checksum = parts.reduce(NumberChecksum::default, NumberChecksum::followed_by);
        PackedRows { first_row, bytes, checksum }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_checksum_of_many_parts_is_that_of_the_whole_as_it_is_read_back() {
        let numbers: Vec<f64> = (0..2 * NUMBERS_A_TASK + 77).map(|index| (index as f64).sin()).collect();
        let narrowed: Vec<f64> = numbers.iter().map(|number| f64::from(*number as f32)).collect();
        for (precision, read_back) in [(Precision::F64, &numbers), (Precision::F32, &narrowed)] {
            let mut expected = b"head".to_vec();
            expected.extend(read_back.iter().flat_map(|number| number.to_le_bytes()));

            let packed = PackedRows::new(0, &numbers, precision);
            let mut hasher = Hasher::new();
            hasher.update(b"head");
            packed.checksum.add_to(&mut hasher);
            assert_eq!(hasher.finalize(), crc32fast::hash(&expected));
            assert_eq!(packed.bytes.len(), numbers.len() * precision.real_bytes());
        }
    }
}
