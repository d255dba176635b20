// Keeps free bodies a cell clear of walls and of each other. src/motion/contact.rs has the same, and says why.

const LEAST_GAP = 1.0;
const CONTACT_REACH = 3.5;
const RECOVERY = 0.2;
const FASTEST_RECOVERY = 0.002;
const RELAXATION = 0.5;
const CONTACT_ROUNDS = 8u;
const LEAST_LEVERAGE = 1e-3;

// A body that feels with its probes, and what it feels for.
struct Pair {
    prober: Party,
    other: Party,
    // From the other's pivot to the prober's.
    apart: Vector,
}

struct Touch {
    gap: Gap,
    // From each pivot to the probe.
    arm: Vector,
    other_arm: Vector,
}

// What is done to the coordinates of the prober, and of the other.
struct Impulses {
    on_prober: Coordinates,
    on_other: Coordinates,
}

fn pivots_apart(body: u32, other: u32) -> Vector {
    let wholes = nearest_offset(bodies.states[body].whole.xy - bodies.states[other].whole.xy, PERIODIC);
    return wholes + (bodies.states[body].part.xy - bodies.states[other].part.xy);
}

// `probe` has its place and then its radius.
fn feel(probe: vec3<Real>, pair: Pair, piece: Piece) -> Touch {
    let arm = turned(pair.prober.turn, probe.xy);
    let to_centre = turned(pair.other.turn, piece.centre);
    let from_centre = nearest_offset(pair.apart + arm - to_centre, PERIODIC);
    let gap = gap_to(piece, turned_back(pair.other.turn, from_centre));
    return Touch(Gap(gap.width - probe.z, turned(pair.other.turn, gap.normal)), arm, to_centre + from_centre);
}

fn unit_impulses(touch: Touch, normal: Vector) -> Impulses {
    return Impulses(Coordinates(normal, across(touch.arm, normal)), -Coordinates(normal, across(touch.other_arm, normal)));
}

// How fast they open the contact that they act at.
fn mobility_under(pair: Pair, units: Impulses) -> Real {
    let of_prober = dot(response_to(pair.prober, units.on_prober), units.on_prober);
    return of_prober + dot(response_to(pair.other, units.on_other), units.on_other);
}

// At the worst contact between the probes of the body `prober`, and the other's `pieces` from the first to the end.
fn impulses_between(prober: u32, pair: Pair, pieces: vec2u) -> Impulses {
    var worst_excess = Real(0.0);
    var impulses = Impulses();
    let groups = vec2u(bodies.builds[prober].groups);
    for (var index = pieces.x; index < pieces.y; index++) {
        let piece = piece_at(index);
        if feel(vec3(Vector(), bodies.builds[prober].radius), pair, piece).gap.width >= CONTACT_REACH {
            continue;
        }
        // A group takes two items: the disc round it, and the items of its probes.
        for (var group = groups.x; group < groups.y; group += 2u) {
            if feel(numbers_at(group).xyz, pair, piece).gap.width >= CONTACT_REACH {
                continue;
            }
            let probes = work[group + 1u].xy;
            for (var probe = probes.x; probe < probes.y; probe++) {
                let touch = feel(numbers_at(probe).xyz, pair, piece);
                let closing = velocity_at(pair.other.velocity, touch.other_arm) - velocity_at(pair.prober.velocity, touch.arm);
                let room = (touch.gap.width - LEAST_GAP) / INTERVAL;
                let excess = dot(touch.gap.normal, closing) - max(max(room, RECOVERY * room), Real(-FASTEST_RECOVERY));
                if touch.gap.width >= CONTACT_REACH || excess <= worst_excess {
                    continue;
                }
                let units = unit_impulses(touch, touch.gap.normal);
                let mobility = mobility_under(pair, units);
                if mobility > LEAST_LEVERAGE * mobility_under(pair, unit_impulses(touch, leftwards(touch.gap.normal))) {
                    worst_excess = excess;
                    let size = RELAXATION * excess / mobility;
                    impulses = Impulses(size * units.on_prober, size * units.on_other);
                }
            }
        }
    }
    return impulses;
}

// Fills one word of the `neighbours` of a body, among which it is itself.
fn find_neighbours(body: u32, word: u32) {
    var bits = 0u;
    for (var other = 32u * word; other < min(32u * (word + 1u), BODIES); other++) {
        let apart = pivots_apart(body, other);
        let reach = bodies.builds[body].radius + bodies.builds[other].radius + CONTACT_REACH;
        bits |= u32(dot(apart, apart) < reach * reach) << (other % 32u);
    }
    bodies.neighbours[body][word] = bits;
}

// In its own turn, a body feels for the fixed walls.
fn impulse_from(other: u32, body: u32) -> Coordinates {
    let own = bodies.parties[body];
    let rank = bodies.builds[body].rank;
    let other_rank = bodies.builds[other].rank;
    let is_prober = rank < other_rank || (rank == other_rank && body <= other);
    var pair = Pair(own, bodies.parties[other], pivots_apart(body, other));
    var pieces = vec2u(bodies.builds[other].pieces);
    if other == body {
        let fixed = Party(Coordinates(), Coordinates(), Coordinates(), Vector(1.0, 0.0), Vector());
        pair = Pair(own, fixed, bodies.states[body].whole.xy + bodies.states[body].part.xy);
        pieces = vec2u(PIECES, PIECES + 1u);
    } else if !is_prober {
        pair = Pair(pair.other, own, -pair.apart);
        pieces = vec2u(bodies.builds[body].pieces);
    }
    let impulses = impulses_between(select(other, body, is_prober), pair, pieces);
    return select(impulses.on_other, impulses.on_prober, is_prober);
}

// What the velocity of a free body gains in one round.
fn gain_from_contacts(body: u32) -> Coordinates {
    var impulse = Coordinates();
    for (var word = 0u; word < BODY_WORDS; word++) {
        for (var bits = bodies.neighbours[body][word]; bits != 0u; bits &= bits - 1u) {
            impulse += impulse_from(32u * word + firstTrailingBit(bits), body);
        }
    }
    return response_to(bodies.parties[body], impulse);
}
