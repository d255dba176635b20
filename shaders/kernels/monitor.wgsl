// Sums over sites, the surfaces of bodies and open sides, a workgroup for each job.
//
// Every sum is taken in a fixed order and the host adds the jobs up, so readings are repeatable.
// A job is its first site, its count, the place of its entries in `work` if it has any, and 1 if
// those are a side's, or 2 if the side drains.

alias Output = Real;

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
    if is_below(speed_squared, 1.0) && is_below(moments.x, 100.0) {
        sums.good = vec4(moments, 0.5 * inertia(moments.x) * speed_squared);
        sums.peak = Vector(speed_squared, Real(offset));
    } else {
        sums.bad = vec3(Real(1.0), Vector(place_of(site)));
    }
    return sums;
}

// An entry is a site's offset from the first, above eight bits for its links to the body.
fn of_surface(first: u32, entry: u32) -> Sums {
    let site = first + (entry >> 8u);
    let sent = populations_at(site);
    let returned = gather(place_of(site), sent[0], flags_at(site), 0u, Vector());
    var force = Vector();
    for (var i = 1u; i < 9u; i++) { // unrolled
        if is_blocked(entry, i) {
            force -= Vector(C[i]) * (sent[OPPOSITE[i]] + returned[i]);
        }
    }
    let arm = Vector(place_of(site)) - Vector(place_of(first));
    var sums = Sums();
    sums.good = vec4(force, arm.x * force.y - arm.y * force.x, 0.0);
    return sums;
}

// The same for the links that cross a side.
fn of_side(first: u32, entry: u32, drains: bool) -> Sums {
    let site = first + (entry >> 8u);
    let sent = populations_at(site);
    let returned = gather(place_of(site), sent[0], flags_at(site), 0u, acceleration_at(site, 0u));
    var sums = Sums();
    sums.good.x = select(Real(0.0), returned[0] - sent[0], drains);
    for (var i = 1u; i < 9u; i++) { // unrolled
        if is_blocked(entry, i) {
            sums.good.x += returned[i] - sent[OPPOSITE[i]];
        }
    }
    for (var i = 1u; i < 5u; i++) { // unrolled
        if is_blocked(entry, i) {
            let inward = select(C[i], vec2i(), is_blocked(flags_at(site), OPPOSITE[i]));
            let place = place_of(site);
            let inner = site_index(Place(wrap(place.x, inward.x, NX), wrap(place.y, inward.y, ROWS)));
            sums.good.y += 1.5 * excess_density(sent) - 0.5 * excess_density(populations_at(inner));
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
    enter(job.x / PITCH);
    var sums = Sums();
    if job.z == 0u {
        for (var k = thread; k < job.y; k += WORKGROUP) {
            sums = combined(sums, of_site(job.x, k));
        }
    } else if job.w != 0u {
        for (var k = thread; k < job.y; k += WORKGROUP) {
            sums = combined(sums, of_side(job.x, work[job.z + k / 4u][k % 4u], job.w == 2u));
        }
    } else {
        for (var k = thread; k < job.y; k += WORKGROUP) {
            sums = combined(sums, of_surface(job.x, work[job.z + k / 4u][k % 4u]));
        }
    }
    partial[thread] = sums;
    for (var half = WORKGROUP / 2u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if thread < half {
            partial[thread] = combined(partial[thread], partial[thread + half]);
        }
    }
    if thread == 0u && job.y > 0u {
        let all = partial[0];
        // Direct3D's compilers refuse what a bare `array(...)` is translated to.
        let values = Populations(
            all.good.x, all.good.y, all.good.z, all.good.w, all.bad.x, all.bad.y, all.bad.z, all.peak.x, all.peak.y,
        );
        for (var k = 0u; k < 9u; k++) { // unrolled
            destination[9u * item + k] = values[k];
        }
    }
}
