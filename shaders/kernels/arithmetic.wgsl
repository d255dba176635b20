// Fused multiply-adds and next to no memory: the most arithmetic that the device can do.

// The factor and the term, which are both 1. A compiler that knew that would work the result out itself.
@group(0) @binding(0) var<storage, read> given: array<f32, 2>;
@group(0) @binding(1) var<storage, read_write> sums: array<f32>;

// src/gpu/arithmetic.rs has the same sizes.
const WORKGROUP = 256u;
const TURNS = 64u;

// Four times over, so that the loop's own instructions hardly count.
fn advanced(value: vec4<Real>, factor: vec4<Real>, term: vec4<Real>) -> vec4<Real> {
    return fma(fma(fma(fma(value, factor, term), factor, term), factor, term), factor, term);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let factor = vec4(Real(given[0]));
    let term = vec4(Real(given[1]));
    // Sixteen chains that do not wait for each other, and that differ between threads.
    var a = vec4<Real>(vec4u(0u, 1u, 2u, 3u) + thread.x % WORKGROUP);
    var b = a + 4.0;
    var c = a + 8.0;
    var d = a + 12.0;
    for (var turn = 0u; turn < TURNS; turn++) {
        a = advanced(a, factor, term);
        b = advanced(b, factor, term);
        c = advanced(c, factor, term);
        d = advanced(d, factor, term);
    }
    let sum = (a + b) + (c + d);
    sums[thread.x] = f32((sum.x + sum.y) + (sum.z + sum.w));
}
