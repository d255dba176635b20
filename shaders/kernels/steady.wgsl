// Compares the velocity of a whole flow with one that was kept, and with its own mirror images; or keeps it.
//
// src/run/velocity_sums.rs has the same sums. Each workgroup takes its share in a fixed order, and the host adds those
// up. The velocity is in the case's units and in f64, as the host would keep it.

alias Output = f64;
alias Velocity = vec2<f64>;
// The change, the velocity, and what it lacks of symmetry in x and in y: each a sum of squares.
alias Squares = vec4<f64>;

// The argument.
const COMPARE = 0u;

// The places in the output. src/gpu/kept.rs has the same.
const VELOCITY_UNIT = 0u;
// The change is smoothed within bands of so many rows.
const BAND_ROWS = 1u;
const FIRST_RESULT = 2u;
const FIRST_VELOCITY = FIRST_RESULT + 4u * STEADY_WORKGROUPS;

var<workgroup> partial: array<Squares, WORKGROUP>;

fn velocity_at(x: u32, y: u32) -> Velocity {
    let site = index_of(x, y);
    if (flags_at(site) & SOLID) != 0u {
        return Velocity();
    }
    return Velocity(site_at(site).velocity) * destination[VELOCITY_UNIT];
}

fn kept_at(x: u32, y: u32) -> u32 {
    return FIRST_VELOCITY + 2u * (y * NX + x);
}

fn change_at(x: u32, y: u32) -> Velocity {
    return velocity_at(x, y) - Velocity(destination[kept_at(x, y)], destination[kept_at(x, y) + 1u]);
}

fn squared(velocity: Velocity) -> f64 {
    return velocity.x * velocity.x + velocity.y * velocity.y;
}

// Each component's change is averaged with the next in its own direction, unless there is only one site that way.
fn smooth_change(x: u32, y: u32) -> Velocity {
    let own = change_at(x, y);
    let band_rows = u32(destination[BAND_ROWS]);
    let band_start = y - y % band_rows;
    let band_end = min(band_start + band_rows, ROWS);
    var change = select(Velocity(), own, vec2(NX == 1u, band_end == band_start + 1u));
    if x + 1u < NX {
        change.x = 0.5 * (own.x + change_at(x + 1u, y).x);
    }
    if y + 1u < band_end {
        change.y = 0.5 * (own.y + change_at(x, y + 1u).y);
    }
    return change;
}

fn squares_at(x: u32, y: u32) -> Squares {
    let own = velocity_at(x, y);
    // A mirror reverses the component that points at it.
    let lack_in_x = own - Velocity(-1.0, 1.0) * velocity_at(NX - 1u - x, y);
    let lack_in_y = own - Velocity(1.0, -1.0) * velocity_at(x, ROWS - 1u - y);
    return Squares(squared(smooth_change(x, y)), squared(own), squared(lack_in_x), squared(lack_in_y));
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    enter(work[0].y);
    let is_comparing = argument() == COMPARE;
    var sums = Squares();
    for (var index = group.x * WORKGROUP + thread; index < NX * ROWS; index += STEADY_WORKGROUPS * WORKGROUP) {
        let x = index % NX;
        let y = index / NX;
        if is_comparing {
            sums += squares_at(x, y);
        } else {
            let velocity = velocity_at(x, y);
            destination[kept_at(x, y)] = velocity.x;
            destination[kept_at(x, y) + 1u] = velocity.y;
        }
    }
    partial[thread] = sums;
    for (var half = WORKGROUP / 2u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if thread < half {
            partial[thread] += partial[thread + half];
        }
    }
    if is_comparing && thread == 0u {
        for (var k = 0u; k < 4u; k++) { // unrolled
            destination[FIRST_RESULT + 4u * group.x + k] = partial[0][k];
        }
    }
}
