// Populations stored and computed in double precision.

enable wgpu_f64;

alias Real = f64;
alias Stored = f64;

fn unpack(stored: Stored) -> Real {
    return stored;
}

fn pack(value: Real) -> Stored {
    return value;
}
