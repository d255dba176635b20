//! `lbm permeability`.

use std::path::PathBuf;

use clap::Args;
use strum::{IntoStaticStr, VariantArray};

use crate::cli::console::Console;
use crate::cli::options::{SolverArgs, choice_of};
use crate::cli::print::{self, ResultFormat};
use crate::cli::table::TextTable;
use crate::error::Result;
use crate::shapes::Tone;
use crate::study::Outcome;
use crate::study::permeability::{
    BatchRow, Crop, Drive, FlowDirection, Permeability, PermeabilityOptions, PictureBatch, PixelSize, Preparation,
    SolidPixels,
};
use crate::text::{short, significant};
use crate::warning;

/// Far more than any pore needs.
const MAX_REFINEMENT: i64 = 64;

#[derive(Clone, Copy, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
enum Directions {
    X,
    Y,
    Both,
}

#[derive(Args)]
pub struct PermeabilityArgs {
    /// PNG, TIFF, JPEG or BMP pictures
    #[arg(required = true, value_name = "IMAGE")]
    images: Vec<PathBuf>,
    /// Which pixels are solid
    #[arg(long, ignore_case = true, default_value = "dark", value_parser = choice_of::<Tone>())]
    solid: Tone,
    /// The labels of a segmented picture that are solid
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with = "solid", allow_hyphen_values = true)]
    solid_labels: Vec<i64>,
    /// The part to keep, in pixels from the top left
    #[arg(long, value_name = "X0,Y0,X1,Y1")]
    crop: Option<Crop>,
    /// Cells along the side of a pixel
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=MAX_REFINEMENT))]
    refine: u8,
    /// The direction of the flow
    #[arg(long, ignore_case = true, default_value = "x", value_parser = choice_of::<Directions>())]
    direction: Directions,
    /// The side of a pixel. With a unit, as in 2.5um, the permeability is in m² and in darcies
    #[arg(long, value_name = "L", default_value = "1", allow_hyphen_values = true)]
    pixel_size: PixelSize,
    /// Treat the picture as a unit cell, driven by a body force
    #[arg(long)]
    periodic: bool,
    /// The relaxation time [default: chosen for the fewest steps]
    #[arg(long, allow_hyphen_values = true)]
    tau: Option<f64>,
    /// A folder for results.csv, and for each flow and its picture
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    solver: SolverArgs,
}

impl PermeabilityArgs {
    fn batch(&self) -> PictureBatch<'_> {
        let directions = match self.direction {
            Directions::X => &[FlowDirection::X][..],
            Directions::Y => &[FlowDirection::Y],
            Directions::Both => FlowDirection::VARIANTS,
        };
        let solid = match &self.solid_labels[..] {
            [] => SolidPixels::OfTone(self.solid),
            labels => SolidPixels::Labelled(labels.to_vec()),
        };
        PictureBatch {
            pictures: &self.images,
            preparation: Preparation { solid, crop: self.crop, refinement: self.refine.into() },
            directions,
            options: PermeabilityOptions {
                direction: directions[0],
                pixel_size: self.pixel_size,
                drive: if self.periodic { Drive::PeriodicForce } else { Drive::PressureDifference },
                tau: self.tau,
            },
            overrides: self.solver.overrides(),
            output: self.output.as_deref(),
        }
    }
}

pub fn permeability(args: &PermeabilityArgs, format: ResultFormat) -> Result<Outcome> {
    let console = Console::for_study();
    let batch = args.batch();
    let mut rows = Vec::new();
    let ending = batch.measure(&mut rows, &console);
    match &rows[..] {
        [] => {}
        [only] if batch.pictures.len() * batch.directions.len() == 1 => {
            console.warn_once(&warning::texts(&only.found.warnings));
            print::result(format, &only.found, &|| describe(&only.found, args.pixel_size));
        }
        _ => {
            for row in &rows {
                // Some name their file already.
                let findings = warning::texts(&row.found.warnings).into_iter();
                let named = |text: String| {
                    if text.starts_with(&row.file) {
                        text
                    } else {
                        format!("{}, along {}: {text}", row.file, row.direction)
                    }
                };
                console.warn_once(&Vec::from_iter(findings.map(named)));
            }
            print::result(format, &rows, &|| describe_all(&rows, args.pixel_size));
        }
    }
    ending?;
    if let Some(folder) = &args.output {
        print::message(&format!("results.csv and the flows are in {}", folder.display()));
    }
    Ok(batch.outcome(&rows))
}

/// That of the permeability.
fn area_unit(pixel_size: PixelSize) -> &'static str {
    match pixel_size {
        PixelSize { unit: Some(_), .. } => "m²",
        PixelSize { value: 1.0, .. } => "pixels²",
        PixelSize { .. } => "in the square of the pixel size's unit",
    }
}

fn or_none(text: Option<String>) -> String {
    text.unwrap_or("none".to_owned())
}

fn describe(found: &Permeability, pixel_size: PixelSize) -> String {
    let connected = if found.connected {
        format!("yes, with a porosity of {}", short(found.connected_porosity))
    } else {
        "no".to_owned()
    };
    let permeability = found.permeability.map(|value| format!("{} {}", significant(value, 5), area_unit(pixel_size)));

    let mut table = TextTable::default();
    table.row(&["porosity", &short(found.porosity)]);
    table.row(&["connected", &connected]);
    table.row(&["permeability", &or_none(permeability)]);
    if let Some(darcies) = found.darcies {
        table.row(&["darcies", &significant(darcies, 5)]);
    }
    table.row(&["tortuosity", &or_none(found.tortuosity.map(short))]);
    table.to_string()
}

fn describe_all(rows: &[BatchRow], pixel_size: PixelSize) -> String {
    let permeability = format!("permeability, {}", area_unit(pixel_size));
    let darcies = if pixel_size.unit.is_some() { "darcies" } else { "" };
    let mut table =
        TextTable::with_header(&["file", "along", "porosity", "connected", "tortuosity", &permeability, darcies]);
    for BatchRow { file, direction, found, .. } in rows {
        table.row(&[
            file,
            &direction.to_string(),
            &short(found.porosity),
            if found.connected { "yes" } else { "no" },
            &or_none(found.tortuosity.map(short)),
            &or_none(found.permeability.map(|value| significant(value, 5))),
            &found.darcies.map(|value| significant(value, 5)).unwrap_or_default(),
        ]);
    }
    table.to_string()
}
