//! `[run]` and `[solver]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::marks::{Holds, Role};
use super::values::Word;
use crate::physics::{Collision, Equilibrium};
use crate::solver::{Backend, Kernel, Layout, MAX_DEPTH, Memory, Precision, Settings};

/// An `f64` counts this far exactly, with a few bits to spare.
pub const MAX_STEPS: u64 = 1 << 50;
// These only refuse what is absurd. The device has its own limits, which are checked when it is opened.
const MAX_THREADS: u64 = 1024;
const MAX_WORKGROUP_SIZE: u64 = 1 << 16;
const MAX_BINDING_BYTES: u64 = 1 << 60;

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("alternatives" = [RunKeys::END]))]
pub struct RunKeys {
    /// The time to stop at.
    #[schemars(extend("holds" = Holds::Positive))]
    pub time: Option<f64>,
    /// The step to stop at.
    #[schemars(range(max = MAX_STEPS))]
    pub steps: Option<u64>,
    /// Stop once the velocity changes by less than this fraction in a reference time.
    #[schemars(extend("holds" = Holds::Positive))]
    pub steady: Option<f64>,
    /// The time at which statistics start.
    pub average_from: Option<f64>,
}

impl RunKeys {
    pub const END: &[&str] = &["time", "steps"];
}

#[derive(Deserialize, JsonSchema)]
pub struct SolverKeys {
    /// The collision operator.
    #[schemars(extend("role" = Role::DerivedPhysics, "auto" = true))]
    pub collision: Option<Word<Collision>>,
    /// The equilibrium.
    #[schemars(extend("role" = Role::DerivedPhysics, "auto" = true))]
    pub equilibrium: Option<Word<Equilibrium>>,
    /// The Smagorinsky constant; 0 is off.
    #[schemars(extend("role" = Role::Physics, "default" = 0))]
    pub smagorinsky: f64,
    /// The reference velocity in cells a step. It sets the time step.
    #[schemars(extend("role" = Role::DerivedPhysics, "holds" = Holds::Positive, "auto" = true))]
    pub lattice_velocity: Option<f64>,
    /// Whether a level of pressure and the fluid's weight are kept off the lattice.
    #[schemars(extend("role" = Role::DerivedPhysics, "default" = true))]
    pub subtract_level: bool,
    /// Where the flow is computed.
    #[schemars(extend("role" = Role::Execution, "auto" = true))]
    pub backend: Option<Word<Backend>>,
    /// A GPU's index, or a part of its name.
    #[schemars(extend("role" = Role::Execution, "auto" = true))]
    pub device: Option<String>,
    /// The populations' order in memory.
    #[schemars(extend("role" = Role::Execution, "default" = "soa"))]
    pub layout: Word<Layout>,
    /// The populations' number type.
    #[schemars(extend("role" = Role::Execution, "default" = "f32"))]
    pub precision: Word<Precision>,
    /// The GPU kernel.
    #[schemars(extend("role" = Role::Execution, "auto" = true))]
    pub kernel: Option<Word<Kernel>>,
    /// Time steps for each pass over memory.
    #[schemars(range(max = MAX_DEPTH), extend("role" = Role::Execution, "auto" = true))]
    pub steps_per_pass: Option<usize>,
    /// Threads in a GPU workgroup.
    #[schemars(range(max = MAX_WORKGROUP_SIZE), extend("role" = Role::Execution, "auto" = true))]
    pub workgroup_size: Option<u32>,
    /// CPU threads.
    #[schemars(range(max = MAX_THREADS), extend("role" = Role::Execution, "auto" = true))]
    pub threads: Option<usize>,
    /// The largest GPU binding to use.
    #[schemars(range(max = MAX_BINDING_BYTES), extend("role" = Role::Execution, "auto" = true))]
    pub max_binding_bytes: Option<u64>,
    /// Whether to keep only one copy of the state, and a spare slab.
    #[schemars(extend("role" = Role::Execution, "auto" = true))]
    pub memory: Option<Word<Memory>>,
}

impl SolverKeys {
    /// The keys that say how the flow is computed.
    pub fn settings(&self) -> Settings {
        Settings {
            backend: self.backend.map(Word::get),
            device: self.device.clone(),
            layout: self.layout.get(),
            precision: self.precision.get(),
            kernel: self.kernel.map(Word::get),
            steps_per_pass: self.steps_per_pass,
            workgroup_size: self.workgroup_size,
            threads: self.threads,
            max_binding_bytes: self.max_binding_bytes,
            memory: self.memory.map(Word::get),
        }
    }
}
