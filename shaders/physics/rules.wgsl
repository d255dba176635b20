// Streaming into one site, boundaries included. docs/method.md has the formulas.
//
// The kernel supplies the type `Place` and `previous(place, offset, i)`, which is moving
// population i of the last step at an offset from the site.

const BLEND = 0u;
const WALL = 1u;
const DRAIN = 2u;
const PRESSURE = 3u;
const OUTLET = 4u;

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

// Adds to the outlet's populations what keeps the incoming wave as it was.
fn absorb(arrived: Populations, own: Populations, opening: Opening, acceleration: Vector) -> Populations {
    let push = sqrt(dot(opening.inward, opening.inward));
    let normal = opening.inward / -max(push, 1e-6);
    let excess = excess_density(own);
    let old_flux = dot(normal, momentum(own) - acceleration * inertia(excess));
    let speed = SOUND_SPEED + old_flux;
    let rise = speed * (excess_density(arrived) - excess) - (dot(normal, momentum(arrived)) - old_flux);
    let pull = opening.pull / opening.mass;
    let drive = rise + model().outlet_speed * opening.spread + pull * (excess - opening.excess / opening.mass);
    let density_step = -drive / (speed * opening.mass + push + pull * opening.reach / opening.mass);
    var f = arrived;
    for (var i = 1u; i < 9u; i++) { // unrolled
        f[i] += select(Real(0.0), lattice_weight(i) * density_step, (opening.directions & (1u << i)) != 0u);
    }
    return f;
}

fn apply_links(streamed: Populations, place: Place, first_link: u32, level: u32, acceleration: Vector) -> Populations {
    var f = streamed;
    var opening = Opening();
    var own = moving_populations(place, vec2i());
    own[0] = f[0];
    let j = momentum(own);
    var index = first_link;
    loop {
        let link = links[index];
        let i = link_direction(link);
        let offset = link_vector(link, 15u);
        let value = link.constant + link.scale * signal(level, link.signal);
        let bounced = previous(place, vec2i(), opposite(i));
        let rule = link_rule(link);
        let tap = (link.code >> 4u) & 15u;
        var arriving = previous(place, offset, tap);
        var weight = link.weight;
        if OPEN_SIDES && rule > WALL {
            var change = Vector();
            if i > 4u && any(offset != vec2i()) {
                change = momentum(moving_populations(place, offset)) - j;
            }
            let c = Vector(link_vector(link, 11u));
            let inward = c + Vector(offset);
            let w = lattice_weight(i);
            if rule == OUTLET {
                opening.directions |= 1u << i;
                opening.mass += w;
                opening.inward += w * c;
                opening.pull += w * link.weight;
                opening.reach += w * link.own_weight;
                opening.excess += w * value;
                opening.spread += dot(Vector(offset), select(0.5 * change, -j, i < 5u));
                if i < 5u {
                    arriving = previous(place, vec2i(), i);
                }
            } else if rule == PRESSURE {
                let u = (j + 0.5 * change) / inertia(value) - 0.5 * acceleration;
                let even = value + inertia(value) * (4.5 * dot(c, u) * dot(c, u) - 1.5 * dot(u, u));
                arriving = w * (2.0 * even + model().pressure_shear * dot(inward, change)) - bounced;
            } else {
                let outflow = -dot(inward, j + 0.5 * change);
                weight = min(1.0 - link.weight / max(outflow, link.weight), 0.5);
            }
        }
        // What moves away from a wall has the wall's push in it already.
        let pushed = bounced + value;
        if !OPEN_SIDES || rule <= DRAIN {
            var shift = weight * (arriving - select(bounced, pushed, rule == DRAIN));
            if rule == WALL {
                shift += link.own_weight * (previous(place, vec2i(), i) - pushed)
                    + link.opposite_weight * (previous(place, offset, opposite(tap)) - pushed);
            }
            arriving = pushed + shift;
            f[0] -= select(shift, Real(0.0), rule == BLEND);
        }
        // Indexing f by a variable would move it out of registers, for every site.
        for (var k = 1u; k < 9u; k++) { // unrolled
            f[k] = select(f[k], arriving, i == k);
        }
        index++;
        if is_last(link) {
            break;
        }
    }
    if OPEN_SIDES && opening.directions != 0u {
        return absorb(f, own, opening, acceleration);
    }
    return f;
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
