//! `lbm run`.

use std::path::Path;

use clap::Args;

use crate::cli::console::Console;
use crate::cli::exit_status::require_films_and_report;
use crate::cli::options::{CaseArgs, FolderArgs, output_folder};
use crate::cli::print::{self, ResultFormat};
use crate::cli::table::TextTable;
use crate::error::Result;
use crate::output::Folder;
use crate::physics::quantities::Quantities;
use crate::results::{BodySummary, Number, Place, Status, Summary};
use crate::run::Builder;
use crate::study::Outcome;
use crate::text::{self, significant};

/// Of bodies, of probes, of sides and of lines: what a screen holds. `summary.json` has them all.
const MAX_SHOWN: usize = 12;

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    folder: FolderArgs,
    #[command(flatten)]
    pub case: CaseArgs,
}

pub fn run(args: &RunArgs, format: ResultFormat, build: Builder) -> Result<Outcome> {
    let console = Console::for_run();
    let case = args.case.load()?;
    let folder = output_folder(args.folder.output.as_deref(), case.name());
    let existing = args.folder.existing();
    let plan = existing.plan(&case, &Folder::at(&folder))?;
    let can_resume = plan.outputs.checkpoint;
    let quantities = plan.physics.quantities.clone();

    let summary = crate::run::run(plan, &folder, existing, build, &console)?;

    console.warn_once(&summary.warnings);
    if let Some(divergence) = &summary.divergence {
        print::message(&format!("error: {}", divergence.message));
    } else if summary.status == Status::Interrupted && can_resume {
        print::message("stopped, with a checkpoint: continue with --resume");
    }
    print::result(format, &summary.document(), &|| describe(&summary, &quantities, &folder));
    let outcome = Outcome::of(&summary);
    require_films_and_report(outcome, &summary.warning_details)?;
    Ok(outcome)
}

fn describe(summary: &Summary, quantities: &Quantities, folder: &Path) -> String {
    let status = summary.status.to_string().replace('_', " ");
    let time = significant(summary.time, 6);
    let mut table = TextTable::default();
    table.row(&[&status, &format!("at t = {time} after {} steps, at {:.0} MLUPS", summary.steps, summary.mlups)]);
    if summary.status != Status::Diverged {
        add_results(&mut table, summary, quantities);
    }
    table.row(&["results", &folder.display().to_string()]);
    table.to_string()
}

fn add_results(table: &mut TextTable, summary: &Summary, quantities: &Quantities) {
    for (name, body) in summary.bodies.iter().take(MAX_SHOWN) {
        add_body(table, name, body, summary.numbers(&Place::Body(name.clone())), quantities);
    }
    let mut add_place = |label: &str, place: Place| {
        let numbers = summary.numbers(&place);
        if !numbers.is_empty() {
            table.row(&[label, &listed(numbers)]);
        }
    };
    for name in summary.probes.keys().take(MAX_SHOWN) {
        add_place(name, Place::Probe(name.clone()));
    }
    for name in summary.sides.keys().take(MAX_SHOWN) {
        add_place(&format!("side {name}"), Place::Side(name.clone()));
    }
    for name in summary.lines.keys().take(MAX_SHOWN) {
        add_place(&format!("line {name}"), Place::Line(name.clone()));
    }
    add_place("domain", Place::Domain);
}

/// One row of final values, and one of statistics if the body has them.
fn add_body(table: &mut TextTable, name: &str, body: &BodySummary, numbers: &[Number], quantities: &Quantities) {
    let is_final_value = |number: &Number| quantities.bodies.iter().any(|quantity| quantity.name == number.name);
    let (final_values, statistics): (Vec<Number>, Vec<Number>) = numbers.iter().cloned().partition(is_final_value);
    table.row(&[name, &listed(&final_values)]);
    if let Some([from, to]) = body.window {
        let window = format!("from t = {} to {}", significant(from, 4), significant(to, 4));
        table.row(&["", &format!("{} {window}: {}", body.signal, listed(&statistics))]);
    }
}

/// Such as `cd = 5.58, cl = 0.0106`.
fn listed(numbers: &[Number]) -> String {
    let mut entries = Vec::new();
    for Number { name, value, .. } in numbers {
        entries.push(format!("{name} = {}", text::result(*value, 5)));
    }
    entries.join(", ")
}
