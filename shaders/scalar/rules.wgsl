// The rules on the scalar's links: `ScalarLink` of src/geometry/scalar/link.rs. They read only the site's own
// populations and those that have arrived, so every kernel applies them in place.
//
// A site's record has a word for each number of a rule, with a component for each link. src/gpu/scalar_records.rs
// writes them.

const SENT_WORD = 0u;
const VALUE_WORDS = 1u;
const KEPT_WORD = 4u;
const BEHIND_WORD = 5u;
const SPEED_WORDS = 6u;
const CROSSES_SIDE_WORD = 9u;
const CARRIED_IN_WORD = 10u;
const CONDUCTANCE_WORD = 11u;
const SCALAR_RECORD_WORDS = 12u;

fn scalar_record(traits: u32) -> u32 {
    return SCALAR_RECORD_WORDS * ((traits >> SCALAR_RECORD_BIT) - 1u);
}

// Of the three words from `first` on: the constants, the scales and their signals.
fn link_values(first: u32, level: u32) -> vec4<Real> {
    if !SCALAR_SIGNALS {
        return records[first];
    }
    let index = vec4u(records[first + 2u]);
    let now = vec4(signal(level, index.x), signal(level, index.y), signal(level, index.z), signal(level, index.w));
    return fma(records[first + 1u], now, records[first]);
}

// The mass that the flow's three links through each face of the cell have brought.
fn mass_through_faces(arrived: Populations, own: Populations) -> vec4<Real> {
    let straight = vec4(arrived[1] - own[2], arrived[2] - own[1], arrived[3] - own[4], arrived[4] - own[3]);
    let diagonal = vec4(arrived[5] - own[6], arrived[6] - own[5], arrived[7] - own[8], arrived[8] - own[7]);
    return straight + (diagonal.xyxy + diagonal.zwwz);
}

// In `arrived`, the scalar's blocked links have bounced back, and the flow's have had their rules. `own` is what left
// the site.
fn apply_scalar_rules(arrived: Populations, own: Populations, traits: u32, level: u32) -> Populations {
    let record = scalar_record(traits);
    let bounced = scalar_links(arrived);
    var added = link_values(record + VALUE_WORDS, level);
    if SCALAR_CARRIED {
        let crosses_side = records[record + CROSSES_SIDE_WORD] != vec4<Real>();
        let speed = select(link_values(record + SPEED_WORDS, level), mass_through_faces(arrived, own), crosses_side);
        let scalar = vec4(stored_scalar(own, medium_of(traits)));
        let diffusing = fma(vec4(Real(-0.5)), abs(speed), records[record + CONDUCTANCE_WORD]);
        let gain = max(speed, vec4<Real>()) + max(diffusing, vec4<Real>());
        let is_carried_in = records[record + CARRIED_IN_WORD] != vec4<Real>();
        added = fma(speed, scalar, select(added, gain * (added - scalar), is_carried_in));
    }
    // A link without a rule has a weight of 1 here, and nothing else.
    var ruled = fma(records[record + SENT_WORD], bounced, added);
    if SCALAR_CURVES {
        ruled = fma(records[record + KEPT_WORD], scalar_links(own), ruled);
        ruled = fma(records[record + BEHIND_WORD], bounced.yxwz, ruled);
    }
    return with_scalar_links(arrived, ruled);
}

// What comes in through the link in `direction`: the scalar, and the fluid that a surface blows. Direction 0 is no
// link.
fn scalar_inflow(arrived: Populations, own: Populations, traits: u32, direction: u32) -> Vector {
    if direction == 0u {
        return Vector();
    }
    var blown = vec4<Real>();
    if SCALAR_CARRIED && has_scalar_rules(traits) {
        blown = link_values(scalar_record(traits) + SPEED_WORDS, 0u);
    }
    let inflows = scalar_links(arrived) - scalar_links(own).yxwz;
    return Vector(inflows[direction - 1u], blown[direction - 1u]);
}
