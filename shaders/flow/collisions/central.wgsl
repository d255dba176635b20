// Central moments: the shear stress relaxes, and every other moment goes to its equilibrium.

// The odd moments reach their equilibrium in one step.
fn odd_time(tau: Real) -> Real {
    return 1.0;
}

// Sets the central moments k, shifts them to raw moments m, and turns those into populations.
fn relax(f: FlowPopulations, site: Moments, rates: Rates) -> FlowPopulations {
    const THIRD = Real(1.0 / 3.0);
    let u = site.u;
    let kept = stress(f, site) * rates.even_keep;
    let k10 = 0.5 * site.force.x;
    let k01 = 0.5 * site.force.y;
    let k11 = 2.0 * kept.y;
    let k20 = THIRD * (1.0 + site.excess) + kept.x;
    let k02 = THIRD * (1.0 + site.excess) - kept.x;

    // Shifted in x only.
    let m10 = site.j.x + k10;
    let s11 = fma(u.x, k01, k11);
    let s12 = fma(u.x, k02, THIRD * k10);
    let s20 = u.x * (m10 + k10);
    let s21 = fma(u.x, s11 + k11, THIRD * k01);
    let s22 = u.x * fma(THIRD, k10, s12);

    // Then in y. The moments of the weights are left out.
    let m01 = site.j.y + k01;
    let m11 = fma(u.y, m10, s11);
    let m20 = fma(THIRD, site.excess, kept.x) + s20;
    let m02 = fma(u.y, m01 + k01, THIRD * site.excess - kept.x);
    let m21 = fma(u.y, k20 + s20, s21);
    let m12 = fma(u.y, m11 + s11, s12);
    let m22 = fma(u.y, m21 + s21, fma(site.excess, Real(1.0 / 9.0), s22));

    let x = 0.5 * Vector(m20 - m22, m10 - m12);
    let y = 0.5 * Vector(m02 - m22, m01 - m21);
    let rising = 0.25 * Vector(m22 + m11, m12 + m21);
    let falling = 0.25 * Vector(m22 - m11, m12 - m21);
    return FlowPopulations(
        site.excess - m20 - (m02 - m22),
        x[0] + x[1], x[0] - x[1],
        y[0] + y[1], y[0] - y[1],
        rising[0] + rising[1], rising[0] - rising[1],
        falling[0] + falling[1], falling[0] - falling[1],
    );
}

fn relax_under_drag(f: FlowPopulations, site: Moments, medium: Medium) -> FlowPopulations {
    return relax(f, site, medium.rates);
}
