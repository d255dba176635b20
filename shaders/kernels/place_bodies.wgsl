// Works out where each moving body is in each step of a pass, a thread for each, and empties the list of tiles.

alias Word = u32;
alias Output = u32;

fn velocity_in(body: u32, level: u32) -> Coordinates {
    let state = bodies.states[body];
    let free = state.velocity + state.acceleration * (signal(level, PHASE) - 0.5);
    return select(guide_of(body, level).velocity, free, freedom_of(body));
}

// An entry that takes no steps ends the list, so the steps near the bodies need not wait to hear its length.
fn empty_the_list(thread: u32) {
    let listed = atomicLoad(&counters[LISTED]);
    for (var index = thread; index < listed; index += WORKGROUP) {
        bodies.tile_words[ENTRY_WORDS * index + 1u] = 0u;
    }
    storageBarrier();
    if thread == 0u {
        atomicStore(&counters[LISTED], 0u);
    }
}

// The first workgroup empties the list, and the others place the bodies.
@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    if group.x == 0u {
        empty_the_list(thread);
        return;
    }
    let index = (group.x - 1u) * WORKGROUP + thread;
    let body = index % BODIES;
    let level = index / BODIES;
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
    for (var each = 0u; each < MOST_COUPLING_STEPS; each++) {  // unrolled
        let speed = top_speed(body, velocity_in(body, min(each, stage.steps - 1u)));
        travel += select(Real(0.0), speed, each < stage.steps);
    }
    bodies.placements[index] = Placement(before, after, velocity, guide.scalar, whole, travel);
}
