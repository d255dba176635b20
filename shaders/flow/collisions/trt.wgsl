// Two relaxation times. relax_pairs.wgsl does the rest.

// (tau - 1/2)(odd_time - 1/2), at which a bounce-back wall lies exactly halfway along its links in a channel.
const MAGIC_NUMBER = 3.0 / 16.0;

fn odd_time(tau: Real) -> Real {
    return 0.5 + MAGIC_NUMBER / (tau - 0.5);
}
