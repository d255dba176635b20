//! What can be taken back.

use std::collections::VecDeque;
use std::sync::Arc;

use super::ringing::Ringing;
use crate::simulation::Imprint;
use crate::view::editing::Document;

const MOST_STEPS: usize = 100;
/// Of the flows and the files that they keep. The latest step stays, however large it is.
const MOST_BYTES: usize = 256 << 20;

/// How things were before one gesture.
pub struct UndoStep {
    pub label: &'static str,
    pub document: Document,
    /// For what changed the flow itself, and not only its case. Otherwise an undo lets the flow go on.
    pub flow: Option<Arc<Imprint>>,
    /// Of that flow.
    pub ringing: Ringing,
}

#[derive(Default)]
pub struct UndoSteps(VecDeque<UndoStep>);

impl UndoSteps {
    pub fn latest(&self) -> Option<&UndoStep> {
        self.0.back()
    }

    pub fn push(&mut self, step: UndoStep) {
        self.0.push_back(step);
        while self.0.len() > MOST_STEPS || (self.0.len() > 1 && self.bytes() > MOST_BYTES) {
            self.0.pop_front();
        }
    }

    pub fn pop(&mut self) {
        self.0.pop_back();
    }

    fn bytes(&self) -> usize {
        let flows: usize = self.0.iter().filter_map(|step| step.flow.as_deref()).map(Imprint::bytes).sum();
        // Most steps share their files.
        let mut files = Vec::from_iter(self.0.iter().flat_map(|step| step.document.case.held_files().values()));
        files.sort_by_key(|contents| contents.as_ptr());
        files.dedup_by_key(|contents| contents.as_ptr());
        flows + files.iter().map(|contents| contents.len()).sum::<usize>()
    }
}
