// Sums over sites, probes, the surfaces of bodies and open sides, a workgroup for each job.
//
// Every sum is taken in a fixed order and the host adds the jobs up, so readings are repeatable.
// src/gpu/monitor/jobs.rs makes the jobs. One with no entries sums a run of sites.
// The argument is where the results start, since those of several readings go to the host together.

alias Output = Real;

// The numbers that a job gives: those of `Sums`, in order.
const RESULTS = select(9u, 13u, SCALAR || RHEOLOGY);
// What a job's entries belong to, if not to an ordinary side.
const SURFACE = 0u;
const DRAINING_SIDE = 2u;
const PROBE = 3u;
const POROUS = 4u;
const EXCHANGE = 5u;
// An entry is a site's offset from the job's first, above this many bits for its links.
const ENTRY_LINK_BITS = 8u;
// A density that is this far from rest has blown up, and so has a speed of a cell a step.
const MAX_EXCESS_DENSITY = 100.0;
const MAX_SCALAR = 1e9;

struct Sums {
    // Sites: excess density, ux, uy, energy. Surfaces: fx, fy, torque about the first site.
    // Sides: the mass that comes in, the excess density at the side, the number of sites.
    // Exchanges: the scalar that comes in, the fluid that is blown in, the scalar on the surface.
    good: vec4<Real>,
    // The sites that have blown up: their number, and the sums of their x and y.
    bad: vec3<Real>,
    // The largest squared speed, and how far past the first site it is.
    peak: Vector,
    // Sites: the scalar times the capacity, and the capacity. Probes: the scalar and the viscosity.
    coupled: Vector,
    // The scalar's lowest and highest value.
    extremes: Vector,
}

fn no_sums() -> Sums {
    return Sums(vec4<Real>(), vec3<Real>(), Vector(), Vector(), Vector(MAX_SCALAR, -MAX_SCALAR));
}

struct FlowSums {
    good: vec4<Real>,
    bad: vec3<Real>,
    peak: Vector,
}

// The threads' sums. A plain flow keeps less, which makes a reading quicker.
var<workgroup> partial: array<FlowSums, WORKGROUP>;
var<workgroup> partial_coupled: array<vec4<Real>, select(1u, WORKGROUP, SCALAR || RHEOLOGY)>;

fn keep_sums(thread: u32, sums: Sums) {
    partial[thread] = FlowSums(sums.good, sums.bad, sums.peak);
    if SCALAR || RHEOLOGY {
        partial_coupled[thread] = vec4(sums.coupled, sums.extremes);
    }
}

fn kept_sums(thread: u32) -> Sums {
    let flow = partial[thread];
    var coupled = vec4<Real>();
    if SCALAR || RHEOLOGY {
        coupled = partial_coupled[thread];
    }
    return Sums(flow.good, flow.bad, flow.peak, coupled.xy, coupled.zw);
}

fn combined(a: Sums, b: Sums) -> Sums {
    let peak = select(a.peak, b.peak, b.peak.x > a.peak.x);
    let extremes = Vector(min(a.extremes.x, b.extremes.x), max(a.extremes.y, b.extremes.y));
    return Sums(a.good + b.good, a.bad + b.bad, peak, a.coupled + b.coupled, extremes);
}

// By its bits, because a compiler may assume that no number is NaN.
fn is_below(value: Real, limit: f32) -> bool {
    return (bitcast<u32>(f32(value)) & 0x7fffffffu) < bitcast<u32>(limit);
}

fn of_site(first: u32, offset: u32) -> Sums {
    var sums = no_sums();
    let site = first + offset;
    let found = site_at(site);
    if place_of(site).x >= NX || !holds_scalar(flags_at(site), traits_at(site)) {
        return sums;
    }
    let is_fluid = (flags_at(site) & SOLID) == 0u;
    let speed_squared = dot(found.velocity, found.velocity);
    let is_flow_good = is_below(speed_squared, 1.0) && is_below(found.excess, MAX_EXCESS_DENSITY);
    if (is_fluid && !is_flow_good) || (SCALAR && !is_below(found.scalar, MAX_SCALAR)) {
        sums.bad = vec3(Real(1.0), Vector(place_of(site)));
        return sums;
    }
    if is_fluid {
        sums.good = vec4(flow_moments(found), 0.5 * inertia(found.excess) * speed_squared);
        sums.peak = Vector(speed_squared, Real(offset));
    }
    if SCALAR {
        sums.coupled = medium_of(traits_at(site)).capacity * Vector(found.scalar, 1.0);
        sums.extremes = Vector(found.scalar);
    }
    return sums;
}

// A number that is stored as the sum of two f32.
fn joined(parts: vec2u) -> Real {
    return Real(bitcast<f32>(parts.x)) + Real(bitcast<f32>(parts.y));
}

// A probe's entry is a site, and its weight.
fn of_probe(entry: vec4u) -> Sums {
    let weight = joined(entry.yz);
    let found = site_at(entry.x);
    var sums = no_sums();
    sums.good = weight * of_site(entry.x, 0u).good;
    // Just inside a moving body, the state continues that of the fluid.
    if (flags_at(entry.x) & SOLID) != 0u && !is_fixed_solid(flags_at(entry.x)) {
        sums.good = weight * vec4(flow_moments(found), 0.0);
    }
    sums.coupled = weight * Vector(found.scalar, found.viscosity);
    return sums;
}

// The populations that will arrive at a site in the next step.
fn arriving_at(site: u32, sent: Populations) -> Populations {
    return gather(place_of(site), sent, flags_at(site), traits_at(site), 0u, drive_at(site, 0u));
}

// A `force` on `site`, with its torque about the site `first`.
fn load(first: u32, site: u32, force: Vector) -> Sums {
    let arm = Vector(place_of(site)) - Vector(place_of(first));
    var sums = no_sums();
    sums.good = vec4(force, arm.x * force.y - arm.y * force.x, 0.0);
    return sums;
}

// What the fluid at a site exerts on the porous body that it is in.
fn of_porous_site(first: u32, entry: u32) -> Sums {
    let site = first + (entry >> ENTRY_LINK_BITS);
    let found = site_at(site);
    let medium = medium_of(traits_at(site));
    return load(first, site, inertia(found.excess) * medium.own_drag_share * medium.drag * found.velocity);
}

// An `ExchangeLink` takes two items: its site, its signal above its direction, and its site's weight; then the constant
// and the scale of what is known.
fn of_exchange(link: vec4u, known: vec4u) -> Sums {
    let site = link.x;
    let sent = populations_at(site);
    let inflow = scalar_inflow(arriving_at(site, sent), sent, traits_at(site), link.y % 8u);
    let known_part = joined(known.xy) + joined(known.zw) * signal(0u, link.y / 8u);
    var sums = no_sums();
    sums.good = vec4(inflow, joined(link.zw) * site_at(site).scalar + known_part, 0.0);
    return sums;
}

// The momentum that a site gives a body through the entry's links: what it sends, less what comes back.
fn of_surface(first: u32, entry: u32) -> Sums {
    let site = first + (entry >> ENTRY_LINK_BITS);
    let sent = populations_at(site);
    let returned = arriving_at(site, sent);
    var force = Vector();
    for (var i = 1u; i < FLOW_WIDTH; i++) { // unrolled
        if is_blocked(entry, i) {
            force -= Vector(C[i]) * (sent[OPPOSITE[i]] + returned[i]);
        }
    }
    return load(first, site, force);
}

// The mass that comes in through the entry's links, and the density extrapolated to their side.
fn of_side(first: u32, entry: u32, drains: bool) -> Sums {
    let site = first + (entry >> ENTRY_LINK_BITS);
    let sent = populations_at(site);
    let returned = arriving_at(site, sent);
    var sums = no_sums();
    sums.good.x = select(Real(0.0), returned[0] - sent[0], drains);
    for (var i = 1u; i < FLOW_WIDTH; i++) { // unrolled
        if is_blocked(entry, i) {
            sums.good.x += returned[i] - sent[OPPOSITE[i]];
        }
    }
    // The links along the axes.
    for (var i = 1u; i < 5u; i++) { // unrolled
        if is_blocked(entry, i) {
            let inward = select(C[i], vec2i(), is_blocked(flags_at(site), OPPOSITE[i]));
            let place = place_of(site);
            let inner = site_index(Place(wrap(place.x, inward.x, NX), wrap(place.y, inward.y, ROWS)));
            sums.good.y += 1.5 * excess_density(flow_of(sent)) - 0.5 * excess_density(flow_of(populations_at(inner)));
            sums.good.z += 1.0;
        }
    }
    return sums;
}

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let item = group_index(group, groups);
    let job = work[item];
    let first_site = job.x;
    let count = job.y;
    let entries = job.z;
    let kind = job.w;
    enter(first_site / PITCH);
    var sums = no_sums();
    if entries == 0u {
        for (var k = thread; k < count; k += WORKGROUP) {
            sums = combined(sums, of_site(first_site, k));
        }
    } else if kind == PROBE {
        for (var k = thread; k < count; k += WORKGROUP) {
            sums = combined(sums, of_probe(work[entries + k]));
        }
    } else if SCALAR && kind == EXCHANGE {
        for (var k = thread; k < count; k += WORKGROUP) {
            sums = combined(sums, of_exchange(work[entries + 2u * k], work[entries + 2u * k + 1u]));
        }
    } else if DRAG && kind == POROUS {
        for (var k = thread; k < count; k += WORKGROUP) {
            sums = combined(sums, of_porous_site(first_site, work[entries + k / 4u][k % 4u]));
        }
    } else if kind != SURFACE {
        for (var k = thread; k < count; k += WORKGROUP) {
            sums = combined(sums, of_side(first_site, work[entries + k / 4u][k % 4u], kind == DRAINING_SIDE));
        }
    } else {
        for (var k = thread; k < count; k += WORKGROUP) {
            sums = combined(sums, of_surface(first_site, work[entries + k / 4u][k % 4u]));
        }
    }
    keep_sums(thread, sums);
    for (var half = WORKGROUP / 2u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if thread < half {
            keep_sums(thread, combined(kept_sums(thread), kept_sums(thread + half)));
        }
    }
    if thread == 0u && count > 0u {
        let all = kept_sums(0u);
        let first = argument() + RESULTS * item;
        destination[first + 0u] = all.good.x;
        destination[first + 1u] = all.good.y;
        destination[first + 2u] = all.good.z;
        destination[first + 3u] = all.good.w;
        destination[first + 4u] = all.bad.x;
        destination[first + 5u] = all.bad.y;
        destination[first + 6u] = all.bad.z;
        destination[first + 7u] = all.peak.x;
        destination[first + 8u] = all.peak.y;
        if SCALAR || RHEOLOGY {
            destination[first + 9u] = all.coupled.x;
            destination[first + 10u] = all.coupled.y;
            destination[first + 11u] = all.extremes.x;
            destination[first + 12u] = all.extremes.y;
        }
    }
}
