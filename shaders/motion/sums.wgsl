// What the surfaces exchange with the fluid, as whole numbers of 2^-44 in two words. So the order in which threads add
// to them does not matter. src/motion/sums.rs has the same.

const FORCE_X = 0u;
const FORCE_Y = 1u;
const TORQUE = 2u;
const SCALAR_FLOW = 3u;
const MASS_LEAK = 4u;
const SCALAR_LEAK = 5u;
const LINK_WEIGHT = 6u;
const WETTED = 7u;
const ON_SURFACE = 8u;
const ROOM_ABOVE = 9u;
const ROOM_BELOW = 10u;

// The units of the upper word in one, and those of the lower word in one of the upper's.
const UPPER_UNITS = 4096.0;
const LOWER_UNITS = 4294967296.0;

// Each body has SUM_LANES copies of its sums, so that fewer threads wait for each other.
fn first_word_of(body: u32, lane: u32, sum: u32) -> u32 {
    return 2u * ((lane * BODIES + body) * SUMS + sum);
}

fn negated(words: vec2u) -> vec2u {
    return vec2u(~words.x + 1u, ~words.y + u32(words.x == 0u));
}

// All the lower words are sent before any carry is looked at, so that the thread waits for memory only once.
fn add_to_sums(body: u32, lane: u32, amounts: array<Real, SUMS>) {
    var words: array<vec2u, SUMS>;
    var before: array<u32, SUMS>;
    for (var sum = 0u; sum < SUMS; sum++) {  // unrolled
        let size = abs(amounts[sum]) * UPPER_UNITS;
        let of_size = vec2u(u32((size - floor(size)) * LOWER_UNITS), u32(size));
        words[sum] = select(of_size, negated(of_size), amounts[sum] < 0.0);
        if words[sum].x != 0u {
            before[sum] = atomicAdd(&counters[first_word_of(body, lane, sum)], words[sum].x);
        }
    }
    for (var sum = 0u; sum < SUMS; sum++) {  // unrolled
        let upper = words[sum].y + u32(before[sum] + words[sum].x < before[sum]);
        if upper != 0u {
            atomicAdd(&counters[first_word_of(body, lane, sum) + 1u], upper);
        }
    }
}

// It leaves zero.
fn take_sum(body: u32, sum: u32) -> Real {
    var total = vec2u();
    for (var lane = 0u; lane < SUM_LANES; lane++) {  // unrolled
        let first = first_word_of(body, lane, sum);
        let lower = atomicExchange(&counters[first], 0u);
        total += vec2u(lower, atomicExchange(&counters[first + 1u], 0u) + u32(total.x + lower < lower));
    }
    let is_negative = bitcast<i32>(total.y) < 0;
    let words = select(total, negated(total), is_negative);
    let size = (Real(words.y) + Real(words.x) / LOWER_UNITS) / UPPER_UNITS;
    return select(size, -size, is_negative);
}
