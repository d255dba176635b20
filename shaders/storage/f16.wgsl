// Populations stored in half precision and computed in single precision.

enable f16;

alias Real = f32;
alias Stored = f16;

// Centres the usual sizes of f - w in the narrow range of f16.
const HALF_SCALE = 32768.0;

fn unpack(stored: Stored) -> Real {
    return Real(stored) * (1.0 / HALF_SCALE);
}

// WGSL lets a conversion round either way, and rounding towards zero would act as friction.
// So round to the nearest even f16 first, and the conversion is exact.
fn pack(value: Real) -> Stored {
    let bits = bitcast<u32>(value * HALF_SCALE);
    return Stored(bitcast<f32>((bits + 0xfffu + ((bits >> 13u) & 1u)) & ~0x1fffu));
}
