// A viscosity that follows the shear rate. It is a site's last plane. src/physics/rheology.rs has the same algebra.

fn stored_viscosity(f: Populations) -> Real {
    return f[WIDTH - 1u];
}

fn with_viscosity(populations: Populations, viscosity: Real) -> Populations {
    var f = populations;
    f[WIDTH - 1u] = viscosity;
    return f;
}

fn next_viscosity(last: Real, stress_squared: Real, site_inertia: Real) -> Real {
    let divisor = fma(last, Real(3.0), Real(0.5)) * site_inertia;
    let base = fma(couplings[member].stress_gain, stress_squared / (divisor * divisor), couplings[member].base);
    let wanted = fma(couplings[member].scale, power(base, couplings[member].exponent), couplings[member].floor);
    let limits = couplings[member].viscosity_limits;
    return fma(couplings[member].pace, min(max(wanted, limits.x), limits.y) - last, last);
}
