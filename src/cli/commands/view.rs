//! `lbm view`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use crate::cli::options::{SolverArgs, keys_and_values};
use crate::cli::print::{self, ResultFormat};
use crate::cli::{heap, signals};
use crate::error::Result;
use crate::view::{CaseSource, KeyChanges, Port, Session, View};

#[derive(Args)]
pub struct ViewArgs {
    /// The case, a TOML file; without one, the page offers the examples
    case: Option<PathBuf>,
    /// The port on the loopback address [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Set a key of the case, like fluid.viscosity=2e-3 or body.0.radius=0.04
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    solver: SolverArgs,
}

fn owned(changes: Vec<(&str, impl Into<String>)>) -> KeyChanges {
    changes.into_iter().map(|(key, value)| (key.to_owned(), value.into())).collect()
}

pub fn view(args: &ViewArgs, format: ResultFormat) -> Result<()> {
    signals::end_at_once_on_request();
    heap::keep_freed_memory();
    let settings = owned(keys_and_values("--set", &args.set)?);
    let port = Port::take(args.port)?;
    let number = port.number();
    let source = CaseSource::new(args.case.clone(), settings, owned(args.solver.overrides()));
    let view = View::start(port, Session::of_source(source)?)?;

    print::result(format, &json!({ "url": view.url() }), &|| view.url().to_owned());
    print::message(&format!(
        "Ctrl-C ends it. From another machine, first run there: ssh -L {number}:127.0.0.1:{number} HOST"
    ));
    if !args.no_open && open::that_detached(view.url()).is_err() {
        print::message("No browser could be started, so open that address yourself.");
    }
    Err(view.serve_for_ever())
}
