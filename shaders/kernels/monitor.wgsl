// Sums over sites, probes, the surfaces of bodies and open sides, a workgroup for each job.
//
// Every sum is taken in a fixed order and the host adds the jobs up, so readings are repeatable.
// src/gpu/monitor/jobs.rs makes the jobs. One with no entries sums a run of sites.
// The argument is where the results start, since those of several readings go to the host together.

alias Output = Real;

// The numbers that a job gives: those of `Sums`, in order.
const RESULTS = 9u;
// What a job's entries belong to, if not to an ordinary side.
const SURFACE = 0u;
const DRAINING_SIDE = 2u;
const PROBE = 3u;
// An entry is a site's offset from the job's first, above this many bits for its links.
const ENTRY_LINK_BITS = 8u;
// A density that is this far from rest has blown up, and so has a speed of a cell a step.
const MAX_EXCESS_DENSITY = 100.0;

struct Sums {
    // Sites: excess density, ux, uy, energy. Surfaces: fx, fy, torque about the first site.
    // Sides: the mass that comes in, the excess density at the side, the number of sites.
    good: vec4<Real>,
    // The sites that have blown up: their number, and the sums of their x and y.
    bad: vec3<Real>,
    // The largest squared speed, and how far past the first site it is.
    peak: Vector,
}

var<workgroup> partial: array<Sums, WORKGROUP>;

fn combined(a: Sums, b: Sums) -> Sums {
    return Sums(a.good + b.good, a.bad + b.bad, select(a.peak, b.peak, b.peak.x > a.peak.x));
}

// By its bits, because a compiler may assume that no number is NaN.
fn is_below(value: Real, limit: f32) -> bool {
    return (bitcast<u32>(f32(value)) & 0x7fffffffu) < bitcast<u32>(limit);
}

fn of_site(first: u32, offset: u32) -> Sums {
    var sums = Sums();
    let site = first + offset;
    let moments = moments_at(site);
    if place_of(site).x >= NX || (flags_at(site) & SOLID) != 0u {
        return sums;
    }
    let speed_squared = dot(moments.yz, moments.yz);
    if is_below(speed_squared, 1.0) && is_below(moments.x, MAX_EXCESS_DENSITY) {
        sums.good = vec4(moments, 0.5 * inertia(moments.x) * speed_squared);
        sums.peak = Vector(speed_squared, Real(offset));
    } else {
        sums.bad = vec3(Real(1.0), Vector(place_of(site)));
    }
    return sums;
}

// A probe's entry is a site, and its weight in two parts.
fn of_probe(entry: vec4u) -> Sums {
    let weight = Real(bitcast<f32>(entry.y)) + Real(bitcast<f32>(entry.z));
    var sums = Sums();
    sums.good = weight * of_site(entry.x, 0u).good;
    return sums;
}

// The momentum that a site gives a body through the entry's links: what it sends, less what comes back.
fn of_surface(first: u32, entry: u32) -> Sums {
    let site = first + (entry >> ENTRY_LINK_BITS);
    let sent = populations_at(site);
    let returned = gather(place_of(site), sent, flags_at(site), 0u, Vector());
    var force = Vector();
    for (var i = 1u; i < FLOW_WIDTH; i++) { // unrolled
        if is_blocked(entry, i) {
            force -= Vector(C[i]) * (sent[OPPOSITE[i]] + returned[i]);
        }
    }
    let arm = Vector(place_of(site)) - Vector(place_of(first));
    var sums = Sums();
    sums.good = vec4(force, arm.x * force.y - arm.y * force.x, 0.0);
    return sums;
}

// The mass that comes in through the entry's links, and the density extrapolated to their side.
fn of_side(first: u32, entry: u32, drains: bool) -> Sums {
    let site = first + (entry >> ENTRY_LINK_BITS);
    let sent = populations_at(site);
    let returned = gather(place_of(site), sent, flags_at(site), 0u, acceleration_at(site, 0u));
    var sums = Sums();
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
    var sums = Sums();
    if entries == 0u {
        for (var k = thread; k < count; k += WORKGROUP) {
            sums = combined(sums, of_site(first_site, k));
        }
    } else if kind == PROBE {
        for (var k = thread; k < count; k += WORKGROUP) {
            sums = combined(sums, of_probe(work[entries + k]));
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
    partial[thread] = sums;
    for (var half = WORKGROUP / 2u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if thread < half {
            partial[thread] = combined(partial[thread], partial[thread + half]);
        }
    }
    if thread == 0u && count > 0u {
        let all = partial[0];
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
    }
}
