// Streaming into one site, boundaries included. docs/method.md has the formulas.
//
// The kernel supplies the type `Place` and `previous(place, offset, i)`, which is moving
// population i of the last step at an offset from the site.

const BLEND = 0u;
const WALL = 1u;
const DRAIN = 2u;
const PRESSURE = 3u;
const OUTLET = 4u;

// The places of a link's weights.
const TAP = 0u;
const OWN = 1u;
const TAP_OPPOSITE = 2u;
const REACH = 3u;

// A link's code, from its lowest bit: direction (4 bits), tap (4), rule (3), the direction's
// vector (2 and 2), the tap's offset (2 and 2), and whether the site has more links (1).
fn link_direction(link: Link) -> u32 {
    return link.code & 15u;
}

fn link_rule(link: Link) -> u32 {
    return (link.code >> 8u) & 7u;
}

fn link_vector(link: Link, first_bit: u32) -> vec2i {
    return vec2i((vec2u(link.code) >> vec2u(first_bit, first_bit + 2u)) & vec2u(3u)) - 1;
}

fn is_last(link: Link) -> bool {
    return (link.code >> 19u) == 0u;
}

fn opposite(i: u32) -> u32 {
    return ((i - 1u) ^ 1u) + 1u;
}

fn lattice_weight(i: u32) -> Real {
    return select(Real(1.0 / 36.0), Real(1.0 / 9.0), i < 5u);
}

fn moving_populations(place: Place, offset: vec2i) -> Populations {
    var f: Populations;
    for (var i = 1u; i < 9u; i++) { // unrolled
        f[i] = previous(place, offset, i);
    }
    return f;
}

fn link_tap(link: Link) -> u32 {
    return (link.code >> 4u) & 15u;
}

fn link_value(link: Link, level: u32) -> Real {
    return link.constant + link.scale * signal(level, link.signal);
}

// Indexing f by a variable would move it out of registers, for every site.
fn with_population(populations: Populations, i: u32, value: Real) -> Populations {
    var f = populations;
    for (var k = 1u; k < 9u; k++) { // unrolled
        f[k] = select(f[k], value, i == k);
    }
    return f;
}

// The outlet links of a site, summed with their lattice weights.
struct Opening {
    directions: u32,
    mass: Real,
    inward: Vector,
    pull: Real,
    reach: Real,
    excess: Real,
    spread: Real,
}

// Adds to the outlet's populations what keeps the incoming wave as it was. `excess` and `j` are the
// site's density and momentum a step earlier.
fn absorb(arrived: Populations, excess: Real, j: Vector, opening: Opening, acceleration: Vector) -> Populations {
    let push = sqrt(dot(opening.inward, opening.inward));
    let normal = opening.inward / -max(push, 1e-6);
    let old_flux = dot(normal, j - acceleration * inertia(excess));
    let speed = SOUND_SPEED + old_flux;
    let rise = speed * (excess_density(arrived) - excess) - (dot(normal, momentum(arrived)) - old_flux);
    let per_mass = 1.0 / opening.mass;
    let pull = opening.pull * per_mass;
    let drive = rise + model().outlet_speed * opening.spread + pull * (excess - opening.excess * per_mass);
    let density_step = -drive / (speed * opening.mass + push + pull * opening.reach * per_mass);
    var f = arrived;
    for (var i = 1u; i < 9u; i++) { // unrolled
        f[i] += select(Real(0.0), lattice_weight(i) * density_step, (opening.directions & (1u << i)) != 0u);
    }
    return f;
}

// The links from `first_link` on, which read the momentum of sites. `rest` is the rest population a step earlier.
fn apply_open_links(streamed: Populations, rest: Real, place: Place, first_link: u32, level: u32, acceleration: Vector) -> Populations {
    var f = streamed;
    var own = moving_populations(place, vec2i());
    own[0] = rest;
    let j = momentum(own);
    let excess = excess_density(own);
    var opening = Opening();
    var index = first_link;
    loop {
        let link = links[index];
        let i = link_direction(link);
        let offset = link_vector(link, 15u);
        let value = link_value(link, level);
        let is_straight = i < 5u;
        var arriving = previous(place, select(offset, vec2i(), is_straight), link_tap(link));
        var change = Vector();
        if !is_straight {
            change = momentum(moving_populations(place, offset)) - j;
        }
        let c = Vector(link_vector(link, 11u));
        let w = lattice_weight(i);
        if link_rule(link) == OUTLET {
            opening.directions |= 1u << i;
            opening.mass += w;
            opening.inward += w * c;
            opening.pull += w * link.weights[TAP];
            opening.reach += w * link.weights[REACH];
            opening.excess += w * value;
            opening.spread += dot(Vector(offset), select(0.5 * change, -j, is_straight));
        } else {
            let bounced = previous(place, vec2i(), opposite(i));
            let inward = c + Vector(offset);
            if link_rule(link) == PRESSURE {
                let u = (j + 0.5 * change) / inertia(value) - 0.5 * acceleration;
                let even = value + inertia(value) * (4.5 * dot(c, u) * dot(c, u) - 1.5 * dot(u, u));
                arriving = w * (2.0 * even + model().pressure_shear * dot(inward, change)) - bounced;
            } else {
                let outflow = max(-dot(inward, j + 0.5 * change), link.weights[TAP]);
                let shift = min(1.0 - link.weights[TAP] / outflow, 0.5) * (arriving - bounced - value);
                arriving = bounced + value + shift;
                f[0] -= shift;
            }
        }
        f = with_population(f, i, arriving);
        if is_last(link) {
            break;
        }
        index++;
    }
    if opening.directions != 0u {
        return absorb(f, excess, j, opening, acceleration);
    }
    return f;
}

// A site's links of walls come first. They have a loop of their own, with no branch and few registers,
// because the slowest site holds up its whole tile.
fn apply_links(streamed: Populations, place: Place, first_link: u32, level: u32, acceleration: Vector) -> Populations {
    var f = streamed;
    var index = first_link;
    loop {
        let link = links[index];
        if OPEN_SIDES && link_rule(link) > WALL {
            break;
        }
        let i = link_direction(link);
        let offset = link_vector(link, 15u);
        let bounced = previous(place, vec2i(), opposite(i));
        // What moves away from a wall has the wall's push in it already.
        let pushed = bounced + link_value(link, level);
        let shift = link.weights[TAP] * (previous(place, offset, link_tap(link)) - bounced)
            + link.weights[OWN] * (previous(place, vec2i(), i) - pushed)
            + link.weights[TAP_OPPOSITE] * (previous(place, offset, opposite(link_tap(link))) - pushed);
        f[0] -= select(shift, Real(0.0), link_rule(link) == BLEND);
        f = with_population(f, i, pushed + shift);
        if is_last(link) {
            return f;
        }
        index++;
    }
    return apply_open_links(f, streamed[0], place, index, level, acceleration);
}

// The populations that arrive at a site, in the step that is `level` steps into the pass.
fn gather(place: Place, rest: Real, site_flags: u32, level: u32, acceleration: Vector) -> Populations {
    var f: Populations;
    f[0] = rest;
    for (var i = 1u; i < 9u; i++) { // unrolled
        f[i] = previous(place, -C[i], i);
    }
    if site_flags == 0u {
        return f;
    }
    for (var i = 1u; i < 9u; i++) { // unrolled
        if is_blocked(site_flags, i) {
            f[i] = previous(place, vec2i(), OPPOSITE[i]);
        }
    }
    if RULED && site_flags >> LINK_SHIFT != 0u {
        return apply_links(f, place, (site_flags >> LINK_SHIFT) - 1u, level, acceleration);
    }
    return f;
}
