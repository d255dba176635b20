//! Chooses the back end for a plan, checks that it fits, and builds it.

use std::sync::Arc;

use crate::case::Plan;
use crate::error::{Error, Result};
use crate::gpu::{self, Adapter, Gpu};
use crate::machine::{available_memory, cpu_name, require_memory};
use crate::problem::Problem;
use crate::reference::Reference;
use crate::solver::{Backend, Settings, SlabSolver, Solver};
use crate::warning::{Code, Warning};

#[derive(Clone, Copy)]
pub enum Engine {
    Gpu(&'static Adapter),
    Cpu,
    Reference,
}

impl Engine {
    /// `warnings` hears of settings that will have no effect.
    pub fn choose(settings: &Settings, warnings: &mut Vec<Warning>) -> Result<Engine> {
        let turn = crate::machine::share().turn;
        let engine = match (settings.backend, &settings.device) {
            (Some(Backend::Cpu), _) => Engine::Cpu,
            (Some(Backend::Reference), _) => Engine::Reference,
            (Some(Backend::Gpu), None) => Engine::Gpu(Adapter::select(None)?.peer(turn)),
            (_, Some(device)) => Engine::Gpu(Adapter::select(Some(device))?),
            (None, None) => match Adapter::automatic() {
                Some(adapter) if !adapter.capabilities.supports(settings.precision) => {
                    warnings.push(Warning::new(
                        Code::Machine,
                        format!("{} has no {}, so this runs on the CPU", adapter.capabilities.name, settings.precision),
                        "use f32 to run on the GPU",
                    ));
                    Engine::Cpu
                }
                Some(adapter) => Engine::Gpu(adapter.peer(turn)),
                None => {
                    warnings.extend(Adapter::allotment_warning(None));
                    Engine::Cpu
                }
            },
        };
        if let Engine::Gpu(adapter) = engine {
            warnings.extend(Adapter::allotment_warning(Some(adapter)));
            return gpu::check(&adapter.capabilities, settings).map(|()| engine);
        }
        if engine.backend() == Backend::Reference && settings.steps_per_pass.is_some_and(|depth| depth > 1) {
            return Err(Error::at("solver.steps_per_pass", "the reference takes one step a pass")
                .help("set it to 1 or \"auto\", or use --backend cpu"));
        }
        let for_gpus = [
            ("device", settings.device.is_some()),
            ("kernel", settings.kernel.is_some()),
            ("workgroup_size", settings.workgroup_size.is_some()),
            ("max_binding_bytes", settings.max_binding_bytes.is_some()),
        ];
        for (key, _) in for_gpus.into_iter().filter(|(_, given)| *given) {
            warnings.push(Warning::new(
                Code::Setting,
                format!("solver.{key} is for a GPU, but the back end is {}", engine.backend()),
                "use --backend gpu, or remove the key",
            ));
        }
        Ok(engine)
    }

    /// The engine for `plan`, which must fit in memory when it is shared among `ranks` processes.
    pub fn for_plan(plan: &mut Plan, ranks: usize) -> Result<Engine> {
        let engine = Engine::choose(&plan.settings, &mut plan.warnings).map_err(|error| plan.case.locate(error))?;
        let size = plan.size(engine.backend());
        let mut in_main_memory = size.host + size.solver / ranks as f64;
        if let Engine::Gpu(Adapter { capabilities: gpu::Capabilities { memory_bytes: Some(available), .. }, .. }) =
            engine
        {
            require_memory("GPU memory", size.solver / ranks as f64, *available)?;
            in_main_memory = size.host;
        }
        require_memory("main memory", in_main_memory, available_memory()).map(|()| engine)
    }

    pub fn backend(self) -> Backend {
        match self {
            Engine::Gpu(_) => Backend::Gpu,
            Engine::Cpu => Backend::Cpu,
            Engine::Reference => Backend::Reference,
        }
    }

    pub fn device(self) -> String {
        if let Engine::Gpu(adapter) = self { adapter.capabilities.name.clone() } else { cpu_name() }
    }

    /// `steps` is how long the run may be, which sets how much tuning it can afford.
    pub fn solver(self, problem: Arc<Problem>, settings: &Settings, steps: u64) -> Result<Box<dyn Solver>> {
        match self {
            Engine::Reference => Ok(Box::new(Reference::new(problem))),
            _ => Ok(self.slab_solver(problem, settings, steps)?),
        }
    }

    /// For a problem that may have halos, which the reference cannot take.
    pub fn slab_solver(self, problem: Arc<Problem>, settings: &Settings, steps: u64) -> Result<Box<dyn SlabSolver>> {
        match self {
            Engine::Gpu(adapter) => Ok(Box::new(Gpu::new(adapter, problem, settings, steps)?)),
            Engine::Cpu => crate::cpu::solver(problem, settings),
            Engine::Reference => Err(Error::at("solver.backend", "the reference runs in one process")
                .help("use the cpu or the gpu back end under mpirun")),
        }
    }
}
