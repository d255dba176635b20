// Of a number above zero.
fn power(base: f32, exponent: f32) -> f32 {
    return exp2(exponent * log2(base));
}
