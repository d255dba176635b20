//! Writes each band of a checkpoint while the next is being fetched.

use std::sync::mpsc::{channel, sync_channel};

use crate::error::{Error, Result};
use crate::output::worker::thread_failure;
use crate::solver::PackedRows;

/// Calls `write`, on a thread of its own, with each band that `produce` hands over.
///
/// A band that is handed over is swapped for one that has been written, since fresh memory costs more than a copy.
pub fn write_behind(
    mut write: impl FnMut(&PackedRows) -> Result<()> + Send,
    produce: impl FnOnce(&mut dyn FnMut(&mut PackedRows) -> Result<()>) -> Result<()>,
) -> Result<()> {
    let (to_write, unwritten) = sync_channel::<PackedRows>(0);
    let (to_reuse, written) = channel();
    let write_all = move || {
        for rows in unwritten {
            write(&rows)?;
            _ = to_reuse.send(rows);
        }
        Ok(())
    };
    std::thread::scope(|threads| {
        let writer = std::thread::Builder::new().spawn_scoped(threads, write_all).map_err(thread_failure)?;
        let produced = produce(&mut |rows| {
            to_write.send(std::mem::take(rows)).map_err(|_| Error::machine("the checkpoint could not be written"))?;
            *rows = written.try_recv().unwrap_or_default();
            Ok(())
        });
        drop(to_write);
        // The writer's failure comes first, as it is then the cause of the other.
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(produced)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ten_bands(hand_over: &mut dyn FnMut(&mut PackedRows) -> Result<()>) -> Result<()> {
        (0..10).try_for_each(|first_row| hand_over(&mut PackedRows { first_row, ..PackedRows::default() }))
    }

    #[test]
    fn every_band_is_written_until_one_fails_and_that_is_the_error() {
        for failing_row in [0, 4, 9, 10] {
            let mut seen = Vec::new();
            let write = |rows: &PackedRows| {
                if rows.first_row == failing_row {
                    return Err(Error::machine("the disk is full"));
                }
                seen.push(rows.first_row);
                Ok(())
            };
            let outcome = write_behind(write, ten_bands);
            assert_eq!(seen, Vec::from_iter(0..failing_row));
            assert_eq!(outcome.is_err_and(|error| error.to_string().contains("disk is full")), failing_row < 10);
        }
    }
}
