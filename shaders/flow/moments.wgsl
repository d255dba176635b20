// The D2Q9 lattice, in the order of src/lattice.rs.

alias Vector = vec2<Real>;

// Held as f - w, which keeps the digits that matter.
alias Populations = array<Real, 9>;

const C = array(
    vec2i(0, 0), vec2i(1, 0), vec2i(-1, 0), vec2i(0, 1), vec2i(0, -1),
    vec2i(1, 1), vec2i(-1, -1), vec2i(1, -1), vec2i(-1, 1),
);
const OPPOSITE = array(0u, 2u, 1u, 4u, 3u, 6u, 5u, 8u, 7u);
const SOUND_SPEED = 0.5773502691896258;

fn excess_density(f: Populations) -> Real {
    return f[0] + ((f[1] + f[2]) + (f[3] + f[4])) + ((f[5] + f[6]) + (f[7] + f[8]));
}

fn momentum(f: Populations) -> Vector {
    let rising = f[5] - f[6];
    let falling = f[7] - f[8];
    return Vector((f[1] - f[2]) + (rising + falling), (f[3] - f[4]) + (rising - falling));
}

// Momentum over velocity.
fn inertia(excess: Real) -> Real {
    return select(Real(1.0), 1.0 + excess, COMPRESSIBLE);
}

// The velocity of populations that have just collided, and so hold the whole of the step's force.
fn velocity_after_collision(f: Populations, acceleration: Vector) -> Vector {
    return momentum(f) / inertia(excess_density(f)) - 0.5 * acceleration;
}
