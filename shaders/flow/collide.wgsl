// What all collisions share. One of trt.wgsl and central.wgsl supplies `relax`.

// The relaxation, as the factors that TRT multiplies by.
struct Rates {
    even_keep: Real,
    even_gain: Real,
    odd_keep: Real,
    odd_gain: Real,
}

// The moments before collision. Momentum and velocity include half of the force.
struct Flow {
    excess: Real,
    j: Vector,
    u: Vector,
    force: Vector,
}

// The stress beyond equilibrium: xx less yy, and xy.
fn stress(f: Populations, flow: Flow) -> Vector {
    let u = flow.u;
    let lag = u * (flow.force - flow.j);
    let shear = (f[5] + f[6]) - (f[7] + f[8]) - u.x * flow.j.y + 0.5 * dot(u, flow.force.yx);
    return Vector((f[1] + f[2]) - (f[3] + f[4]) + lag.x - lag.y, shear);
}

// The rates with Smagorinsky's eddy viscosity.
fn eddy_rates(f: Populations, flow: Flow) -> Rates {
    let s = stress(f, flow);
    let size = sqrt(s.x * s.x + 4.0 * s.y * s.y) / inertia(flow.excess);
    let tau = 0.5 * (model().tau + sqrt(model().tau * model().tau + model().eddy * size));
    let odd_gain = (1.0 / 3.0) / odd_time(tau);
    return Rates(0.5 - 0.5 / tau, (1.0 / 9.0) / tau, 0.5 - 1.5 * odd_gain, odd_gain);
}

fn collide(f: Populations, acceleration: Vector) -> Populations {
    var flow = Flow(excess_density(f), momentum(f), Vector(), Vector());
    if FORCED {
        flow.force = acceleration * inertia(flow.excess);
        flow.j += 0.5 * flow.force;
    }
    flow.u = flow.j;
    if COMPRESSIBLE {
        flow.u *= 1.0 / inertia(flow.excess);
    }
    if EDDIES {
        return relax(f, flow, eddy_rates(f, flow));
    }
    return relax(f, flow, Rates(model().even_keep, model().even_gain, model().odd_keep, model().odd_gain));
}
