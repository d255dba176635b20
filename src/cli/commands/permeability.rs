//! `lbm permeability`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::console::Console;
use crate::cli::options::{SolverArgs, choice_of};
use crate::cli::print::{self, ResultFormat};
use crate::cli::table::TextTable;
use crate::error::Result;
use crate::shapes::Tone;
use crate::study::permeability::{Drive, FlowDirection, Permeability, PermeabilityOptions};
use crate::study::{self, Outcome};
use crate::text::{short, significant};
use crate::warning;

#[derive(Args)]
pub struct PermeabilityArgs {
    /// A PNG, TIFF, JPEG or BMP picture
    image: PathBuf,
    /// Which pixels are solid
    #[arg(long, ignore_case = true, default_value = "dark", value_parser = choice_of::<Tone>())]
    solid: Tone,
    /// The direction of the flow
    #[arg(long, ignore_case = true, default_value = "x", value_parser = choice_of::<FlowDirection>())]
    direction: FlowDirection,
    /// The side of a pixel, in the unit whose square the permeability is to have
    #[arg(long, value_name = "L", default_value_t = 1.0, allow_hyphen_values = true)]
    pixel_size: f64,
    /// Treat the picture as a unit cell, driven by a body force
    #[arg(long)]
    periodic: bool,
    /// The relaxation time [default: chosen for the fewest steps]
    #[arg(long, allow_hyphen_values = true)]
    tau: Option<f64>,
    #[command(flatten)]
    solver: SolverArgs,
}

pub fn permeability(args: &PermeabilityArgs, format: ResultFormat) -> Result<Outcome> {
    let console = Console::for_study();
    let options = PermeabilityOptions {
        solid: args.solid,
        direction: args.direction,
        pixel_size: args.pixel_size,
        drive: if args.periodic { Drive::PeriodicForce } else { Drive::PressureDifference },
        tau: args.tau,
    };
    let found = study::permeability::permeability(&args.image, &options, &args.solver.overrides(), &console)?;
    console.warn_once(&warning::texts(&found.warnings));
    print::result(format, &found, &|| describe(&found, args.pixel_size));
    Ok(found.outcome)
}

fn describe(found: &Permeability, pixel_size: f64) -> String {
    let connected = if found.connected {
        format!("yes, with a porosity of {}", short(found.connected_porosity))
    } else {
        "no".to_owned()
    };
    let unit = if pixel_size == 1.0 { "pixels²" } else { "in the square of the pixel size's unit" };
    let permeability = found.permeability.map(|value| format!("{} {unit}", significant(value, 5)));
    let tortuosity = found.tortuosity.map(short);

    let mut table = TextTable::default();
    table.row(&["porosity", &short(found.porosity)]);
    table.row(&["connected", &connected]);
    table.row(&["permeability", permeability.as_deref().unwrap_or("none")]);
    table.row(&["tortuosity", tortuosity.as_deref().unwrap_or("none")]);
    table.to_string()
}
