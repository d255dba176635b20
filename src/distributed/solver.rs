//! The first rank's solver, which passes each call on to the slabs and joins their answers.

use std::ops::Range;
use std::sync::atomic::Ordering;

use super::job::{FIRST_RANK, MpiJob};
use super::messages::{RankRequest, ReadingAnswer, SlabRequest, decode, decode_fields, decode_numbers, encode};
use super::slab::{RankSlab, rows_of};
use crate::error::Result;
use crate::fields::{BlockSums, FieldSet};
use crate::grid::Grid;
use crate::machine::STOP_SIGNAL;
use crate::physics::Physics;
use crate::physics::quantities::FieldQuantity;
use crate::solver::{Execution, Preview, Reading, Solver, Wait};

pub struct DistributedSolver {
    job: MpiJob,
    own_slab: RankSlab,
    grid: Grid,
    physics: Physics,
    /// Those that have been taken, and not yet asked for.
    readings: Vec<Reading>,
}

/// The part of some rows that one rank owns.
struct RowsOfRank {
    rank: usize,
    rows: Range<usize>,
}

impl DistributedSolver {
    /// Every other rank has built its slab, and is waiting for requests.
    pub fn new(job: &MpiJob, own_slab: RankSlab, grid: Grid, physics: Physics) -> DistributedSolver {
        DistributedSolver { job: job.clone(), own_slab, grid, physics, readings: Vec::new() }
    }

    /// Every rank's answer, in the order of their rows.
    fn ask_all(&mut self, request: SlabRequest) -> Result<Vec<Vec<u8>>> {
        self.job.while_needed(|| {
            self.job.send_to_others(&encode(&RankRequest::Slab(request.clone())));
            let mut answers = vec![self.own_slab.answer(&request, &[])?];
            answers.extend(self.job.receive_from_others());
            Ok(answers)
        })
    }

    fn ask(&mut self, rank: usize, request: SlabRequest) -> Result<Vec<u8>> {
        if rank == FIRST_RANK {
            return self.own_slab.answer(&request, &[]);
        }
        self.job.send(rank, &encode(&RankRequest::Slab(request)));
        Ok(self.job.receive(rank))
    }

    fn write_on(&mut self, rank: usize, first_row: usize, populations: &[f64]) -> Result<()> {
        let request = SlabRequest::WriteRows { first_row };
        let bytes = bytemuck::cast_slice(populations);
        if rank == FIRST_RANK {
            self.own_slab.answer(&request, bytes)?;
        } else {
            self.job.send(rank, &encode(&RankRequest::Slab(request)));
            self.job.send(rank, bytes);
            self.job.receive(rank);
        }
        Ok(())
    }

    /// Leaves out the ranks that own none of `rows`.
    fn split_by_rank(&self, rows: &Range<usize>) -> Vec<RowsOfRank> {
        let mut parts = Vec::new();
        for rank in 0..self.job.size {
            let owned = rows_of(rank, self.job.size, self.grid.ny);
            let shared = owned.start.max(rows.start)..owned.end.min(rows.end);
            if !shared.is_empty() {
                parts.push(RowsOfRank { rank, rows: shared });
            }
        }
        parts
    }
}

impl Solver for DistributedSolver {
    fn execution(&self) -> Execution {
        Execution { ranks: self.job.size, ..self.own_slab.execution() }
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        self.ask_all(SlabRequest::Advance { steps })?;
        Ok(())
    }

    fn request_reading(&mut self) -> Result<()> {
        let mut parts = Vec::new();
        for answer in self.ask_all(SlabRequest::Reading)? {
            let ReadingAnswer { reading, stop_signal } = decode(&answer)?;
            // A signal to any rank stops them all.
            STOP_SIGNAL.fetch_max(stop_signal, Ordering::Relaxed);
            parts.extend(reading);
        }
        let mut parts = parts.into_iter();
        if let Some(mut total) = parts.next() {
            for part in parts {
                total.add(&part);
            }
            self.readings.push(total);
        }
        Ok(())
    }

    fn readings(&mut self, _wait: Wait) -> Result<Vec<Reading>> {
        Ok(std::mem::take(&mut self.readings))
    }

    fn fields(&mut self, rows: Range<usize>) -> Result<FieldSet> {
        let mut fields = FieldSet::zeros(&self.physics.quantities.fields, rows.len(), self.grid.nx);
        for part in self.split_by_rank(&rows) {
            let answer = self.ask(part.rank, SlabRequest::Fields { rows: part.rows.clone() })?;
            let mut band = FieldSet::zeros(&self.physics.quantities.fields, part.rows.len(), self.grid.nx);
            decode_fields(&answer, &mut band)?;
            fields.assign_rows(part.rows.start - rows.start, &band);
        }
        Ok(fields)
    }

    fn preview(&mut self, quantities: &[FieldQuantity], grid: Grid, side: usize) -> Result<Preview> {
        let mut blocks = BlockSums::new(quantities, grid, side);
        let answers = self.ask_all(SlabRequest::Preview { side })?;
        for (rank, answer) in answers.iter().enumerate() {
            // A row of blocks may lie across a cut, and then both ranks add to it.
            let first_block_row = rows_of(rank, self.job.size, grid.ny).start / side;
            let mut sums = blocks.sums.slice_mut(ndarray::s![first_block_row.., .., ..]);
            for (sum, part) in sums.iter_mut().zip(decode_numbers(answer)) {
                *sum += part;
            }
        }
        Ok(Box::new(move || Ok(blocks.means())))
    }

    fn read_rows(&mut self, rows: Range<usize>) -> Result<Vec<f64>> {
        let mut populations = Vec::new();
        for part in self.split_by_rank(&rows) {
            let answer = self.ask(part.rank, SlabRequest::ReadRows { rows: part.rows })?;
            populations.extend(decode_numbers(&answer));
        }
        Ok(populations)
    }

    fn write_rows(&mut self, first_row: usize, populations: &[f64]) -> Result<()> {
        let row_length = self.grid.nx * self.physics.width();
        let rows = first_row..first_row + populations.len() / row_length;
        for part in self.split_by_rank(&rows) {
            let start = (part.rows.start - first_row) * row_length;
            let end = (part.rows.end - first_row) * row_length;
            self.write_on(part.rank, part.rows.start, &populations[start..end])?;
        }
        Ok(())
    }

    fn start_at(&mut self, step: u64) -> Result<()> {
        self.ask_all(SlabRequest::StartAt { step })?;
        Ok(())
    }
}
