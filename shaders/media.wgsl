// What fills each site, and the numbers of the scalar, the drag and the rheology. src/gpu/coupling.rs writes them.
//
// If TRAITS, each site has a second word beside its flags: the scalar's four blocked links, then the site's medium, and
// then one more than the number of its scalar's record.

const TRAIT_LINKS = 15u;
const MEDIUM_BIT = 4u;
const MEDIUM_BITS = 6u;
const SCALAR_RECORD_BIT = MEDIUM_BIT + MEDIUM_BITS;

// `MediumConstants` of src/physics/medium.rs. It is a whole number of vectors long.
struct Medium {
    rates: Rates,
    drag: Real,
    shrink: Real,
    regain: Real,
    own_drag_share: Real,
    mobility: Real,
    per_capacity: Real,
    flux_keep: Real,
    spread_keep: Real,
    slack: Real,
    capacity: Real,
    braked_square: Real,
    braked_odd_gain: Real,
}

struct Coupling {
    // `ScalarRates` of src/physics/scalar_collision.rs.
    buoyancy: Vector,
    bounds: Vector,
    pair_weight: Real,
    damping: Real,
    // `ShearRates` of src/physics/rheology.rs.
    viscosity_limits: Vector,
    stress_gain: Real,
    base: Real,
    exponent: Real,
    scale: Real,
    floor: Real,
    pace: Real,
    unused: Vector,
    media: array<Medium, MEDIA_COUNT>,
}

// One for each member, unless no kernel reads it.
@group(0) @binding(9) var<uniform> couplings: array<Coupling, COUPLINGS>;

fn traits_at(site: u32) -> u32 {
    if TRAITS {
        return flags[PLANE + site];
    }
    return 0u;
}

fn medium_index(traits: u32) -> u32 {
    return select(0u, extractBits(traits, MEDIUM_BIT, MEDIUM_BITS), MEDIA);
}

fn medium_of(traits: u32) -> Medium {
    if !COUPLED {
        return Medium();
    }
    return couplings[member].media[medium_index(traits)];
}

// Whether a site is fluid, or a solid that conducts.
fn holds_scalar(site_flags: u32, traits: u32) -> bool {
    return (site_flags & SOLID) == 0u || medium_index(traits) != 0u;
}

// The word that says which links of plane `i` are blocked. Without traits, the scalar's are the flow's.
fn links_of_plane(site_flags: u32, traits: u32, i: u32) -> u32 {
    return select(site_flags, traits, TRAITS && i >= FLOW_WIDTH);
}

fn has_scalar_rules(traits: u32) -> bool {
    return SCALAR_RULES && (traits >> SCALAR_RECORD_BIT) != 0u;
}

// The acceleration without the drag, where the scalar has this value.
fn with_buoyancy(acceleration: Vector, scalar: Real) -> Vector {
    if !BUOYANT {
        return acceleration;
    }
    return fma(couplings[member].buoyancy, Vector(scalar), acceleration);
}
