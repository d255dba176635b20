//! What fills a site: the plain fluid, a porous body, or a solid that conducts.

use super::collision::RelaxationRates;
use super::constants::KernelConstants;
use super::lanes::Lanes;
use super::model::Model;
use super::scalar::ScalarModel;
use crate::storage::Arithmetic;

/// The most that one problem can have, with those of the fluid.
pub const MAX_MEDIA: usize = 64;

/// The product of the scalar's two relaxation times, each less 1/2, is at most this. A good conductor would otherwise
/// carry the scalar only along the axes.
const LARGEST_TIME_PRODUCT: f64 = 0.25;

/// In lattice units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Medium {
    pub kind: MediumKind,
    /// One over the permeability.
    pub resistance: f64,
    /// Relative to the fluid's, as is the capacity.
    pub conductivity: f64,
    pub capacity: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MediumKind {
    Fluid,
    /// Fluid that is within half a cell of a held value, and so may be steeper than the scalar's bounds allow.
    BesideHeldWall,
    Porous,
    /// The sites of a porous body that touch other fluid. Its number follows that of the body's medium.
    PorousEdge,
    Solid,
}

impl Medium {
    pub const FLUID: Medium = Medium { kind: MediumKind::Fluid, resistance: 0.0, conductivity: 1.0, capacity: 1.0 };

    /// Those that every problem's list starts with, as `geometry/scalar/link.rs` numbers them.
    pub const OF_FLUID: [Medium; 2] = [Medium::FLUID, Medium { kind: MediumKind::BesideHeldWall, ..Medium::FLUID }];

    /// The flow's model in it.
    pub fn flow(self, fluid: Model) -> Model {
        Model {
            resistance: fluid.resistance + self.resistance,
            is_at_edge: self.kind == MediumKind::PorousEdge,
            ..fluid
        }
    }

    /// The relaxation time of the even part of the scalar's populations.
    pub fn spread_time(self, scalar: ScalarModel) -> f64 {
        if self.conductivity <= 1.0 {
            return 1.0;
        }
        (0.5 + LARGEST_TIME_PRODUCT / (scalar.flux_time(self.conductivity) - 0.5)).min(1.0)
    }

    /// Whether the scalar's bounds limit its slopes. Where the conductivity is high, the flux says nothing of those.
    pub fn is_bounded(self) -> bool {
        self.kind != MediumKind::BesideHeldWall && self.conductivity <= 1.0
    }

    pub fn constants(self, fluid: Model, scalar: Option<ScalarModel>, arithmetic: Arithmetic) -> MediumConstants {
        let model = self.flow(fluid);
        let drag = model.drag();
        let flow = model.constants(arithmetic);
        let shrink = 1.0 / (1.0 + drag / 2.0);
        let odd_time = 1.0 / (3.0 * flow.odd_gain);
        MediumConstants {
            flow,
            drag,
            shrink,
            braked_square: shrink * shrink * (1.0 - drag * (2.0 / flow.even_rate - 1.0)),
            braked_odd_gain: flow.odd_gain * shrink * (1.0 - drag * (odd_time - 0.5)),
            regain: 1.0 / (1.0 - drag / 2.0),
            own_drag_share: if self.resistance > 0.0 { self.resistance / model.resistance } else { 0.0 },
            is_still: self.kind == MediumKind::Solid,
            per_capacity: 1.0 / self.capacity,
            flux_keep: scalar.map_or(0.0, |scalar| 1.0 - 1.0 / scalar.flux_time(self.conductivity)),
            spread_keep: scalar.map_or(0.0, |scalar| 1.0 - 1.0 / self.spread_time(scalar)),
            slack: if self.is_bounded() { 0.0 } else { ScalarModel::NO_BOUND },
        }
    }
}

/// A medium, as the numbers that the fast kernels multiply by.
#[derive(Clone, Copy, Debug)]
pub struct MediumConstants {
    pub flow: KernelConstants,
    /// The deceleration for each unit of velocity.
    pub drag: f64,
    /// The velocity over what it would be without the drag: before a collision, and after one.
    pub shrink: f64,
    pub regain: f64,
    /// A drag alone only scales two terms of the equilibrium, which takes fewer operations than a force does. These are
    /// the share of its square terms, and what stands for `odd_gain`.
    pub braked_square: f64,
    pub braked_odd_gain: f64,
    /// Of the drag, what is the body's and not that of a floor and a ceiling.
    pub own_drag_share: f64,
    pub is_still: bool,
    pub per_capacity: f64,
    /// What a collision keeps of the odd and of the even part of the scalar's populations, beyond equilibrium.
    pub flux_keep: f64,
    pub spread_keep: f64,
    /// What is added to the room that the scalar's bounds leave.
    pub slack: f64,
}

/// The numbers of a medium that a collision on the CPU reads, which may differ from lane to lane.
#[derive(Clone, Copy)]
pub struct MediumRates<V> {
    pub flow: RelaxationRates<V>,
    pub drag: V,
    pub shrink: V,
    /// 1, or 0 in a solid.
    pub mobility: V,
    pub per_capacity: V,
    pub flux_keep: V,
    pub spread_keep: V,
    pub slack: V,
}

impl MediumConstants {
    pub const NUMBERS: usize = 9;

    /// In the order in which `MediumRates::new` takes them.
    pub fn numbers(&self) -> [f64; MediumConstants::NUMBERS] {
        let mobility = if self.is_still { 0.0 } else { 1.0 };
        let KernelConstants { even_rate, odd_gain, .. } = self.flow;
        let MediumConstants { drag, shrink, per_capacity, flux_keep, spread_keep, slack, .. } = *self;
        [even_rate, odd_gain, drag, shrink, mobility, per_capacity, flux_keep, spread_keep, slack]
    }
}

impl<V: Lanes> MediumRates<V> {
    #[inline(always)]
    pub fn new(numbers: [V; MediumConstants::NUMBERS]) -> MediumRates<V> {
        let [even_rate, odd_gain, drag, shrink, mobility, per_capacity, flux_keep, spread_keep, slack] = numbers;
        let flow = RelaxationRates::new(even_rate, odd_gain);
        MediumRates { flow, drag, shrink, mobility, per_capacity, flux_keep, spread_keep, slack }
    }
}
