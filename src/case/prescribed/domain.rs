//! `[domain]`: the cells and their size.

use crate::case::keys::DomainKeys;
use crate::case::schema::missing_alternative;
use crate::error::{Error, Result};
use crate::grid::Point;
use crate::text::{short, significant};

/// Of a cell: how far the size may be from a whole number of them. It lets a spacing be written with a few digits.
const FIT: f64 = 0.01;
/// How many finer grids are tried for one that fits, to suggest it.
const FINER_GRIDS_TRIED: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitSystem {
    /// The cell and the time step are both 1.
    Lattice,
    /// Any consistent units of the user's.
    Own,
}

impl UnitSystem {
    /// The advice that lowers the Mach number.
    pub fn slower(self) -> &'static str {
        match self {
            UnitSystem::Lattice => "use lower speeds and a lower viscosity, with more steps",
            UnitSystem::Own => "lower solver.lattice_velocity",
        }
    }
}

pub struct Domain {
    pub cells: [usize; 2],
    pub dx: f64,
    pub unit_system: UnitSystem,
}

impl Domain {
    pub fn read(keys: &DomainKeys) -> Result<Domain> {
        match (keys.cells, keys.spacing, keys.size) {
            (Some(cells), _, None) => Ok(Domain { cells, dx: 1.0, unit_system: UnitSystem::Lattice }),
            (Some(cells), _, Some(size)) => {
                Ok(Domain { cells, dx: square_spacing(size, cells)?, unit_system: UnitSystem::Own })
            }
            (None, Some(dx), Some(size)) => {
                Ok(Domain { cells: whole_cells(size, dx)?, dx, unit_system: UnitSystem::Own })
            }
            (None, Some(_), None) => Err(Error::at("domain.spacing", "a spacing needs domain.size")
                .help("add domain.size, or give domain.cells for lattice units")),
            (None, None, _) => Err(missing_alternative("domain", DomainKeys::RESOLUTION)),
        }
    }
}

fn square_spacing([width, height]: Point, cells: [usize; 2]) -> Result<f64> {
    let [across, up] = cells.map(|count| count as f64);
    let dx = width / across;
    if (height / dx - up).abs() > FIT {
        let message = format!("cells must be square, but these are {} by {}", short(dx), short(height / up));
        let help = format!("with {across} cells in x, the height holds {}", significant(height / dx, 7));
        return Err(Error::at("domain.cells", message).help(help));
    }
    Ok(dx)
}

fn whole_cells(size: Point, dx: f64) -> Result<[usize; 2]> {
    let cells = size.map(|length| (length / dx).round());
    if cells.iter().any(|count| *count > DomainKeys::MAX_CELLS as f64) {
        let message = format!("this gives more than {} cells along a side", DomainKeys::MAX_CELLS);
        return Err(Error::at("domain.spacing", message).help("use a larger spacing"));
    }
    if fits(size, dx) {
        return Ok(cells.map(|count| count as usize));
    }
    let [across, up] = size.map(|length| significant(length / dx, 7));
    let message = format!("the domain is {across} by {up} cells of this size, and must be a whole number");
    let help = match finer_spacing_that_fits(size, dx) {
        Some(dx) => format!("use spacing = {}, or change domain.size", significant(dx, 9)),
        None => "make domain.size a multiple of the spacing".to_owned(),
    };
    Err(Error::at("domain.spacing", message).help(help))
}

fn fits(size: Point, dx: f64) -> bool {
    size.iter().map(|length| length / dx).all(|cells| (cells - cells.round().max(1.0)).abs() <= FIT)
}

fn finer_spacing_that_fits(size: Point, dx: f64) -> Option<f64> {
    let shortest = size[0].min(size[1]);
    let fewest_cells = (shortest / dx).ceil();
    (0..FINER_GRIDS_TRIED).map(|more| shortest / (fewest_cells + f64::from(more))).find(|dx| fits(size, *dx))
}
