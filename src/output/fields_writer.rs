//! Adds snapshots to `fields.h5`, which is whole at every moment.
//!
//! On Windows, a program that reads the file keeps all others from writing or replacing it. The
//! snapshots then go on in a copy *aside*, which takes the file's name as soon as that is free.

use std::io;
use std::path::{Path, PathBuf};

use super::files::{Draft, sync_folder_of};
use super::room::Room;
use super::system::is_held;
use super::xdmf::Xdmf;
use crate::error::{Error, Result};
use crate::fields::FieldSet;
use crate::grid::Grid;
use crate::physics::quantities::FieldQuantity;
use crate::solver::transfer_bands;
use crate::stored_fields::{StoredFields, aside};
use crate::units::Units;
use crate::warning::{Code, Warning};

/// Room that is left over is given back, unless that means copying more than this.
const MAX_COMPACTED_BYTES: u64 = 1 << 30;

#[derive(Clone)]
pub struct Description {
    pub grid: Grid,
    pub units: Units,
    pub quantities: Vec<FieldQuantity>,
    pub double: bool,
    /// Resolved, as TOML.
    pub case: String,
}

pub struct FieldsWriter {
    path: PathBuf,
    description: Description,
    /// How many snapshots are expected in all.
    planned: u64,
    /// Of the snapshots so far.
    times: Vec<f64>,
    /// `None` until there is something to write.
    room: Option<Room>,
    /// The room's file, until it has a snapshot to show.
    draft: Option<Draft>,
    is_aside: bool,
    xdmf: Xdmf,
}

impl FieldsWriter {
    /// Keeps the first `keep` snapshots of the file that is there.
    pub fn open(path: &Path, mut description: Description, planned: u64, keep: u64) -> Result<FieldsWriter> {
        let mut times = Vec::new();
        let mut can_stay = false;
        if keep > 0 {
            let stored = StoredFields::open(path)?;
            description.double = stored.double;
            times.extend(stored.times.iter().take(keep as usize));
            can_stay = stored.case == description.case && !stored.is_spoilt;
        }
        let mut writer = FieldsWriter {
            path: path.to_owned(),
            xdmf: Xdmf::new(path, &description),
            description,
            planned,
            times,
            room: None,
            draft: None,
            is_aside: aside(path).exists(),
        };
        if keep > 0 {
            writer.take_up(can_stay)?;
        }
        Ok(writer)
    }

    /// Writes a file again if other programs cannot open it as it is, or it was left aside.
    pub fn mend(path: &Path, description: Description) -> Result<()> {
        // A file that cannot be read at all is for those who need it to complain about.
        let Ok(stored) = StoredFields::open(path) else { return Ok(()) };
        let needs_mending = stored.is_spoilt || aside(path).exists();
        if !needs_mending || stored.grid.cells() != description.grid.cells() {
            return Ok(());
        }
        let count = stored.steps.len() as u64;
        let description = Description { case: stored.case.clone(), ..description };
        drop(stored);
        FieldsWriter::open(path, description, count, count).map(drop)
    }

    fn count(&self) -> u64 {
        self.times.len() as u64
    }

    fn failure(&self, cause: io::Error) -> Error {
        Error::writing(&self.path, cause)
    }

    /// Goes on in the stored file if it `can_stay` and has the room, or else in a copy.
    fn take_up(&mut self, can_stay: bool) -> Result<()> {
        let count = self.count();
        // First, so that it never names a snapshot that the file does not show.
        self.update_xdmf()?;
        let place = if self.is_aside { aside(&self.path) } else { self.path.clone() };
        let room = Room::open(&place, &self.description).ok().flatten();
        self.room = room.filter(|room| can_stay && room.capacity >= self.planned.min(count + 1));
        if self.room.is_some() {
            self.in_room(|room| room.show(count))?;
        } else {
            self.move_to(self.planned.max(count))?;
        }
        self.come_back()?;
        self.update_xdmf()
    }

    fn update_xdmf(&mut self) -> Result<()> {
        if self.is_aside { Ok(()) } else { self.xdmf.update(&self.times) }
    }

    /// Does `work` in the room, or in a new one if another program holds this one.
    fn in_room(&mut self, work: impl Fn(&mut Room) -> io::Result<()>) -> Result<()> {
        let Some(room) = &mut self.room else { return Ok(()) };
        match work(room) {
            Err(cause) if is_held(&cause) && self.draft.is_none() => {
                let capacity = room.capacity;
                self.move_to(capacity)?;
                self.room.as_mut().map_or(Ok(()), work).map_err(|cause| self.failure(cause))
            }
            outcome => outcome.map_err(|cause| self.failure(cause)),
        }
    }

    /// Copies the snapshots so far into a new file, which then takes the old one's name.
    fn move_to(&mut self, capacity: u64) -> Result<()> {
        let count = self.count();
        let draft = Draft::of(&self.path);
        let mut room = Room::create(&draft, &self.description, capacity)?;
        if count == 0 {
            self.draft = Some(draft);
            self.room = Some(room);
            return Ok(());
        }
        self.copy_into(&mut room)?;
        if let Some(old) = self.room.as_mut().filter(|old| old.capacity.min(capacity) > count) {
            // The next snapshot may be half written.
            room.copy_hidden(old, count).map_err(|cause| draft.failure(cause))?;
        }
        room.show(count).map_err(|cause| draft.failure(cause))?;
        room.sync().map_err(|cause| draft.failure(cause))?;
        self.publish(draft)?;
        sync_folder_of(&self.path);
        self.room = Some(room);
        Ok(())
    }

    fn copy_into(&self, room: &mut Room) -> Result<()> {
        let stored = StoredFields::open(&self.path)?;
        if stored.steps.len() < self.times.len() {
            return Err(Error::writing(&self.path, "another program has replaced it"));
        }
        let grid = self.description.grid;
        for (index, time) in self.times.iter().enumerate() {
            for rows in transfer_bands(grid.nx, 0..grid.ny) {
                let band = stored.band(index, rows.clone())?;
                room.write_band(index as u64, rows.start, &band).map_err(|cause| self.failure(cause))?;
            }
            room.write_stamp(index as u64, stored.steps[index], *time).map_err(|cause| self.failure(cause))?;
        }
        Ok(())
    }

    fn publish(&mut self, draft: Draft) -> Result<()> {
        if !self.is_aside {
            match std::fs::rename(&draft.path, &self.path) {
                Err(cause) if is_held(&cause) => {}
                outcome => return outcome.map_err(|cause| self.failure(cause)),
            }
        }
        let aside = aside(&self.path);
        std::fs::rename(&draft.path, &aside).map_err(|cause| Error::writing(&aside, cause))?;
        self.is_aside = true;
        Ok(())
    }

    /// Gives a file that is aside its name, if that is free again.
    fn come_back(&mut self) -> Result<()> {
        if !self.is_aside {
            return Ok(());
        }
        match std::fs::rename(aside(&self.path), &self.path) {
            Ok(()) => self.is_aside = false,
            Err(cause) if is_held(&cause) => {}
            Err(cause) => return Err(self.failure(cause)),
        }
        Ok(())
    }

    /// Writes some rows of the next snapshot.
    pub fn write_band(&mut self, first_row: usize, band: &FieldSet) -> Result<()> {
        let count = self.count();
        if self.room.as_ref().is_none_or(|room| room.capacity <= count) {
            self.move_to(if self.planned > count { self.planned } else { (2 * count).max(1) })?;
        }
        self.in_room(|room| room.write_band(count, first_row, band))
    }

    /// Makes the snapshot whose bands have been written visible.
    pub fn commit(&mut self, step: u64) -> Result<()> {
        let index = self.count();
        let time = self.description.units.time(step);
        self.in_room(|room| {
            room.write_stamp(index, step, time)?;
            room.show(index + 1)
        })?;
        if let Some(draft) = self.draft.take() {
            self.publish(draft)?;
        }
        self.times.push(time);
        self.come_back()?;
        self.update_xdmf()
    }

    pub fn sync(&mut self) -> Result<()> {
        self.room.as_ref().map_or(Ok(()), Room::sync).map_err(|cause| self.failure(cause))
    }

    /// Gives back the room that a run which ended early did not use, and warns if the file must stay aside.
    pub fn finish(&mut self) -> Result<Option<Warning>> {
        let count = self.count();
        let Some(room) = self.room.as_ref().filter(|_| count > 0) else { return Ok(None) };
        if room.capacity > count && count * room.snapshot_bytes() < MAX_COMPACTED_BYTES {
            // Where there is no space for the copy, the file is good as it is.
            let _ = self.move_to(count);
        }
        self.room.take().map_or(Ok(()), Room::close).map_err(|cause| self.failure(cause))?;
        self.come_back()?;
        self.update_xdmf()?;
        Ok(self.is_aside.then(|| {
            let finding = format!(
                "another program has {} open, so the full set of snapshots is in {}",
                self.path.display(),
                aside(&self.path).display()
            );
            Warning::new(Code::Output, finding, "close it there, and run lbm render on the folder to put them in place")
        }))
    }
}
