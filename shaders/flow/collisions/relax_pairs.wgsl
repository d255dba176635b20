// Relaxes the even and the odd part of each opposite pair at its own rate. BGK and TRT both do this.
//
// Products are fused by hand. Where one has several uses, a compiler fuses it in some kernels and not in others, and the
// rounding would then depend on where a pass ends.

// The forward and the backward population of a pair. `square` is (c.u)(c.j), and `flux` is c.j.
// The three `gains` multiply 1, `square` and `flux` in this pair's share of the equilibrium.
fn relax_pair(forward: Real, backward: Real, rates: Rates, gains: vec3<Real>, square: Real, flux: Real) -> Vector {
    let even = fma(forward + backward, rates.even_keep, fma(square, gains.y, gains.x));
    let odd = fma(forward - backward, rates.odd_keep, flux * gains.z);
    return Vector(even + odd, even - odd);
}

fn relax(f: FlowPopulations, site: Moments, rates: Rates) -> FlowPopulations {
    // The momentum, as the even and the odd part of the equilibrium see it.
    var even = site.j;
    var odd = site.j;
    if FORCED || BUOYANT || DRAG {
        // Guo's term has the form of the equilibrium, so it enters as a shift of the momentum.
        even = fma(Vector(rates.even_force_gain), site.force, even);
        odd = fma(Vector(rates.odd_force_gain), site.force, odd);
    }
    return relax_towards(f, site.excess, site.u, even, odd, rates);
}

// A drag alone only scales two terms of the equilibrium, which takes fewer operations than a force does.
fn relax_under_drag(f: FlowPopulations, site: Moments, medium: Medium) -> FlowPopulations {
    let j = momentum(f);
    var rates = medium.rates;
    rates.odd_gain = medium.braked_odd_gain;
    return relax_towards(f, site.excess, j * (medium.braked_square / inertia(site.excess)), j, j, rates);
}

fn relax_towards(
    f: FlowPopulations,
    excess: Real,
    u: Vector,
    even: Vector,
    odd: Vector,
    rates: Rates,
) -> FlowPopulations {
    let squares = u * even;
    let isotropic = fma(fma(u.x, even.x, squares.y), Real(-1.5), excess) * rates.even_gain;
    let axial = vec3(isotropic, rates.axial_square_gain, rates.odd_gain);
    let diagonal = vec3(0.25 * isotropic, rates.diagonal_square_gain, 0.25 * rates.odd_gain);
    let x = relax_pair(f[1], f[2], rates, axial, squares.x, odd.x);
    let y = relax_pair(f[3], f[4], rates, axial, squares.y, odd.y);
    let rising = relax_pair(f[5], f[6], rates, diagonal, (u.x + u.y) * (even.x + even.y), odd.x + odd.y);
    let falling = relax_pair(f[7], f[8], rates, diagonal, (u.x - u.y) * (even.x - even.y), odd.x - odd.y);
    let rest = fma(f[0], 2.0 * rates.even_keep, 4.0 * isotropic);
    return FlowPopulations(rest, x[0], x[1], y[0], y[1], rising[0], rising[1], falling[0], falling[1]);
}
