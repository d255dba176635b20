//! `lbm run` and `lbm render`.

use std::path::{Path, PathBuf};

use super::args::{FolderArgs, RenderArgs, RunArgs};
use super::console::Console;
use super::{exit_status, print};
use crate::error::{Error, Result};
use crate::output::file_stem;
use crate::results::{Status, Summary};
use crate::run::{self, Builder, Existing};
use crate::study::Outcome;
use crate::text::significant;
use crate::warning::Warning;

const MAX_SHOWN: usize = 12;

pub fn usual_folder(name: &str) -> PathBuf {
    Path::new("out").join(file_stem(name))
}

impl FolderArgs {
    pub fn existing(&self) -> Existing {
        match (self.force, self.resume) {
            (true, _) => Existing::Replace,
            (_, true) => Existing::Resume,
            _ => Existing::Refuse,
        }
    }
}

fn account(summary: &Summary, folder: &Path) -> String {
    let list = |numbers: &[(&str, f64)]| {
        numbers
            .iter()
            .map(|(name, value)| format!("{name} = {}", crate::text::result(*value, 5)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let ending =
        format!("at t = {} after {} steps, at {:.0} MLUPS", significant(summary.time, 6), summary.steps, summary.mlups);
    let mut rows = vec![[summary.status.to_string().replace('_', " "), ending]];
    if summary.status != Status::Diverged {
        for (name, body) in summary.bodies.iter().take(MAX_SHOWN) {
            let numbers = body.numbers();
            let (last, statistics) = numbers.split_at(5);
            rows.push([name.clone(), list(last)]);
            rows.extend(body.window.map(|[from, to]| {
                [
                    String::new(),
                    format!(
                        "{} from t = {}: {}",
                        body.signal,
                        significant(from, 4) + " to " + &significant(to, 4),
                        list(statistics)
                    ),
                ]
            }));
        }
        let probes = summary.probes.iter().take(MAX_SHOWN);
        rows.extend(probes.map(|(name, probe)| [name.clone(), list(&probe.numbers())]));
        let sides = summary.sides.iter().take(MAX_SHOWN);
        rows.extend(sides.map(|(name, side)| [format!("side {name}"), list(&side.numbers())]));
        let lines = summary.lines.iter().take(MAX_SHOWN);
        rows.extend(lines.map(|(name, line)| [format!("line {name}"), list(&line.numbers())]));
    }
    print::table(rows.into_iter().chain([["results".to_owned(), folder.display().to_string()]]))
}

pub fn run(args: &RunArgs, json: bool, build: Builder) -> Result<u8> {
    let console = Console::new(true).catching_signals();
    let case = args.case.load()?;
    let folder = args.folder.output.clone().unwrap_or_else(|| usual_folder(case.name()));
    let plan = args.folder.existing().plan(&case, &crate::output::Folder::at(&folder))?;
    let can_resume = plan.outputs.checkpoint;
    let summary = run::run(plan, &folder, args.folder.existing(), build, &console)?;
    console.warn_once(&summary.warnings);
    match (&summary.divergence, summary.status) {
        (Some(divergence), _) => print::err(&format!("error: {}", divergence.message)),
        (_, Status::Interrupted) if can_resume => print::err("stopped, with a checkpoint: continue with --resume"),
        _ => {}
    }
    print::result(json, &summary, || account(&summary, &folder));
    let outcome = Outcome::of(&summary);
    require_showpieces(outcome, &summary.warning_details)?;
    Ok(exit_status(outcome, &console))
}

/// A script that goes on to use a film must hear that there is none, but the flow's own fate comes first.
pub fn require_showpieces(outcome: Outcome, warnings: &[Warning]) -> Result<()> {
    if outcome == Outcome::Met && run::lacks_showpiece(warnings) {
        let error = Error::machine("the results are whole, but a film or a report is missing");
        return Err(error.help("see the warning above"));
    }
    Ok(())
}

pub fn render(args: &RenderArgs, json: bool) -> Result<()> {
    let drawn = run::redraw(&args.folder, &args.changes()?, &Console::new(false))?;
    let frames: std::collections::BTreeMap<_, _> = drawn.iter().cloned().collect();
    let lines = drawn.iter().map(|(name, count)| [name.clone(), format!("{count} frames")]);
    print::result(json, &serde_json::json!({ "frames": frames }), || {
        print::table(lines.chain([["results".to_owned(), args.folder.display().to_string()]]))
    });
    Ok(())
}
