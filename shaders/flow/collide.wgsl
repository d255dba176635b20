// What all of the flow's collisions share. Each supplies `odd_time`, `relax` and `relax_under_drag`, from its files in
// collisions/.

// The relaxation, as the factors that a pair's sum and difference are multiplied by.
struct Rates {
    // (1 - 1/tau) / 2, and 1 / (9 tau).
    even_keep: Real,
    even_gain: Real,
    // (1 - 1/odd_time) / 2, and 1 / (3 odd_time).
    odd_keep: Real,
    odd_gain: Real,
    // The rest follow from those, but a kernel that is short of registers would work them out again at every site.
    // 1 / (2 tau), and a quarter of it.
    axial_square_gain: Real,
    diagonal_square_gain: Real,
    // 2 tau - 1, and odd_time - 1/2.
    even_force_gain: Real,
    odd_force_gain: Real,
}

// The moments before collision. The momentum j and the velocity u include half of the force.
struct Moments {
    excess: Real,
    j: Vector,
    u: Vector,
    force: Vector,
}

// The stress beyond equilibrium: xx less yy, and xy.
fn stress(f: FlowPopulations, site: Moments) -> Vector {
    let u = site.u;
    let lag = u * (site.force - site.j);
    let shear = (f[5] + f[6]) - (f[7] + f[8]) - u.x * site.j.y + 0.5 * dot(u, site.force.yx);
    return Vector((f[1] + f[2]) - (f[3] + f[4]) + lag.x - lag.y, shear);
}

// N² + 4 T², which goes with the square of the shear rate.
fn squared_stress(f: FlowPopulations, site: Moments) -> Real {
    let viscous = stress(f, site);
    return fma(viscous.x, viscous.x, 4.0 * viscous.y * viscous.y);
}

// The rates with Smagorinsky's eddy viscosity.
fn eddy_rates(f: FlowPopulations, site: Moments) -> Rates {
    let size = sqrt(squared_stress(f, site)) / inertia(site.excess);
    return rates_at(0.5 * (model().tau + sqrt(fma(model().eddy, size, model().tau * model().tau))));
}

fn rates_at(tau: Real) -> Rates {
    var rates: Rates;
    rates.even_keep = 0.5 - 0.5 / tau;
    rates.even_gain = (1.0 / 9.0) / tau;
    rates.odd_gain = (1.0 / 3.0) / odd_time(tau);
    rates.odd_keep = 0.5 - 1.5 * rates.odd_gain;
    rates.axial_square_gain = 4.5 * rates.even_gain;
    rates.diagonal_square_gain = 0.25 * rates.axial_square_gain;
    rates.even_force_gain = 2.0 * tau - 1.0;
    rates.odd_force_gain = odd_time(tau) - 0.5;
    return rates;
}

fn fluid_rates() -> Rates {
    return Rates(
        model().even_keep,
        model().even_gain,
        model().odd_keep,
        model().odd_gain,
        model().axial_square_gain,
        model().diagonal_square_gain,
        model().even_force_gain,
        model().odd_force_gain,
    );
}

// `push` is the acceleration without the drag.
fn moments_before_collision(f: FlowPopulations, push: Vector, medium: Medium) -> Moments {
    var site = Moments(excess_density(f), momentum(f), Vector(), Vector());
    if FORCED || BUOYANT {
        site.force = push * inertia(site.excess);
        site.j += 0.5 * site.force;
    }
    if DRAG {
        // It acts on the velocity that it leaves, so any strength is stable.
        site.j *= medium.shrink;
        site.force = select(-medium.drag * site.j, fma(Vector(-medium.drag), site.j, site.force), FORCED || BUOYANT);
    }
    site.u = site.j;
    if COMPRESSIBLE {
        site.u *= 1.0 / inertia(site.excess);
    }
    return site;
}
