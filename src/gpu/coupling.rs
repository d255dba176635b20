//! What the kernels are told of the scalar, the drag, the rheology and the media. `shaders/media.wgsl` reads it.

use bytemuck::{Pod, Zeroable};

use super::reals::{RateReals, push_record, size_in_reals};
use crate::geometry::{GeometryRow, ScalarLink, link_bit};
use crate::lattice::SCALAR_Q;
use crate::physics::{Model, Physics, ScalarModel};
use crate::problem::Problem;
use crate::solver::Precision;

/// The parts of a kernel that a plain flow leaves out. By default it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CoupledTerms {
    pub scalar: bool,
    pub buoyant: bool,
    pub limited: bool,
    pub source: bool,
    pub drag: bool,
    pub rheology: bool,
    /// Whether the sites have a second word beside their flags.
    pub traits: bool,
    /// Whether any site has a medium other than the plain fluid.
    pub media: bool,
    pub scalar_rules: ScalarRules,
}

/// What the scalar's rules need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScalarRules {
    pub any: bool,
    /// Whether any lies off the middle of its link, follows a signal, or is crossed by fluid.
    pub curves: bool,
    pub signals: bool,
    pub carried: bool,
}

impl CoupledTerms {
    /// All that any member of `problem` has a use for.
    pub fn of(problem: &Problem) -> CoupledTerms {
        let members = problem.members();
        let any = |has: &dyn Fn(&Physics) -> bool| members.iter().any(|member| has(&member.physics));
        let rows = &problem.geometry.rows;
        let any_link = |is: fn(&ScalarLink) -> bool| {
            rows.iter().flat_map(|row| &row.scalar.ruled).flat_map(|site| &site.links).any(is)
        };
        let scalar = problem.physics.scalar().is_some();
        let media = rows.iter().any(|row| !row.scalar.media.is_empty());
        let has_traits = |row: &GeometryRow| (0..row.flags.len()).any(|x| needs_traits(row, x));
        CoupledTerms {
            scalar,
            buoyant: any(&|physics| physics.scalar().is_some_and(ScalarModel::is_buoyant)),
            limited: any(&Physics::limits_scalar_flux),
            source: any(&|physics| physics.parameters.force.has_source()),
            drag: any(&Physics::has_drag),
            rheology: problem.physics.flow().rheology.is_some(),
            traits: media || (scalar && rows.iter().any(has_traits)),
            media,
            scalar_rules: ScalarRules {
                any: any_link(|_| true),
                curves: any_link(|link| link.own != 0.0 || link.behind != 0.0),
                signals: any_link(|link| link.value.scale != 0.0 || link.speed.scale != 0.0),
                carried: any_link(ScalarLink::carries),
            },
        }
    }

    /// Whether a kernel reads its member's `Coupling`.
    pub fn any(self) -> bool {
        self.scalar || self.drag || self.rheology
    }

    /// By their names in the shaders.
    pub fn switches(self) -> [(&'static str, bool); 13] {
        [
            ("COUPLED", self.any()),
            ("SCALAR", self.scalar),
            ("BUOYANT", self.buoyant),
            ("LIMITED", self.limited),
            ("SOURCE", self.source),
            ("DRAG", self.drag),
            ("RHEOLOGY", self.rheology),
            ("TRAITS", self.traits),
            ("MEDIA", self.media),
            ("SCALAR_RULES", self.scalar_rules.any),
            ("SCALAR_CURVES", self.scalar_rules.curves),
            ("SCALAR_SIGNALS", self.scalar_rules.signals),
            ("SCALAR_CARRIED", self.scalar_rules.carried),
        ]
    }

    /// For a kernel that meets no site which needs its traits.
    pub fn without_traits(self) -> CoupledTerms {
        CoupledTerms { traits: false, media: false, scalar_rules: ScalarRules::default(), ..self }
    }
}

/// In a problem with a scalar: whether the flow's flags do not tell all that a kernel must know of a site.
pub fn needs_traits(row: &GeometryRow, x: usize) -> bool {
    if row.scalar.medium_at(x) != 0 {
        return true;
    }
    let along_axes = link_bit(SCALAR_Q) - 1;
    let flags = row.scalar.flags_at(x);
    !row.is_solid(x) && (flags != row.flags_at(x) & along_axes || (flags != 0 && !row.scalar.links_at(x).is_empty()))
}

/// The shaders' `Coupling`, up to its media.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CouplingReals {
    buoyancy: [f64; 2],
    bounds: [f64; 2],
    pair_weight: f64,
    damping: f64,
    viscosity_limits: [f64; 2],
    stress_gain: f64,
    base: f64,
    exponent: f64,
    scale: f64,
    floor: f64,
    pace: f64,
    unused: [f64; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MediumReals {
    rates: RateReals,
    drag: f64,
    shrink: f64,
    regain: f64,
    own_drag_share: f64,
    mobility: f64,
    per_capacity: f64,
    flux_keep: f64,
    spread_keep: f64,
    slack: f64,
    capacity: f64,
    braked_square: f64,
    braked_odd_gain: f64,
}

/// Of one `Coupling` with so many `media`.
pub fn coupling_bytes(media: usize, precision: Precision) -> usize {
    size_in_reals::<CouplingReals>(precision) + media * size_in_reals::<MediumReals>(precision)
}

/// One `Coupling`, while the flow has this `model`.
pub fn coupling(physics: &Physics, model: Model, precision: Precision) -> Vec<u8> {
    let scalar = physics.scalar().unwrap_or(ScalarModel::INERT);
    let shear = model.rheology.map(|rheology| rheology.constants(model.viscosity())).unwrap_or_default();
    let reals = CouplingReals {
        buoyancy: scalar.buoyancy,
        bounds: scalar.bounds,
        pair_weight: 2.0 * scalar.weight,
        damping: scalar.damping(),
        viscosity_limits: shear.limits,
        stress_gain: shear.stress_gain,
        base: shear.base,
        exponent: shear.exponent,
        scale: shear.scale,
        floor: shear.floor,
        pace: shear.pace,
        unused: [0.0; 2],
    };
    let mut bytes = Vec::new();
    push_record(&mut bytes, precision, reals);
    for medium in physics.media_constants(model, precision.arithmetic()) {
        let reals = MediumReals {
            rates: RateReals::of(&medium.flow),
            drag: medium.drag,
            shrink: medium.shrink,
            regain: medium.regain,
            own_drag_share: medium.own_drag_share,
            mobility: if medium.is_still { 0.0 } else { 1.0 },
            per_capacity: medium.per_capacity,
            flux_keep: medium.flux_keep,
            spread_keep: medium.spread_keep,
            slack: medium.slack,
            capacity: 1.0 / medium.per_capacity,
            braked_square: medium.braked_square,
            braked_odd_gain: medium.braked_odd_gain,
        };
        push_record(&mut bytes, precision, reals);
    }
    bytes
}
