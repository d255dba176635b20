//! A batch, with its results as arrays whose first axis is the flow.

use std::time::{Duration, Instant};

use ndarray::{Array3, Axis};

use super::picture::Backdrop;
use super::tasks::Watch;
use crate::case::{Case, CellArrays};
use crate::error::Result;
use crate::fields::Fields;
use crate::physics::quantities::{FinalValue, Quantity};
use crate::results::Divergence;
use crate::run::Measurement;
use crate::simulation::{Batch, Simulation, State};
use crate::view::FlowHolder;
use crate::warning::Warning;

/// About how long one call steps before Python gets its turn, to hear a Ctrl-C or to draw a bar.
const TURN: Duration = Duration::from_millis(100);

/// One flow is a `Simulation`, so that a view can show it.
pub enum Flows {
    Lone(Simulation),
    Many(Batch),
}

impl FlowHolder for Flows {
    fn flow(&mut self) -> Option<&mut Simulation> {
        if let Flows::Lone(flow) = self { Some(flow) } else { None }
    }
}

#[derive(Clone, Copy)]
pub enum PlaceKind {
    Bodies,
    Probes,
    Sides,
}

/// What never changes.
pub struct Layout {
    pub cells: [usize; 2],
    pub origin: [f64; 2],
    pub dx: f64,
    pub dt: f64,
}

/// The names along the last two axes of [`Flows::values`].
pub struct PlaceNames {
    pub places: Vec<String>,
    pub quantities: Vec<&'static str>,
}

fn reported<Source>(quantities: &[Quantity<Source>]) -> impl Iterator<Item = &Quantity<Source>> {
    quantities.iter().filter(|quantity| quantity.final_value == FinalValue::InSummary)
}

/// Of `all`, one that the place does not have among its `own` is NaN.
fn values_at<Source>(all: &[Quantity<Source>], own: &[Quantity<Source>], source: &Source, values: &mut [f64]) {
    for (value, quantity) in values.iter_mut().zip(reported(all)) {
        let is_own = own.iter().any(|own| own.name == quantity.name);
        *value = (quantity.value)(source).filter(|_| is_own).unwrap_or(f64::NAN);
    }
}

impl PlaceKind {
    fn fill(self, now: Measurement, place: usize, values: &mut [f64]) {
        let quantities = &now.plan.physics.quantities;
        match self {
            PlaceKind::Bodies => {
                values_at(&quantities.bodies, &now.plan.body_quantities(place), &now.body(place), values)
            }
            PlaceKind::Sides => {
                values_at(&quantities.sides, &now.plan.side_quantities(place), &now.side(place), values)
            }
            PlaceKind::Probes => {
                for (value, quantity) in values.iter_mut().zip(&quantities.fields) {
                    *value = now.at_probe(place, quantity);
                }
            }
        }
    }
}

impl Flows {
    /// `arrays` are for all `count` flows, or else one for each.
    pub fn new(case: &Case, count: usize, arrays: &[CellArrays], watch: &Watch) -> Result<Flows> {
        let batch = Batch::new(&watch.over(case), count, arrays)?;
        Ok(if count == 1 { Flows::Lone(Simulation(batch)) } else { Flows::Many(batch) })
    }

    fn batch(&self) -> &Batch {
        let (Flows::Lone(Simulation(batch)) | Flows::Many(batch)) = self;
        batch
    }

    fn batch_mut(&mut self) -> &mut Batch {
        let (Flows::Lone(Simulation(batch)) | Flows::Many(batch)) = self;
        batch
    }

    pub fn layout(&self) -> Layout {
        let plan = self.batch().plan();
        Layout { cells: plan.grid().cells(), origin: plan.units.origin, dx: plan.units.dx, dt: plan.units.dt }
    }

    pub fn backdrop(&mut self, flow: usize) -> Result<Backdrop> {
        // Only a reading tells where the bodies are.
        if self.batch().plan().motion.is_some() {
            self.batch_mut().read()?;
        }
        let member = &self.batch().members()[flow];
        Ok(Backdrop::new(&member.setup.plan, &member.measurement().reading.poses()))
    }

    /// Takes `steps`, or as many as one turn allows, and gives how many. After the last, all flows have been read.
    pub fn advance(&mut self, steps: u64) -> Result<u64> {
        let start = Instant::now();
        let mut taken = 0;
        while taken < steps && start.elapsed() < TURN {
            taken += self.batch_mut().advance_some(steps - taken)?;
        }
        if taken == steps {
            self.batch_mut().read_between_calls(steps, start)?;
        }
        Ok(taken)
    }

    pub fn steps(&self) -> Vec<u64> {
        self.batch().members().iter().map(|member| member.step).collect()
    }

    pub fn time(&self, flow: usize) -> f64 {
        self.batch().members()[flow].time()
    }

    pub fn times(&self) -> Vec<f64> {
        self.batch().members().iter().map(|member| member.time()).collect()
    }

    /// Of each flow, as far as it has been read.
    pub fn divergences(&self) -> impl Iterator<Item = Option<&Divergence>> {
        self.batch().members().iter().map(|member| member.divergence.as_ref())
    }

    /// As text.
    pub fn warnings(&self) -> Vec<String> {
        self.batch().warnings().iter().map(Warning::to_string).collect()
    }

    pub fn names(&self, kind: PlaceKind) -> PlaceNames {
        let plan = self.batch().plan();
        let quantities = &plan.physics.quantities;
        match kind {
            PlaceKind::Bodies => PlaceNames {
                places: plan.boundaries.bodies.clone(),
                quantities: reported(&quantities.bodies).map(|quantity| quantity.name).collect(),
            },
            PlaceKind::Probes => PlaceNames {
                places: plan.outputs.probes.iter().map(|probe| probe.name.clone()).collect(),
                quantities: quantities.fields.iter().map(|quantity| quantity.name).collect(),
            },
            PlaceKind::Sides => PlaceNames {
                places: plan.gauges.iter().map(|gauge| gauge.name.clone()).collect(),
                quantities: reported(&quantities.sides).map(|quantity| quantity.name).collect(),
            },
        }
    }

    /// Indexed `[flow, place, quantity]`. Those of a flow that has blown up are NaN.
    pub fn values(&mut self, kind: PlaceKind) -> Result<Array3<f64>> {
        self.batch_mut().read()?;
        let PlaceNames { places, quantities } = self.names(kind);
        let members = self.batch().members();
        let mut values = Array3::from_elem((members.len(), places.len(), quantities.len()), f64::NAN);
        for (member, mut of_flow) in members.iter().zip(values.axis_iter_mut(Axis(0))) {
            if member.divergence.is_none()
                && let Some(of_flow) = of_flow.as_slice_mut()
            {
                let now = member.measurement();
                for (place, of_place) in of_flow.chunks_mut(quantities.len()).enumerate() {
                    kind.fill(now, place, of_place);
                }
            }
        }
        Ok(values)
    }

    pub fn fields(&mut self, flow: usize) -> Result<Fields> {
        self.batch_mut().member_mut(flow).fields()
    }

    /// The name of each parameter and of the viscosity, with its present value in each flow.
    pub fn parameters(&self) -> Vec<(String, Vec<f64>)> {
        let members = self.batch().members();
        let mut all: Vec<(String, Vec<f64>)> =
            members[0].values().map(|(name, _)| (name.to_owned(), Vec::new())).collect();
        for member in members {
            for ((_, of_flows), (_, value)) in all.iter_mut().zip(member.values()) {
                of_flows.push(value);
            }
        }
        all
    }

    /// Each name comes with a value for every flow.
    pub fn set(&mut self, values: &[(String, Vec<f64>)], ramp: f64) -> Result<()> {
        let of_flow = |flow: usize| values.iter().map(|(name, values)| (name.as_str(), values[flow])).collect();
        let of_flows = Vec::from_iter((0..self.batch().members().len()).map(of_flow));
        self.batch_mut().set(&of_flows, ramp)
    }

    pub fn save(&mut self, flow: usize) -> Result<State> {
        self.batch_mut().member_mut(flow).save()
    }

    pub fn require_fit(&self, flow: usize, state: &State) -> Result<()> {
        self.batch().require_fit(flow, state)
    }

    pub fn restore(&mut self, flow: usize, state: &State) -> Result<()> {
        self.batch_mut().restore(flow, state)
    }

    pub fn reset(&mut self, flow: usize) -> Result<()> {
        self.batch_mut().member_mut(flow).reset()
    }
}
