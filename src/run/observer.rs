//! How a caller follows a run, and stops it.

use super::flow_run::Run;

/// Hears how a run is going. The unit type hears nothing.
pub trait Observer: Sync {
    fn started(&self, _run: &Run) {}

    fn progressed(&self, _run: &Run) {}

    /// A study starts on something new, or has something to tell.
    fn note(&self, _text: &str) {}

    fn should_stop(&self) -> bool {
        false
    }
}

impl Observer for () {}
