//! What the first rank asks of the others, what they answer, and how both become bytes.
//!
//! Small messages go through postcard, which keeps every bit of a number, NaN too. It does not describe what it
//! holds, so no type here may skip or flatten a field. Arrays of numbers go as they lie in memory.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::case::Earlier;
use crate::error::{Error, Result};
use crate::fields::FieldSet;
use crate::run::StartState;
use crate::solver::{Backend, Reading};

#[derive(Serialize, Deserialize)]
pub enum RankRequest {
    /// The ranks compare their cases, and then each answers with a `BuildAnswer`.
    Build {
        setup: SlabSetup,
        /// The run that is being resumed. Only the first rank reads its folder.
        earlier: Option<Earlier>,
    },
    Slab(SlabRequest),
    /// There is no more to do.
    Dismiss,
}

/// What the first rank chooses for all the slabs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SlabSetup {
    pub start: StartState,
    /// The steps between exchanges, which is also the rows in a halo.
    pub depth: usize,
    pub backend: Backend,
}

/// One call of a solver. Its rows are the domain's, and all of them belong to the rank that is asked.
///
/// Every request is answered, if only by an empty message.
#[derive(Clone, Serialize, Deserialize)]
pub enum SlabRequest {
    Advance {
        steps: u64,
    },
    /// Answered with a `ReadingAnswer`.
    Reading,
    /// Answered with what `encode_fields` gives.
    Fields {
        rows: Range<usize>,
    },
    /// Answered with the sums over each block of `side` sites that the slab has a part in.
    Preview {
        side: usize,
    },
    /// Answered with the populations.
    ReadRows {
        rows: Range<usize>,
    },
    /// The populations follow in a message of their own.
    WriteRows {
        first_row: usize,
    },
    StartAt {
        step: u64,
    },
}

#[derive(Serialize, Deserialize)]
pub enum BuildAnswer {
    Built { solid_sites: usize },
    Failed { cause: String },
}

#[derive(Serialize, Deserialize)]
pub struct ReadingAnswer {
    pub reading: Option<Reading>,
    /// The number of a signal that has asked this rank to stop, or 0.
    pub stop_signal: usize,
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    // No message here can fail. If one did, its receiver would refuse the empty bytes.
    postcard::to_stdvec(message).unwrap_or_default()
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(misunderstanding)
}

fn misunderstanding(cause: impl std::fmt::Display) -> Error {
    Error::machine(format!("the ranks do not understand each other: {cause}")).help("run the same lbm on every node")
}

pub fn encode_numbers(numbers: &[f64]) -> Vec<u8> {
    bytemuck::cast_slice(numbers).to_vec()
}

/// This copies them, since the bytes of a message need not be aligned for numbers.
pub fn decode_numbers(bytes: &[u8]) -> Vec<f64> {
    bytemuck::pod_collect_to_vec(bytes)
}

fn encoded_length(band: &FieldSet) -> usize {
    band.solid.len() * (band.planes().count() * size_of::<f64>() + 1)
}

/// The plane of each quantity in turn, and then a byte a site that says whether it is solid.
pub fn encode_fields(band: &FieldSet) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(encoded_length(band));
    for value in band.planes().flatten() {
        bytes.extend_from_slice(bytemuck::bytes_of(value));
    }
    bytes.extend(band.solid.iter().map(|is_solid| u8::from(*is_solid)));
    bytes
}

/// Fills `band`, which has the quantities and the shape of the one that was encoded.
pub fn decode_fields(bytes: &[u8], band: &mut FieldSet) -> Result<()> {
    if bytes.len() != encoded_length(band) {
        return Err(misunderstanding("their fields differ in size"));
    }
    let (planes, solid) = bytes.split_at(bytes.len() - band.solid.len());
    for (value, received) in band.planes_mut().flatten().zip(planes.chunks_exact(size_of::<f64>())) {
        *value = bytemuck::pod_read_unaligned(received);
    }
    for (is_solid, received) in band.solid.iter_mut().zip(solid) {
        *is_solid = *received != 0;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Case;
    use crate::physics::Load;
    use crate::physics::quantities::{FieldQuantity, PRESSURE, UY};

    #[test]
    fn a_reading_of_a_flow_that_blew_up_keeps_its_numbers() {
        let plan = Case::example("cavity").unwrap().plan().unwrap();
        let mut reading = Reading::new(7, &plan.boundaries);
        reading.loads = vec![Load { force: [f64::INFINITY, 0.1], torque: f64::NAN }];

        let received: ReadingAnswer =
            decode(&encode(&ReadingAnswer { reading: Some(reading), stop_signal: 15 })).unwrap();

        assert_eq!(received.stop_signal, 15);
        let load = received.reading.unwrap().loads[0];
        assert_eq!(load.force, [f64::INFINITY, 0.1]);
        assert!(load.torque.is_nan());
    }

    #[test]
    fn fields_arrive_as_they_were_sent_or_are_refused() {
        let mut sent = FieldSet::zeros(FieldQuantity::ALL, 2, 3);
        sent[UY][[1, 0]] = 0.1;
        sent[PRESSURE][[0, 2]] = -4.0;
        sent.solid[[1, 2]] = true;
        let bytes = encode_fields(&sent);

        let mut received = FieldSet::zeros(FieldQuantity::ALL, 2, 3);
        decode_fields(&bytes, &mut received).unwrap();
        assert_eq!(received, sent);
        assert!(decode_fields(&bytes[1..], &mut received).is_err());
    }
}
