//! What the writer and the reader of a checkpoint must agree on.

pub const FORMAT_VERSION: u32 = 1;
/// The one dataset that is no array of rows.
pub const RECORD: &str = "record";

/// Values are converted for the checksum this many at a time, so that the copy stays in the cache.
const CHUNK_LENGTH: usize = 4096;

/// A CRC-32 of the step, the record, and then the arrays in the order of their names.
pub struct Checksum(crc32fast::Hasher);

impl Checksum {
    pub fn new(step: u64, record: &[u8]) -> Checksum {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&step.to_le_bytes());
        hasher.update(record);
        Checksum(hasher)
    }

    /// Takes `values` as little-endian f64, so that the sum depends on neither the machine nor the stored type.
    pub fn add(&mut self, values: &[f64]) {
        for chunk in values.chunks(CHUNK_LENGTH) {
            let words: Vec<u64> = chunk.iter().map(|value| value.to_bits().to_le()).collect();
            self.0.update(bytemuck::cast_slice(&words));
        }
    }

    pub fn finish(self) -> u32 {
        self.0.finalize()
    }
}
