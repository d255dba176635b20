// One relaxation time. relax_pairs.wgsl does the rest.

fn odd_time(tau: Real) -> Real {
    return tau;
}
