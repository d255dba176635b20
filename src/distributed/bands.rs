//! How bands of rows travel to the first rank. Their arrays go as they lie in memory, and arrive where they stay.

use std::ops::Range;

use ndarray::Array2;

use super::job::{FIRST_RANK, MpiJob};
use super::messages::{decode, encode, misunderstanding};
use crate::error::Result;
use crate::fields::{Field, FieldSet};
use crate::physics::quantities::FieldQuantity;
use crate::solver::{PackedRows, transfer_bands};

/// One that a rank has made, and keeps until the first collects it.
pub enum PreparedBand {
    Fields(FieldSet),
    State(PackedRows),
}

/// Some rows that one rank owns.
#[derive(Clone, Debug, PartialEq)]
pub struct RowsOfRank {
    pub rank: usize,
    pub rows: Range<usize>,
}

/// Cuts each rank's rows, of `nx` sites each, into bands: first the first of every rank, then the second, and so on.
/// So a rank has all the others' turns to make its next band in.
pub fn bands_in_turn(nx: usize, parts: &[RowsOfRank]) -> Vec<RowsOfRank> {
    let mut bands_by_round = Vec::new();
    for part in parts {
        let bands = transfer_bands(nx, part.rows.clone()).map(|rows| RowsOfRank { rank: part.rank, rows });
        bands_by_round.extend(bands.enumerate());
    }
    bands_by_round.sort_by_key(|(round, _)| *round);
    bands_by_round.into_iter().map(|(_, band)| band).collect()
}

impl PreparedBand {
    pub fn send(&self, job: &MpiJob) {
        match self {
            PreparedBand::Fields(band) => {
                for plane in band.planes() {
                    let in_order = plane.as_standard_layout();
                    job.send(FIRST_RANK, bytemuck::cast_slice(in_order.as_slice().unwrap_or_default()));
                }
                job.send(FIRST_RANK, &Vec::from_iter(band.solid.iter().map(|is_solid| u8::from(*is_solid))));
            }
            PreparedBand::State(band) => {
                job.send(FIRST_RANK, &encode(&band.checksum));
                job.send(FIRST_RANK, &band.bytes);
            }
        }
    }
}

/// All of the band's messages are received before anything can fail, so that no rank is left sending.
pub fn receive_fields(job: &MpiJob, band: &RowsOfRank, nx: usize, quantities: &[FieldQuantity]) -> Result<FieldSet> {
    let mut planes: Vec<Vec<f64>> = vec![Vec::new(); quantities.len()];
    for plane in &mut planes {
        job.receive_into(band.rank, plane);
    }
    let solid = job.receive(band.rank).into_iter().map(|byte| byte != 0).collect();
    fields_of([band.rows.len(), nx], quantities, planes, solid)
}

fn fields_of(
    shape: [usize; 2],
    quantities: &[FieldQuantity],
    planes: Vec<Vec<f64>>,
    solid: Vec<bool>,
) -> Result<FieldSet> {
    let mut fields = Vec::new();
    for (&quantity, plane) in quantities.iter().zip(planes) {
        fields.push(Field { quantity, values: Array2::from_shape_vec(shape, plane).map_err(misunderstanding)? });
    }
    Ok(FieldSet { fields, solid: Array2::from_shape_vec(shape, solid).map_err(misunderstanding)? })
}

/// Replaces `packed`, whose memory is used again.
pub fn receive_state(job: &MpiJob, band: &RowsOfRank, packed: &mut PackedRows) -> Result<()> {
    let checksum = job.receive(band.rank);
    job.receive_into(band.rank, &mut packed.bytes);
    packed.first_row = band.rows.start;
    packed.checksum = decode(&checksum)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics::quantities::{PRESSURE, UY};

    #[test]
    fn the_ranks_take_turns_until_each_has_no_rows_left() {
        let part = |rank: usize, rows: Range<usize>| RowsOfRank { rank, rows };
        let two_rows_a_band = 1 << 19;
        let bands = bands_in_turn(two_rows_a_band, &[part(0, 0..3), part(1, 3..8)]);
        assert_eq!(bands, [part(0, 0..2), part(1, 3..5), part(0, 2..3), part(1, 5..7), part(1, 7..8)]);
    }

    #[test]
    fn fields_arrive_as_they_were_sent_or_are_refused() {
        let planes = || vec![vec![0.0, 0.0, 0.1, 0.0], vec![0.0, -4.0, 0.0, 0.0]];
        let solid = || vec![false, false, false, true];

        let received = fields_of([2, 2], &[UY, PRESSURE], planes(), solid()).unwrap();
        assert_eq!([received[UY][[1, 0]], received[PRESSURE][[0, 1]]], [0.1, -4.0]);
        assert!(received.solid[[1, 1]]);
        assert!(fields_of([2, 3], &[UY, PRESSURE], planes(), solid()).is_err());
    }
}
