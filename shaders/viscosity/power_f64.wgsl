// Powers in f64, for which GPUs have neither a logarithm nor an exponential.

const LN_2 = 0.6931471805599453;

// Its argument stays within this, where f32 can hold the whole octaves.
const LARGEST_LOGARITHM = 120.0;

// Taylor's series for what the whole octaves leave, which is within ln(2) / 2.
fn two_to_the(exponent: f64) -> f64 {
    let octaves = round(clamp(f32(exponent), -LARGEST_LOGARITHM, LARGEST_LOGARITHM));
    let rest = clamp(exponent - f64(octaves), f64(-1.0), f64(1.0)) * LN_2;
    var sum = f64(1.0);
    for (var term = 0u; term < 12u; term++) { // unrolled
        sum = fma(sum * rest, f64(1.0) / f64(12u - term), f64(1.0));
    }
    return sum * f64(bitcast<f32>(u32(octaves + 127.0) << 23u));
}

// Of a number above zero. The logarithm in f32 is corrected by two terms of the series of what it leaves.
fn power(base: f64, exponent: f64) -> f64 {
    let guess = f64(log2(f32(base)));
    let rest = fma(base, two_to_the(-guess), f64(-1.0));
    return two_to_the(exponent * fma(fma(f64(-0.5), rest, f64(1.0)) * rest, f64(1.0 / LN_2), guess));
}
