//! Flows that threads take turns with.

use std::sync::Arc;

use ninefold::bridge::{Flows, Threaded, Turns};
use pyo3::prelude::*;

use crate::calls::{call, call_watched, machine_error};

const INHERITED: &str = "this flow was made before its process was forked, and its threads did not come along\n\
    help: make a new one here, and restore a state that the parent has saved";
const BROKEN: &str = "this flow failed in an earlier call\nhelp: make a new one";

/// One pass over more cells may keep a Ctrl-C waiting, and dwarfs the cost of starting a thread.
const MOST_UNWATCHED_CELLS: usize = 1 << 22;

/// The cells that a piece of work goes through.
#[derive(Clone, Copy)]
pub enum Reach {
    OneFlow,
    AllFlows,
}

pub struct SharedFlows {
    flows: Threaded<Arc<Turns<Flows>>>,
    cells_of_a_flow: usize,
    count: usize,
}

impl SharedFlows {
    pub fn new(flows: Flows) -> SharedFlows {
        let cells_of_a_flow = flows.layout().cells.iter().product();
        let count = flows.steps().len();
        SharedFlows { flows: Threaded::new(Arc::new(Turns::new(flows))), cells_of_a_flow, count }
    }

    pub fn live(&self) -> PyResult<&Arc<Turns<Flows>>> {
        self.flows.get().ok_or_else(|| machine_error(INHERITED))
    }

    /// For a task that is soon done.
    pub fn with<T: Send>(
        &self,
        py: Python,
        task: impl FnOnce(&mut Flows) -> ninefold::Result<T> + Send,
    ) -> PyResult<T> {
        let flows = self.live()?;
        call(py, || take_turn(flows, task))?.ok_or_else(|| machine_error(BROKEN))
    }

    /// For a task that goes through the cells. A Ctrl-C leaves a large one to end by itself, so the flows stay whole.
    pub fn work<T: Send + 'static>(
        &self,
        py: Python,
        reach: Reach,
        task: impl FnOnce(&mut Flows) -> ninefold::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let cells = match reach {
            Reach::OneFlow => self.cells_of_a_flow,
            Reach::AllFlows => self.cells_of_a_flow * self.count,
        };
        if cells <= MOST_UNWATCHED_CELLS {
            return self.with(py, task);
        }
        let flows = Arc::clone(self.live()?);
        call_watched(py, None, move |_| take_turn(&flows, task))?.ok_or_else(|| machine_error(BROKEN))
    }
}

/// `None` if an earlier task has panicked.
fn take_turn<T>(
    flows: &Turns<Flows>,
    task: impl FnOnce(&mut Flows) -> ninefold::Result<T>,
) -> ninefold::Result<Option<T>> {
    flows.take().map(|mut flows| task(&mut flows)).transpose()
}
