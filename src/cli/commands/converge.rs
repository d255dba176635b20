//! `lbm converge`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::console::Console;
use crate::cli::options::{CaseArgs, output_folder};
use crate::cli::print::{self, ResultFormat};
use crate::cli::study_files;
use crate::cli::table::TextTable;
use crate::error::Result;
use crate::study::converge::Convergence;
use crate::study::{self, Outcome};
use crate::text::significant;
use crate::warning;

#[derive(Args)]
pub struct ConvergeArgs {
    /// Cells along a side, relative to the case's own [default: 1,1.5,2, or else 1,2,3]
    #[arg(long, value_delimiter = ',', value_name = "FACTORS")]
    refine: Option<Vec<f64>>,
    /// The folder for the plots and convergence.json [default: out/<case name>-converge]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    case: CaseArgs,
}

pub fn converge(args: &ConvergeArgs, format: ResultFormat) -> Result<Outcome> {
    let console = Console::for_study();
    let case = args.case.load()?;
    let convergence = study::converge::converge(&case, args.refine.clone(), &console)?;
    console.warn_once(&warning::texts(&convergence.warnings));
    print::result(format, &convergence, &|| describe(&convergence));
    let folder = output_folder(args.output.as_deref(), &format!("{}-converge", case.name()));
    let charts = convergence.charts();
    study_files::save(&folder, "convergence.json", &convergence, &charts, convergence.outcome)?;
    Ok(convergence.outcome)
}

fn describe(convergence: &Convergence) -> String {
    let mut table = TextTable::with_header(&["quantity", "extrapolated", "uncertainty", "order", "on each grid"]);
    for (name, estimate) in &convergence.quantities {
        let order = estimate.order.map(|order| significant(order, 3));
        let values: Vec<String> = estimate.values.iter().map(|value| significant(*value, 6)).collect();
        table.row(&[
            name,
            &significant(estimate.extrapolated, 6),
            &format!("± {}", significant(estimate.uncertainty, 2)),
            order.as_deref().unwrap_or("none"),
            &values.join(", "),
        ]);
    }
    table.to_string()
}
