//! A solver that may work on while its program is between two calls.
//!
//! A call that steps a flow ends by waiting for a reading, to see whether it has blown up. A GPU would then stand idle
//! for a third of a millisecond, which is a tenth of the time of 1,000 steps on a small grid. So while a program only
//! asks for more steps, the solver keeps a copy of the state and goes on. Anything else takes it back to the copy.

use crate::error::Result;
use crate::solver::{Reading, Solver, Wait};

pub struct EagerSolver {
    solver: Box<dyn Solver>,
    steps_ahead: u64,
    /// Whether it has been asked for nothing but steps and readings since its last chance to run ahead.
    is_undisturbed: bool,
}

impl EagerSolver {
    pub fn new(solver: Box<dyn Solver>) -> EagerSolver {
        EagerSolver { solver, steps_ahead: 0, is_undisturbed: false }
    }

    pub fn steps_ahead(&self) -> u64 {
        self.steps_ahead
    }

    /// Does nothing unless the last such guess was right, or would have been.
    pub fn run_ahead(&mut self, steps: u64) -> Result<()> {
        if self.is_undisturbed && self.steps_ahead == 0 && self.solver.run_ahead(steps)? {
            self.steps_ahead = steps;
        }
        self.is_undisturbed = true;
        Ok(())
    }

    pub fn advance(&mut self, steps: u64) -> Result<()> {
        if steps < self.steps_ahead {
            return self.present()?.advance(steps);
        }
        let taken = std::mem::take(&mut self.steps_ahead);
        self.solver.advance(steps - taken)
    }

    pub fn request_reading(&mut self) -> Result<()> {
        if self.steps_ahead > 0 { self.present()?.request_reading() } else { self.solver.request_reading() }
    }

    pub fn readings(&mut self, wait: Wait) -> Result<Vec<Reading>> {
        let wait = if self.steps_ahead > 0 && wait == Wait::ForAll { Wait::ForReadings } else { wait };
        self.solver.readings(wait)
    }

    /// The solver at the step that was asked for.
    pub fn present(&mut self) -> Result<&mut dyn Solver> {
        self.is_undisturbed = false;
        if std::mem::take(&mut self.steps_ahead) > 0 {
            self.solver.go_back()?;
        }
        Ok(self.solver.as_mut())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Case;
    use crate::run::{Run, StartState};

    fn gpu_solver() -> EagerSolver {
        let changes = [("domain.cells", "[40, 40]"), ("fluid.reynolds", "50"), ("solver.backend", "gpu")];
        let case = Case::example("cavity").unwrap().with(&changes).unwrap();
        let case = case.with(&[("boundary.top.velocity", "['cos(9*t)', 0]")]).unwrap();
        EagerSolver::new(Run::new(case.plan().unwrap(), StartState::Initial).unwrap().solver)
    }

    /// As a call does. It gives the energy that was read.
    fn advance_and_read(solver: &mut EagerSolver, steps: u64, ahead: u64) -> f64 {
        solver.advance(steps).unwrap();
        solver.request_reading().unwrap();
        if ahead > 0 {
            solver.run_ahead(ahead).unwrap();
        }
        solver.readings(Wait::ForAll).unwrap().pop().unwrap().sums.energy
    }

    #[test]
    fn a_right_guess_and_a_wrong_one_change_no_result() {
        let mut eager = gpu_solver();
        let mut plain = gpu_solver();
        let mut guesses = Vec::new();
        for steps in [20, 20, 20, 7, 3, 20, 20] {
            assert_eq!(advance_and_read(&mut eager, steps, 7), advance_and_read(&mut plain, steps, 0));
            guesses.push(eager.steps_ahead());
        }
        assert_eq!(guesses, [0, 7, 7, 7, 0, 7, 7]);
        let state = |solver: &mut EagerSolver| solver.present().unwrap().read_rows(0..40).unwrap();
        assert!(state(&mut eager) == state(&mut plain));
        assert_eq!(advance_and_read(&mut eager, 9, 7), advance_and_read(&mut plain, 9, 0));
    }
}
