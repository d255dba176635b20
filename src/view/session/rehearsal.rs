//! Compiles ahead the kernels that the likeliest edits will need.
//!
//! A GPU's driver takes seconds over a kernel that it has not seen, and the flow would stand still meanwhile.

use crate::case::Case;
use crate::run::Engine;
use crate::simulation::Simulation;
use crate::solver::StopSignal;
use crate::view::editing::{Document, DrawnShape, Edit};
use crate::view::threads::thread_named;

/// A rehearsal builds a whole second solver. A larger one might take the memory that a real edit needs.
const MOST_SITES: f64 = (1 << 22) as f64;

/// Dropping it ends the work once the kernel in hand is done.
#[derive(Default)]
pub struct Rehearsal(StopSignal);

/// A first obstacle, the collision for a high Reynolds number, and dye.
fn likely_cases(document: &Document, flow: &Simulation) -> Vec<Case> {
    let plan = flow.plan();
    let middle = plan.units.to_case(plan.grid().size().map(|cells| cells / 2.0));
    let edits = [
        Edit::Draw { shape: DrawnShape::Circle { centre: middle, radius: plan.scales.length / 10.0 } },
        Edit::Reynolds { value: document.opening.reynolds.max },
        Edit::Dye { points: vec![middle], radius: 0.0 },
    ];
    edits.iter().filter_map(|edit| edit.applied_to(document, flow).ok()).map(|edited| edited.case).collect()
}

impl Rehearsal {
    /// It only saves time, so what fails is left out.
    pub fn begin(document: &Document, flow: &Simulation) -> Rehearsal {
        let rehearsal = Rehearsal::default();
        let has_real_gpu = matches!(flow.engine(), Engine::Gpu(adapter) if !adapter.capabilities.is_software());
        if has_real_gpu && flow.plan().nest.held_sites() <= MOST_SITES {
            let cases = likely_cases(document, flow);
            let stop = rehearsal.0.clone();
            _ = thread_named("view rehearsal").spawn(move || {
                for case in cases.iter().take_while(|_| !stop.is_raised()) {
                    _ = Simulation::at_start(case);
                }
            });
        }
        rehearsal
    }
}

impl Drop for Rehearsal {
    fn drop(&mut self) {
        self.0.raise();
    }
}
