//! The scalar's collision. `docs/method.md` has the formulas, under "Heat and dye".
//!
//! `shaders/scalar/collide.wgsl` has the same algebra, and `reference/scalar.rs` the textbook's.

use super::lanes::Lanes;
use super::medium::MediumRates;
use super::scalar::ScalarModel;
use crate::lattice::SCALAR_Q;

/// The model's numbers in every lane.
#[derive(Clone, Copy)]
pub struct ScalarRates<V> {
    pub weight: V,
    pub damping: V,
    pub bounds: [V; 2],
    pub buoyancy: [V; 2],
}

impl<V: Lanes> ScalarRates<V> {
    /// In vectors like `any`.
    #[inline(always)]
    pub fn new(any: V, model: &ScalarModel) -> ScalarRates<V> {
        ScalarRates {
            weight: any.like(model.weight),
            damping: any.like(model.damping()),
            bounds: [any.like(model.bounds[0]), any.like(model.bounds[1])],
            buoyancy: [any.like(model.buoyancy[0]), any.like(model.buoyancy[1])],
        }
    }
}

/// What the scalar's collision includes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScalarTerms {
    pub has_media: bool,
    pub has_source: bool,
    /// Whether the bounds and the damping apply.
    pub is_limited: bool,
}

impl ScalarTerms {
    pub const PLAIN: ScalarTerms = ScalarTerms { has_media: false, has_source: false, is_limited: false };
    pub const LIMITED: ScalarTerms = ScalarTerms { is_limited: true, ..ScalarTerms::PLAIN };
}

/// The scalar's populations before a collision.
#[derive(Clone, Copy)]
pub struct ScalarSite<V> {
    /// With half of the step's source.
    pub value: V,
    source: V,
    g: [V; SCALAR_Q],
}

impl<V: Lanes> ScalarSite<V> {
    #[inline(always)]
    pub fn new(terms: ScalarTerms, g: [V; SCALAR_Q], source: V, medium: &MediumRates<V>) -> ScalarSite<V> {
        let moving = (g[1] + g[2]) + (g[3] + g[4]);
        let stored = if terms.has_media { moving.fma(medium.per_capacity, g[0]) } else { moving + g[0] };
        let value = if terms.has_source { source.fma(source.like(0.5), stored) } else { stored };
        ScalarSite { value, source, g }
    }

    /// The populations after the collision, in a flow with the momentum `j`.
    #[inline(always)]
    pub fn collided(
        &self,
        terms: ScalarTerms,
        j: [V; 2],
        rates: &ScalarRates<V>,
        medium: &MediumRates<V>,
    ) -> [V; SCALAR_Q] {
        let value = self.value;
        let [low, high] = rates.bounds;
        let mut room = (rates.weight + rates.weight) * (value - low).smaller(high - value).larger(value.like(0.0));
        if terms.has_media {
            room = room + medium.slack;
        }
        let [east, west] = self.along(0, terms, j[0], room, rates, medium);
        let [north, south] = self.along(1, terms, j[1], room, rates, medium);

        // These differences are exact, or nearly so. A sum as large as the value would round a slow change away.
        let g = self.g;
        let mut gained = ((g[1] - east) + (g[2] - west)) + ((g[3] - north) + (g[4] - south));
        if terms.has_media {
            gained = gained * medium.per_capacity;
        }
        if terms.has_source {
            gained = gained + self.source;
        }
        [g[0] + gained, east, west, north, south]
    }

    /// The forward and the backward population along one axis.
    #[inline(always)]
    fn along(
        &self,
        axis: usize,
        terms: ScalarTerms,
        j: V,
        room: V,
        rates: &ScalarRates<V>,
        medium: &MediumRates<V>,
    ) -> [V; 2] {
        let forward = self.g[1 + 2 * axis];
        let backward = self.g[2 + 2 * axis];
        let half = j.like(0.5);
        let carried = j * self.value;
        let beyond_carried = forward - backward - carried;
        let diffused = if terms.is_limited {
            let keep = (rates.damping * j).fma(j, j.like(-1.0)).larger(medium.flux_keep);
            (keep * beyond_carried).smaller(room).larger(j.like(0.0) - room)
        } else {
            medium.flux_keep * beyond_carried
        };
        let at_rest = rates.weight * self.value;
        let mut mean = j.fma(diffused, at_rest);
        if terms.has_media {
            mean = medium.spread_keep.fma(half.fma(forward + backward, j.like(0.0) - at_rest), mean);
        }
        let difference = carried + diffused;
        [half.fma(difference, mean), j.like(-0.5).fma(difference, mean)]
    }
}
