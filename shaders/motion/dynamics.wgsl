// What a coupling makes of a body's sums. src/motion/dynamics.rs has the same, and says why.

const SMOOTHING_SHARE = f32(COUPLING_STEPS) / f32(SMOOTHING_STEPS);
const TREND_GAIN = 0.5 * SMOOTHING_SHARE;
const SLOPE_GAIN = 0.25 * SMOOTHING_SHARE * SMOOTHING_SHARE;
const CARRIED_SHARE = 0.5;
const MASS_REPAYMENT_STEPS = 64.0;
const SCALAR_REPAYMENT_STEPS = 512.0;
const MOST_SCALAR_REPAYMENT = 0.02;
const MAX_BODY_SPEED = 0.3;

// How a body's free coordinates answer an impulse, at the angle of this `turn`. It has no velocity yet.
fn party_of(body: u32, turn: Vector) -> Party {
    let build = bodies.builds[body];
    let is_free = freedom_of(body);
    let swing = build.mass * leftwards(turned(turn, build.centroid));
    let of_pivot = select(Vector(), 1.0 / (build.mass + build.ballast.xy), is_free.xy);
    let turning = select(Real(0.0), 1.0 / (build.moment + build.ballast.z - dot(of_pivot * swing, swing)), is_free.z);
    return Party(Coordinates(), Coordinates(of_pivot, turning), Coordinates(), turn, swing);
}

// What the velocity of each coordinate gains.
fn response_to(party: Party, impulse: Coordinates) -> Coordinates {
    let of_pivot = party.mobility.xy * impulse.xy;
    let spin = party.mobility.z * (impulse.z - dot(party.swing, of_pivot));
    return Coordinates(of_pivot - party.mobility.xy * party.swing * spin, spin);
}

fn gain_in_velocity(body: u32, state: BodyState, of_fluid: Coordinates, level: u32) -> Coordinates {
    let build = bodies.builds[body];
    let is_free = freedom_of(body);
    let guide = guide_of(body, level);
    let travel = travel_of(state, INTERVAL);
    let turn = select(INTERVAL * guide.velocity.z, travel.z, is_free.z);
    let party = party_of(body, turn_of(state.part.z + 0.5 * turn / TAU));
    let centroid = turned(party.turn, build.centroid);

    let weight = signal_pair(level, GRAVITY) * build.mass - signal_pair(level, BORNE) * build.area;
    let centrifugal = centroid * (build.mass * turn * turn / (INTERVAL * INTERVAL));
    let steady = Coordinates(weight + centrifugal, across(centroid, weight));
    let forced = select(guide.velocity - state.velocity, Coordinates(), is_free);
    let thrown = Coordinates(party.swing * forced.z, dot(party.swing, forced.xy));

    let stretch = Coordinates((state.whole.xy - build.home.xy) + state.part.xy, (state.whole.z + state.part.z) * TAU);
    let mean_travel = INTERVAL * (0.5 * state.velocity + state.acceleration * (INTERVAL / 6.0));
    let spring = build.stiffness * (stretch + mean_travel);
    let carried_on = CARRIED_SHARE * build.ballast * state.acceleration;
    let impulse = of_fluid + INTERVAL * (steady - spring + carried_on) - build.damping * travel - thrown;
    return response_to(party, select(Coordinates(), impulse, is_free));
}

// For each step, and each unit of the `shares` that it is spread over.
fn instalment(debt: Real, steps: Real, shares: Real) -> Real {
    return select(Real(0.0), debt / steps * INTERVAL / shares, shares > 0.0);
}

// Takes a body through the interval whose last step is `level` steps into the pass.
fn couple(body: u32, level: u32) {
    var sums: array<Real, SUMS>;
    for (var sum = 0u; sum < SUMS; sum++) {  // unrolled
        sums[sum] = bodies.sums[body][sum];
    }
    var state = bodies.states[body];
    let loads = vec4(sums[FORCE_X], sums[FORCE_Y], sums[TORQUE], sums[SCALAR_FLOW]);
    let expected = state.trend + state.trend_slope;
    let surprise = loads / INTERVAL - expected;
    state.trend = expected + select(Real(1.0), Real(TREND_GAIN), state.has_trend != 0.0) * surprise;
    state.trend_slope += state.has_trend * Real(SLOPE_GAIN) * surprise;
    state.has_trend = 1.0;
    state.wetted = sums[WETTED] / INTERVAL;
    state.on_surface = sums[ON_SURFACE] / INTERVAL;

    state.mass_debt += sums[MASS_LEAK];
    state.mass_repayment = instalment(state.mass_debt, MASS_REPAYMENT_STEPS, sums[LINK_WEIGHT]);
    state.scalar_debt += sums[SCALAR_LEAK];
    let room = select(sums[ROOM_ABOVE], sums[ROOM_BELOW], state.scalar_debt > 0.0);
    let wanted = instalment(state.scalar_debt, SCALAR_REPAYMENT_STEPS, room);
    state.scalar_repayment = clamp(wanted, Real(-MOST_SCALAR_REPAYMENT), Real(MOST_SCALAR_REPAYMENT));

    let is_free = freedom_of(body);
    let guide = guide_of(body, level);
    var gain = Coordinates();
    if FREE_BODIES {
        gain = gain_in_velocity(body, state, loads.xyz, level);
    }
    let moved = state.part + in_wholes(travel_of(state, INTERVAL));
    state.whole = select(guide.whole, state.whole + round(moved), is_free);
    state.part = select(guide.part, moved - round(moved), is_free);
    state.velocity = select(guide.velocity, state.velocity + gain, is_free);
    state.acceleration = gain / INTERVAL;
    bodies.states[body] = state;
}

fn stop_if_too_fast(body: u32) {
    let state = bodies.states[body];
    let speed = f32(top_speed(body, state.velocity + state.acceleration * INTERVAL));
    // By its bits, because a compiler may assume that no number is NaN.
    let is_slow_enough = bitcast<u32>(speed) <= bitcast<u32>(f32(MAX_BODY_SPEED));
    if any(freedom_of(body)) && (!is_slow_enough || state.is_stopped != 0.0) {
        bodies.states[body].is_stopped = 1.0;
        bodies.states[body].velocity = Coordinates();
        bodies.states[body].acceleration = Coordinates();
    }
}
