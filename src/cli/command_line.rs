//! The commands and their help. Each command's own options are in its file under `commands/`.

use clap::{Parser, Subcommand};

use super::commands::bench::BenchArgs;
use super::commands::check::CheckArgs;
use super::commands::converge::ConvergeArgs;
use super::commands::new::NewArgs;
use super::commands::permeability::PermeabilityArgs;
use super::commands::render::RenderArgs;
use super::commands::run::RunArgs;
use super::commands::sweep::SweepArgs;
use super::commands::validate::ValidateArgs;
use super::commands::view::ViewArgs;
use super::print::ResultFormat;

/// Ninefold: 2D flows by the Lattice Boltzmann method, on any GPU or on the CPU.
#[derive(Parser)]
#[command(
    name = "lbm",
    version,
    arg_required_else_help = true,
    after_help = "\
Examples:
  lbm new cylinder              write cylinder.toml
  lbm run cylinder.toml         run it, into out/cylinder
  lbm view cylinder.toml        watch it, and draw in it
  lbm converge cylinder.toml    give its results error bars

Exit status: 0 done, 1 the machine failed, 2 bad input, 3 the flow diverged,
4 a target was missed, 130 or 143 stopped by a signal.

Under mpirun or srun, NINEFOLD_NO_MPI=1 has each task run alone."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print the result as one JSON document
    #[arg(long, global = true)]
    json: bool,
}

impl Cli {
    pub fn format(&self) -> ResultFormat {
        if self.json { ResultFormat::Json } else { ResultFormat::Text }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a case
    #[command(after_help = "\
Examples:
  lbm run cylinder.toml
  lbm run cylinder.toml -o out/fine --set domain.spacing=0.00125
  lbm run cylinder.toml --resume --set run.time=20")]
    Run(RunArgs),
    /// Watch a flow in the browser, and change it as it runs
    #[command(
        after_help = "Examples:\n  lbm view\n  lbm view cylinder.toml\n  lbm view cylinder.toml --port 8040 --no-open"
    )]
    View(ViewArgs),
    /// Say what a run would be, without running it
    #[command(after_help = "Example:\n  lbm check cylinder.toml --preview cylinder.png")]
    Check(CheckArgs),
    /// Write an example case, or list them
    #[command(after_help = "Examples:\n  lbm new\n  lbm new cavity")]
    New(NewArgs),
    /// List the GPUs, and say which one `auto` picks
    #[command(after_help = "Example:\n  lbm devices --json")]
    Devices,
    /// Compare layouts, kernels, precisions and back ends on this machine
    #[command(
        after_help = "Examples:\n  lbm bench\n  lbm bench cylinder.toml\n  lbm bench --study roofline,stride --compare other/bench.json"
    )]
    Bench(BenchArgs),
    /// Draw a run's frames, animations and report again
    #[command(after_help = "\
Examples:
  lbm render out/cylinder
  lbm render out/cylinder --field pressure --range -2,2 --animation mp4
  lbm render out/cylinder --field streamlines --region 0,0,0.8,0.41 --width 2000")]
    Render(RenderArgs),
    /// Run published benchmarks, and print each result beside its reference
    #[command(after_help = "Examples:\n  lbm validate\n  lbm validate dfg-2d1 cavity --full")]
    Validate(ValidateArgs),
    /// Repeat a case on finer grids, and give each result an error bar
    #[command(after_help = "Examples:\n  lbm converge channel.toml\n  lbm converge channel.toml --refine 1,2,4 --json")]
    Converge(ConvergeArgs),
    /// Find the porosity, permeability and tortuosity of pictures, in f64 unless told otherwise
    #[command(after_help = "\
Examples:
  lbm permeability scan.tif --solid light --pixel-size 2.5um
  lbm permeability slices/*.tif --solid-labels 1,2 --direction both -o out/slices")]
    Permeability(PermeabilityArgs),
    /// Run many variants of one case
    #[command(after_help = "\
Examples:
  lbm sweep airfoil.toml --vary body.0.angle_of_attack=0:12:2
  lbm sweep cavity.toml --vary fluid.reynolds=100,400,1000 --vary solver.collision=trt,central
  lbm sweep airfoil.toml --vary 'body.0.file=foils/*.dat'
  lbm sweep cylinder.toml --table runs.csv")]
    Sweep(SweepArgs),
    /// Print shell completions
    #[command(after_help = "Example:\n  lbm completions bash > ~/.local/share/bash-completion/completions/lbm")]
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    #[command(after_help = "Example:\n  lbm man > ~/.local/share/man/man1/lbm.1")]
    Man,
    /// Print the JSON Schema of a case, for editors
    #[command(after_help = "Example:\n  lbm schema > case.schema.json")]
    Schema,
}
