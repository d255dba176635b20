// Works out where each moving body is in each step of a pass, a thread for each, and empties the list of tiles.

alias Word = u32;
alias Output = u32;

fn velocity_in(body: u32, level: u32) -> Coordinates {
    let state = bodies.states[body];
    let free = state.velocity + state.acceleration * (signal(level, PHASE) - 0.5);
    return select(guide_of(body, level).velocity, free, freedom_of(body));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x == 0u {
        atomicStore(&counters[LISTED], 0u);
    }
    let body = thread.x % BODIES;
    let level = thread.x / BODIES;
    if level >= stage.steps {
        return;
    }
    let state = bodies.states[body];
    let is_free = freedom_of(body);
    let guide = guide_of(body, level);
    let phase = signal(level, PHASE);
    let part = select(guide.part, state.part + in_wholes(travel_of(state, phase)), is_free);
    let velocity = velocity_in(body, level);
    let after = Axes(part.xy + NUDGE, turn_of(part.z));
    let before = Axes(after.part - velocity.xy, turn_of(part.z - velocity.z / TAU));
    let whole = select(guide.whole, state.whole, is_free).xy;
    var travel = Real(0.0);
    for (var each = 0u; each < stage.steps; each++) {
        travel += top_speed(body, velocity_in(body, each));
    }
    bodies.placements[thread.x] = Placement(before, after, velocity, guide.scalar, whole, travel);
}
