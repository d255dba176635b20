// Populations stored and computed in single precision.

alias Real = f32;
alias Stored = f32;

fn unpack(stored: Stored) -> Real {
    return stored;
}

fn pack(value: Real) -> Stored {
    return value;
}
