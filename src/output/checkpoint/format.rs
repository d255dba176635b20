//! What the writer and the reader of a checkpoint must agree on.

use crate::solver::NumberChecksum;

pub const FORMAT_VERSION: u32 = 1;
/// The one dataset that is no array of rows.
pub const RECORD: &str = "record";

/// A CRC-32 of the step, the record, and then the arrays in the order of their names.
pub struct Checksum(crc32fast::Hasher);

impl Checksum {
    pub fn new(step: u64, record: &[u8]) -> Checksum {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&step.to_le_bytes());
        hasher.update(record);
        Checksum(hasher)
    }

    pub fn add(&mut self, numbers: NumberChecksum) {
        numbers.add_to(&mut self.0);
    }

    pub fn finish(self) -> u32 {
        self.0.finalize()
    }
}
