// Ends an interval of the moving bodies, in one workgroup. `Tracker::couple` of src/motion/tracker.rs has the same.

alias Word = u32;
alias Output = u32;

// One more than the last round in which any body was pushed.
var<workgroup> rounds_with_contact: u32;

fn keep_apart(thread: u32) {
    for (var body = thread; body < BODIES; body += WORKGROUP) {
        let state = bodies.states[body];
        var party = party_of(body, turn_of(state.part.z));
        party.velocity = state.velocity + state.acceleration * (0.5 * INTERVAL);
        bodies.parties[body] = party;
    }
    storageBarrier();
    for (var index = thread; index < BODIES * BODY_WORDS; index += WORKGROUP) {
        find_neighbours(index % BODIES, index / BODIES);
    }
    if thread == 0u {
        rounds_with_contact = 0u;
    }
    workgroupBarrier();
    for (var done = 0u; done < CONTACT_ROUNDS; done++) {
        storageBarrier();
        for (var body = thread; body < BODIES; body += WORKGROUP) {
            if any(freedom_of(body)) {
                let gain = gain_from_contacts(body);
                bodies.parties[body].gain = gain;
                if any(gain != Coordinates()) {
                    rounds_with_contact = done + 1u;
                }
            }
        }
        storageBarrier();
        if workgroupUniformLoad(&rounds_with_contact) == done {
            break;
        }
        for (var body = thread; body < BODIES; body += WORKGROUP) {
            let party = bodies.parties[body];
            if any(party.gain != Coordinates()) {
                bodies.parties[body].velocity = party.velocity + party.gain;
                bodies.states[body].velocity = party.velocity + party.gain;
                bodies.states[body].acceleration = Coordinates();
            }
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(local_invocation_index) thread: u32) {
    // A thread waits for each of its atomic operations in turn, so each sum has a thread.
    for (var index = thread; index < BODIES * SUMS; index += WORKGROUP) {
        bodies.sums[index / SUMS][index % SUMS] = take_sum(index / SUMS, index % SUMS);
    }
    storageBarrier();
    for (var body = thread; body < BODIES; body += WORKGROUP) {
        couple(body, stage.steps - 1u);
    }
    if FREE_BODIES {
        keep_apart(thread);
        for (var body = thread; body < BODIES; body += WORKGROUP) {
            stop_if_too_fast(body);
        }
    }
}
