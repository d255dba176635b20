// What the kernels of the moving bodies know of them. src/motion/ has the same method for the host, and
// src/gpu/motion/tables.rs writes the tables.
//
// A body's three coordinates are the x and the y of its pivot, and its angle.

alias Coordinates = vec3<Real>;

const INTERVAL = Real(COUPLING_STEPS);
const BODY_WORDS = (BODIES + 31u) / 32u;
const TAU = 6.283185307179586;
// `NUDGE` of src/motion/placement.rs.
const NUDGE = Vector(4.142e-4, 2.361e-4);
// Of the whole domain, of which the slab may be a part.
const DOMAIN = Vector(Real(NX), Real(DOMAIN_ROWS));
const PERIODIC = vec2(PERIODIC_IN_X, PERIODIC_IN_Y);

// `BodyState` of src/motion/state.rs.
struct BodyState {
    whole: Coordinates,
    is_stopped: Real,
    part: Coordinates,
    wetted: Real,
    velocity: Coordinates,
    on_surface: Real,
    acceleration: Coordinates,
    has_trend: Real,
    trend: vec4<Real>,
    trend_slope: vec4<Real>,
    mass_debt: Real,
    mass_repayment: Real,
    scalar_debt: Real,
    scalar_repayment: Real,
}

// What is fixed about a body. Switches are 1 or 0.
struct Build {
    home: Coordinates,
    area: Real,
    freedom: Coordinates,
    mass: Real,
    stiffness: Coordinates,
    moment: Real,
    damping: Coordinates,
    radius: Real,
    ballast: Coordinates,
    holds_scalar: Real,
    centroid: Vector,
    // Of two bodies, that with the lower rank feels for the other.
    rank: Real,
    unused: Real,
    // The first and the end of its pieces, and of the items of its groups of probes.
    pieces: Vector,
    groups: Vector,
}

// Where a body is at the start or the end of a step: what its pivot has beyond a whole number of cells, and the cosine
// and the sine of its angle.
struct Axes {
    part: Vector,
    turn: Vector,
}

struct Placement {
    before: Axes,
    after: Axes,
    velocity: Coordinates,
    scalar: Real,
    whole: Vector,
    // No point of its surface moves further in the whole pass.
    travel: Real,
}

// One side of a contact.
struct Party {
    velocity: Coordinates,
    mobility: Coordinates,
    gain: Coordinates,
    turn: Vector,
    swing: Vector,
}

struct Bodies {
    states: array<BodyState, BODIES>,
    builds: array<Build, BODIES>,
    // By the step of the pass, and then by body.
    placements: array<Placement, BODIES * MOST_COUPLING_STEPS>,
    parties: array<Party, BODIES>,
    // What has been taken from the counters for a coupling.
    sums: array<array<Real, SUMS>, BODIES>,
    // For each body, a bit for each that it may touch.
    neighbours: array<array<u32, BODY_WORDS>, BODIES>,
    // tiles.wgsl says what these hold.
    tile_words: array<u32>,
}

struct Stage {
    // The steps that the pass has taken, and all that it takes.
    level: u32,
    steps: u32,
}

@group(1) @binding(0) var<storage, read_write> bodies: Bodies;
// The sums of the bodies, and then the length of the list of tiles.
@group(1) @binding(1) var<storage, read_write> counters: array<atomic<u32>>;
@group(1) @binding(2) var<uniform> stage: Stage;

// `Guidance` of src/motion/guidance.rs follows the other signals of a step.
const PHASE = MOTION_SIGNAL;
const GRAVITY = MOTION_SIGNAL + 1u;
const BORNE = MOTION_SIGNAL + 3u;

struct Guide {
    whole: Coordinates,
    part: Coordinates,
    velocity: Coordinates,
    scalar: Real,
}

fn signal_pair(level: u32, first: u32) -> Vector {
    return Vector(signal(level, first), signal(level, first + 1u));
}

fn signal_coordinates(level: u32, first: u32) -> Coordinates {
    return Coordinates(signal_pair(level, first), signal(level, first + 2u));
}

fn guide_of(body: u32, level: u32) -> Guide {
    let first = MOTION_SIGNAL + 5u + 10u * body;
    return Guide(
        signal_coordinates(level, first),
        signal_coordinates(level, first + 3u),
        signal_coordinates(level, first + 6u),
        signal(level, first + 9u),
    );
}

// By coordinate.
fn freedom_of(body: u32) -> vec3<bool> {
    return bodies.builds[body].freedom != Coordinates();
}

// How far the free coordinates move in so many steps.
fn travel_of(state: BodyState, steps: Real) -> Coordinates {
    return (state.velocity + state.acceleration * (0.5 * steps)) * steps;
}

// A state counts its angle in turns.
fn in_wholes(travel: Coordinates) -> Coordinates {
    return Coordinates(travel.xy, travel.z / TAU);
}

fn top_speed(body: u32, velocity: Coordinates) -> Real {
    return sqrt(dot(velocity.xy, velocity.xy)) + abs(velocity.z) * bodies.builds[body].radius;
}

fn across(a: Vector, b: Vector) -> Real {
    return a.x * b.y - a.y * b.x;
}

fn leftwards(v: Vector) -> Vector {
    return Vector(-v.y, v.x);
}

fn turned(turn: Vector, v: Vector) -> Vector {
    return turn.x * v + turn.y * leftwards(v);
}

fn turned_back(turn: Vector, v: Vector) -> Vector {
    return turn.x * v - turn.y * leftwards(v);
}

fn velocity_at(velocity: Coordinates, arm: Vector) -> Vector {
    return velocity.xy + velocity.z * leftwards(arm);
}

// The cosine and the sine of so many turns. WGSL's own have four digits, and no f64.
fn turn_of(turns: Real) -> Vector {
    let quarters = round(4.0 * turns);
    let angle = (turns - 0.25 * quarters) * TAU;
    var turn = Vector(1.0);
    for (var term = 0u; term < 8u; term++) {  // unrolled
        let order = 16u - 2u * term;
        turn = 1.0 - turn * (angle * angle) / Vector(Real(order * (order - 1u)), Real(order * (order + 1u)));
    }
    turn.y *= angle;
    let quadrant = i32(quarters) & 3;
    turn = select(turn, leftwards(turn), (quadrant & 1) != 0);
    return select(turn, -turn, quadrant >= 2);
}

// `offset`, less the whole periods that bring it nearest to zero along the axes that `wrap`.
fn nearest_offset(offset: Vector, wraps: vec2<bool>) -> Vector {
    return offset - select(Vector(), DOMAIN * round(offset / DOMAIN), wraps);
}
