//! The first rank's solver, which passes each call on to the slabs and joins their answers.

use std::ops::Range;
use std::sync::atomic::Ordering;

use super::bands::{RowsOfRank, bands_in_turn, receive_fields, receive_state};
use super::job::{FIRST_RANK, MpiJob};
use super::messages::{
    BandContent, BandRequest, RankRequest, ReadingAnswer, SlabRequest, SlabWork, decode, decode_numbers, encode,
};
use super::slab::{RankSlab, rows_of};
use crate::error::Result;
use crate::fields::{BlockSums, FieldSet};
use crate::grid::Grid;
use crate::machine::STOP_SIGNAL;
use crate::motion::BodyRecord;
use crate::physics::Physics;
use crate::physics::quantities::FieldQuantity;
use crate::solver::{Execution, PackedRows, Precision, Preview, Reading, Solver, Wait};

pub struct DistributedSolver {
    job: MpiJob,
    own_slab: RankSlab,
    grid: Grid,
    physics: Physics,
    /// Those that have been taken, and not yet asked for.
    readings: Vec<Reading>,
}

impl DistributedSolver {
    /// Every other rank has built its slab, and is waiting for requests.
    pub fn new(job: &MpiJob, own_slab: RankSlab, grid: Grid, physics: Physics) -> DistributedSolver {
        DistributedSolver { job: job.clone(), own_slab, grid, physics, readings: Vec::new() }
    }

    /// Every rank's answer, in the order of their rows.
    fn ask_all(&mut self, request: SlabRequest) -> Result<Vec<Vec<u8>>> {
        self.job.while_needed(|| {
            self.job.send_to_others(&encode(&RankRequest::Work(SlabWork::Answer(request.clone()))));
            let mut answers = vec![self.own_slab.answer(&request)?];
            answers.extend(self.job.receive_from_others());
            Ok(answers)
        })
    }

    fn tell(&self, rank: usize, work: SlabWork) {
        self.job.send(rank, &encode(&RankRequest::Work(work)));
    }

    /// Has the other ranks make their bands of `rows`, each one ahead of its turn, and calls `fetch` for every band.
    /// That must receive another rank's band, and make the first rank's itself.
    fn stream(
        &mut self,
        rows: Range<usize>,
        content: BandContent,
        mut fetch: impl FnMut(&mut Self, &RowsOfRank) -> Result<()>,
    ) -> Result<()> {
        let bands = bands_in_turn(self.grid.nx, &self.split_by_rank(&rows));
        let mut unprepared = bands.iter().peekable();
        let mut is_busy = vec![false; self.job.size];
        for band in &bands {
            while let Some(next) = unprepared.next_if(|next| !is_busy[next.rank]) {
                is_busy[next.rank] = true;
                if next.rank != FIRST_RANK {
                    self.tell(next.rank, SlabWork::Prepare(BandRequest { rows: next.rows.clone(), content }));
                }
            }
            if band.rank != FIRST_RANK {
                self.tell(band.rank, SlabWork::Collect);
            }
            fetch(self, band)?;
            is_busy[band.rank] = false;
        }
        Ok(())
    }

    fn stream_fields_of(
        &mut self,
        rows: Range<usize>,
        take: &mut dyn FnMut(usize, FieldSet) -> Result<()>,
    ) -> Result<()> {
        self.stream(rows, BandContent::Fields, |solver, band| {
            let fields = match band.rank {
                FIRST_RANK => solver.own_slab.fields(&band.rows)?,
                _ => receive_fields(&solver.job, band, solver.grid.nx, &solver.physics.quantities.fields)?,
            };
            take(band.rows.start, fields)
        })
    }

    fn stream_state_of(
        &mut self,
        rows: Range<usize>,
        precision: Precision,
        take: &mut dyn FnMut(&mut PackedRows) -> Result<()>,
    ) -> Result<()> {
        let mut packed = PackedRows::default();
        self.stream(rows, BandContent::State(precision), |solver, band| {
            match band.rank {
                FIRST_RANK => packed = solver.own_slab.packed_state(&band.rows, precision)?,
                _ => receive_state(&solver.job, band, &mut packed)?,
            }
            take(&mut packed)
        })
    }

    fn write_on(&mut self, rank: usize, first_row: usize, populations: &[f64]) -> Result<()> {
        if rank == FIRST_RANK {
            return self.own_slab.write_rows(first_row, populations);
        }
        self.tell(rank, SlabWork::WriteRows { first_row });
        self.job.send(rank, bytemuck::cast_slice(populations));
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
        self.stream_fields_of(rows.clone(), &mut |first_row, band| {
            fields.assign_rows(first_row - rows.start, &band);
            Ok(())
        })?;
        Ok(fields)
    }

    fn stream_fields(&mut self, grid: Grid, take: &mut dyn FnMut(usize, FieldSet) -> Result<()>) -> Result<()> {
        self.stream_fields_of(0..grid.ny, take)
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
        let row_length = self.grid.nx * self.physics.width();
        let mut populations = vec![0.0; rows.len() * row_length];
        self.stream_state_of(rows.clone(), Precision::F64, &mut |band| {
            let from_band = &mut populations[(band.first_row - rows.start) * row_length..];
            bytemuck::cast_slice_mut(from_band)[..band.bytes.len()].copy_from_slice(&band.bytes);
            Ok(())
        })?;
        Ok(populations)
    }

    fn stream_state(&mut self, grid: Grid, take: &mut dyn FnMut(&mut PackedRows) -> Result<()>) -> Result<()> {
        self.stream_state_of(0..grid.ny, self.execution().precision, take)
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

    fn body_records(&mut self) -> Result<Vec<BodyRecord>> {
        decode(&self.ask_all(SlabRequest::BodyRecords)?[FIRST_RANK])
    }

    fn set_body_records(&mut self, records: &[BodyRecord]) -> Result<()> {
        self.ask_all(SlabRequest::SetBodyRecords { records: records.to_vec() })?;
        Ok(())
    }

    fn start_at(&mut self, step: u64) -> Result<()> {
        self.ask_all(SlabRequest::StartAt { step })?;
        Ok(())
    }
}
