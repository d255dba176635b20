//! What the first rank asks of the others, what they answer, and how both become bytes.
//!
//! Small messages go through postcard, which keeps every bit of a number, NaN too. It does not describe what it
//! holds, so no type here may skip or flatten a field. Arrays of numbers go as they lie in memory.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::case::Earlier;
use crate::error::{Error, Result};
use crate::motion::BodyRecord;
use crate::run::StartState;
use crate::solver::{Backend, Memory, Precision, Reading};

#[derive(Serialize, Deserialize)]
pub enum RankRequest {
    /// The ranks compare their cases, and then each answers with a `BuildAnswer`.
    Build {
        setup: SlabSetup,
        /// The run that is being resumed. Only the first rank reads its folder.
        earlier: Option<Earlier>,
    },
    Work(SlabWork),
    /// There is no more to do.
    Dismiss,
}

/// What a rank does with the slab that it has built.
#[derive(Serialize, Deserialize)]
pub enum SlabWork {
    Answer(SlabRequest),
    /// The rank makes the band and keeps it. It does not answer, so it is never left waiting to send.
    Prepare(BandRequest),
    /// Answered with the band that was prepared last.
    Collect,
    /// The populations follow in a message of their own. It is not answered, so the next rows can be read meanwhile.
    WriteRows {
        first_row: usize,
    },
}

/// What the first rank chooses for all the slabs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SlabSetup {
    pub start: StartState,
    /// The steps between exchanges, which is also the rows in a halo.
    pub depth: usize,
    pub backend: Backend,
    pub memory: Option<Memory>,
}

/// One call of a solver, which every rank makes.
///
/// Every request is answered, if only by an empty message.
#[derive(Clone, Serialize, Deserialize)]
pub enum SlabRequest {
    Advance {
        steps: u64,
    },
    /// Answered with a `ReadingAnswer`.
    Reading,
    /// Answered with the sums over each block of `side` sites that the slab has a part in.
    Preview {
        side: usize,
    },
    StartAt {
        step: u64,
    },
    /// Answered with those of the moving bodies, which hold the sums of all the ranks.
    BodyRecords,
    SetBodyRecords {
        records: Vec<BodyRecord>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct BandRequest {
    /// As the domain numbers them. All of them belong to the rank that is asked.
    pub rows: Range<usize>,
    pub content: BandContent,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum BandContent {
    Fields,
    /// Packed for a checkpoint of this precision.
    State(Precision),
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

pub fn misunderstanding(cause: impl std::fmt::Display) -> Error {
    Error::machine(format!("the ranks do not understand each other: {cause}")).help("run the same lbm on every node")
}

pub fn encode_numbers(numbers: &[f64]) -> Vec<u8> {
    bytemuck::cast_slice(numbers).to_vec()
}

/// This copies them, since the bytes of a message need not be aligned for numbers.
pub fn decode_numbers(bytes: &[u8]) -> Vec<f64> {
    bytemuck::pod_collect_to_vec(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Case;
    use crate::physics::Load;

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
}
