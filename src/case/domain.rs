//! `[domain]`: the cells and their size.

use super::node::Node;
use crate::error::Result;
use crate::grid::Point;
use crate::text::{short, significant};

/// Each is far more than memory holds, so that it is memory that refuses a large grid, with its figures.
const MAX_CELLS: u64 = 1 << 31;
/// Of a cell: how far the size may be from a whole number of them.
const FIT: f64 = 0.01;

pub struct Domain {
    pub cells: [usize; 2],
    pub dx: f64,
    pub origin: Point,
    pub lattice_units: bool,
}

impl Domain {
    pub fn read(node: &Node) -> Result<Domain> {
        let size = node.get("size").optional(|size| size.pair("two lengths, like [2.0, 1.0]", Node::positive))?;
        let origin = node.get("origin").optional(Node::point)?.unwrap_or([0.0; 2]);
        let (name, given) = node.one_of(&["cells", "spacing"])?;
        let counted =
            || Ok(given.pair("two whole numbers, like [256, 128]", |count| count.count(MAX_CELLS))?.map(|n| n as f64));
        let (cells, dx) = match (name, size) {
            ("cells", None) => (counted()?, 1.0),
            (_, None) => {
                return Err(given
                    .error("a spacing needs domain.size")
                    .help("add domain.size, or give domain.cells for lattice units"));
            }
            ("cells", Some(size)) => {
                let cells = counted()?;
                let dx = size[0] / cells[0];
                if (size[1] / dx - cells[1]).abs() > FIT {
                    return Err(given
                        .error(format!(
                            "cells must be square, but these are {} by {}",
                            short(dx),
                            short(size[1] / cells[1])
                        ))
                        .help(format!(
                            "with {} cells in x, the height holds {}",
                            cells[0],
                            significant(size[1] / dx, 7)
                        )));
                }
                (cells, dx)
            }
            (_, Some(size)) => {
                let dx = given.positive()?;
                (whole_cells(&given, size, dx)?, dx)
            }
        };
        Ok(Domain { cells: cells.map(|count| count as usize), dx, origin, lattice_units: size.is_none() })
    }
}

fn whole_cells(spacing: &Node, size: Point, dx: f64) -> Result<[f64; 2]> {
    let fits = |dx: f64| size.iter().all(|length| (length / dx - (length / dx).round().max(1.0)).abs() <= FIT);
    let cells = size.map(|length| (length / dx).round());
    if cells.iter().any(|count| *count > MAX_CELLS as f64) {
        return Err(spacing
            .error(format!("this gives more than {MAX_CELLS} cells along a side"))
            .help("use a larger spacing"));
    }
    if fits(dx) {
        return Ok(cells);
    }
    let shortest = size[0].min(size[1]);
    let finer = (0..1000).map(|more| shortest / ((shortest / dx).ceil() + f64::from(more))).find(|dx| fits(*dx));
    let [across, up] = size.map(|length| significant(length / dx, 7));
    Err(spacing.error(format!("the domain is {across} by {up} cells of this size, and must be a whole number")).help(
        match finer {
            Some(dx) => format!("use spacing = {}, or change domain.size", significant(dx, 9)),
            None => "make domain.size a multiple of the spacing".to_owned(),
        },
    ))
}
