//! `lbm permeability`.

use super::args::PermeabilityArgs;
use super::console::Console;
use super::{exit_status, print};
use crate::error::Result;
use crate::study::{self, permeability::Options};
use crate::text::{short, significant};
use crate::warning;

pub fn permeability(args: &PermeabilityArgs, json: bool) -> Result<u8> {
    let (console, axis) =
        (Console::new(false).catching_signals(), usize::from(args.direction.eq_ignore_ascii_case("y")));
    let options =
        Options { solid: args.solid, axis, pixel_size: args.pixel_size, periodic: args.periodic, tau: args.tau };
    let found = study::permeability::permeability(&args.image, &options, &args.solver.overrides(), &console)?;
    console.warn_once(&warning::texts(&found.warnings));
    let unit = if args.pixel_size == 1.0 { "pixels²" } else { "in the square of the pixel size's unit" };
    let rows = [
        ("porosity", short(found.porosity)),
        (
            "connected",
            if found.connected {
                format!("yes, with a porosity of {}", short(found.connected_porosity))
            } else {
                "no".to_owned()
            },
        ),
        (
            "permeability",
            found.permeability.map_or("none".to_owned(), |value| format!("{} {unit}", significant(value, 5))),
        ),
        ("tortuosity", found.tortuosity.map_or("none".to_owned(), short)),
    ];
    print::result(json, &found, || print::table(rows.map(|(name, text)| [name.to_owned(), text])));
    Ok(exit_status(found.outcome, &console))
}
