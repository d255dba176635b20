// The moments of the flow's populations, which are D2Q9's in the order of src/lattice.rs.
//
// The flow is a site's first set, so its population i is also plane i.

const SOUND_SPEED = 0.5773502691896258;

fn excess_density(f: FlowPopulations) -> Real {
    return f[0] + ((f[1] + f[2]) + (f[3] + f[4])) + ((f[5] + f[6]) + (f[7] + f[8]));
}

fn momentum(f: FlowPopulations) -> Vector {
    let rising = f[5] - f[6];
    let falling = f[7] - f[8];
    return Vector((f[1] - f[2]) + (rising + falling), (f[3] - f[4]) + (rising - falling));
}

// Momentum over velocity.
fn inertia(excess: Real) -> Real {
    return select(Real(1.0), 1.0 + excess, COMPRESSIBLE);
}

// The velocity of populations that have just collided, and so hold the whole of the step's force.
fn velocity_after_collision(f: FlowPopulations, acceleration: Vector) -> Vector {
    return momentum(f) / inertia(excess_density(f)) - 0.5 * acceleration;
}
