//! What this machine has to compute with, for scripts.

use serde_json::{Value, json};

use super::adapter::Adapter;
use super::capabilities::Capabilities;
use crate::machine::{cores, cpu_name};
use crate::solver::Backend;

/// The adapters, the processor, and what `auto` picks of them.
pub fn inventory() -> Value {
    let adapters: Vec<&Capabilities> = Adapter::all().iter().map(|adapter| &adapter.capabilities).collect();
    let automatic = match Adapter::automatic() {
        Some(adapter) => json!({ "backend": Backend::Gpu, "index": adapter.capabilities.index }),
        None => json!({ "backend": Backend::Cpu, "index": null }),
    };
    json!({ "adapters": adapters, "cpu": { "name": cpu_name(), "threads": cores() }, "auto": automatic })
}
