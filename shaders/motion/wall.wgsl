// What moving surfaces make of the populations that arrive at a site. src/motion/wall.rs has the same.
//
// Loops over the links are unrolled, so that all is in registers, and what a site reads is fetched at once. The index
// of a scalar's plane is taken modulo WIDTH only so that it is valid in a shader without one.

const ALL_LINKS = 255u;

// The site in hand.
struct WallSite {
    place: Place,
    flags: u32,
    scalar_flags: u32,
    // Whether what it exchanges counts, and the lane of the sums that it goes to.
    is_own: bool,
    lane: u32,
}

var<private> wall_site: WallSite;
// The planes that are replaced, a bit for each; what arrives in each plane, if the fixed walls only bounce it back; and
// what the populations at rest gain.
var<private> replaced_planes: u32;
var<private> arrivals: Populations;
var<private> added: Real;
var<private> scalar_added: Real;
// What the site has exchanged with one body, and has not yet added to that body's sums.
var<private> exchanged: array<Real, SUMS>;
var<private> exchanged_with: u32 = NOBODY;

fn flush_exchanged() {
    if wall_site.is_own && exchanged_with != NOBODY {
        add_to_sums(exchanged_with, wall_site.lane, exchanged);
    }
    for (var sum = 0u; sum < SUMS; sum++) {  // unrolled
        exchanged[sum] = 0.0;
    }
    exchanged_with = NOBODY;
}

fn exchange_with(body: u32) {
    if BODIES > 1u && body != exchanged_with {
        flush_exchanged();
    }
    exchanged_with = body;
}

fn sent_at(offset: vec2i, plane: u32) -> Real {
    return previous(wall_site.place, offset, plane);
}

fn weight_of(i: u32) -> Real {
    return select(lattice_weight(i), Real(4.0 / 9.0), i == 0u);
}

fn excess_at(offset: vec2i) -> Real {
    var sum = Real(0.0);
    for (var i = 0u; i < FLOW_WIDTH; i++) {  // unrolled
        sum += sent_at(offset, i);
    }
    return sum;
}

fn scalar_at(offset: vec2i) -> Real {
    var sum = Real(0.0);
    for (var i = 0u; i < 5u; i++) {  // unrolled
        sum += sent_at(offset, FLOW_WIDTH + i);
    }
    return sum;
}

fn holds_the_scalar(body: u32) -> bool {
    return bodies.builds[body].holds_scalar != 0.0;
}

// What the rule of one link gives.
struct Bounce {
    arriving: Real,
    added: Real,
    // The force and the torque.
    load: Coordinates,
    leak: Real,
}

// From the pivot to where the link of population `i` is cut.
fn arm_to(cut: Cut, i: u32) -> Vector {
    return cut.neighbour.arm - cut.q * Vector(C[i]);
}

fn bounce(i: u32, cut: Cut, body: u32, density: Real, has_site_behind: bool) -> Bounce {
    let arm = arm_to(cut, i);
    let velocity = velocity_at(placement_of(body).velocity, arm);
    let unit_push = 6.0 * lattice_weight(i) * dot(Vector(C[i]), velocity);
    let push = density * unit_push;
    let bounced = sent_at(vec2i(), opposite(i));
    let pushed = bounced + push;

    // `WallWeights` of src/geometry/body_rule.rs.
    let from_own = select(Real(0.0), 1.0 - 0.5 / cut.q, cut.q > 0.5) * (sent_at(vec2i(), i) - pushed);
    let from_behind = max(1.0 - 2.0 * cut.q, Real(0.0)) * (sent_at(C[i], opposite(i)) - bounced);
    let shift = from_own + select(Real(0.0), from_behind, has_site_behind);

    let repaid = lattice_weight(i) * bodies.states[body].mass_repayment;
    let force = velocity * push - Vector(C[i]) * (bounced + pushed + shift);
    let leak = push - select(unit_push, Real(0.0), any(freedom_of(body))) - repaid;
    return Bounce(pushed + shift, -(shift + repaid), Coordinates(force, across(arm, force)), leak);
}

// Along the `links` that end on `body`. Every link is worked out, as that is quicker than to branch for each.
fn bounce_flow(links: u32, body: u32, density: Real) {
    let closed = sight.cut_links | wall_site.flags;
    for (var i = 1u; i < FLOW_WIDTH; i++) {  // unrolled
        let found = bounce(i, cuts[i], body, density, !is_blocked(closed, opposite(i)));
        let counts = is_blocked(links, i);
        arrivals[i] = select(arrivals[i], found.arriving, counts);
        added += select(Real(0.0), found.added, counts);
        let load = select(Coordinates(), found.load, counts);
        exchanged[FORCE_X] += load.x;
        exchanged[FORCE_Y] += load.y;
        exchanged[TORQUE] += load.z;
        exchanged[MASS_LEAK] += select(Real(0.0), found.leak, counts);
        exchanged[LINK_WEIGHT] += select(Real(0.0), lattice_weight(i), counts);
    }
    replaced_planes |= links << 1u;
}

// The lowest and the highest scalar of the site, and of its neighbours along the links that are not `closed`.
fn scalar_range(closed: u32) -> Vector {
    let own = scalar_at(vec2i());
    var range = Vector(own);
    for (var link = 1u; link < 5u; link++) {  // unrolled
        let beside = select(scalar_at(-C[link]), own, is_blocked(closed, link));
        range = Vector(min(range.x, beside), max(range.y, beside));
    }
    return range;
}

// Gives the scalar's population `i`. The surface comes in at `speed`. Nothing streams in along the `closed` links.
fn bounce_scalar(i: u32, cut: Cut, speed: Real, closed: u32, range: Vector) -> Real {
    let body = cut.neighbour.body;
    let given = placement_of(body).scalar;
    let sent = sent_at(vec2i(), FLOW_WIDTH + opposite(i));
    exchanged[WETTED] += cut.length;
    if holds_the_scalar(body) {
        let q = select(cut.q, max(cut.q, Real(0.5)), is_blocked(closed, opposite(i)));
        let wall_share = 0.5 / max(q, Real(0.5));
        var arriving = couplings[0].pair_weight * wall_share * given - min(wall_share, 2.0 * q) * sent;
        arriving += (1.0 - wall_share) * sent_at(vec2i(), FLOW_WIDTH + i);
        if q < 0.5 {
            arriving += (2.0 * q - 1.0) * sent_at(C[i], FLOW_WIDTH + opposite(i));
        }
        exchanged[SCALAR_FLOW] += arriving - sent - speed * given;
        exchanged[ON_SURFACE] += cut.length * given;
        return arriving;
    }
    let own = scalar_at(vec2i());
    let lowest = range.x;
    let highest = range.y;
    let repayment = bodies.states[body].scalar_repayment;
    let repaid = repayment * select(highest - own, own - lowest, repayment > 0.0);
    scalar_added -= repaid;
    exchanged[SCALAR_FLOW] += cut.length * given;
    exchanged[SCALAR_LEAK] += speed * own - repaid;
    exchanged[ON_SURFACE] += cut.length * own;
    exchanged[ROOM_ABOVE] += highest - own;
    exchanged[ROOM_BELOW] += own - lowest;
    return sent + speed * own + cut.length * given;
}

// The rules of the links that the last look has found cut, at a fluid site. It takes one body after another.
fn meet_walls() {
    let density = inertia(excess_at(vec2i()));
    let scalar_closed = sight.cut_links | wall_site.scalar_flags;
    var range = Vector();
    if SCALAR {
        range = scalar_range(scalar_closed);
    }
    var waiting = sight.cut_links;
    while waiting != 0u {
        var body = 0u;
        for (var i = 1u; i < FLOW_WIDTH; i++) {  // unrolled
            body = select(body, cuts[i].neighbour.body, BODIES > 1u && is_blocked(waiting, i));
        }
        exchange_with(body);
        var links = 0u;
        for (var i = 1u; i < FLOW_WIDTH; i++) {  // unrolled
            links |= select(0u, waiting & link_bit(i), BODIES == 1u || cuts[i].neighbour.body == body);
        }
        waiting &= ~links;
        bounce_flow(links & ~wall_site.flags, body, density);
        for (var i = 1u; i < 5u; i++) {  // unrolled
            if SCALAR && is_blocked(links & ~wall_site.scalar_flags, i) {
                const plane = (FLOW_WIDTH + i) % WIDTH;
                let speed = density * dot(Vector(C[i]), velocity_at(placement_of(body).velocity, arm_to(cuts[i], i)));
                arrivals[plane] = bounce_scalar(i, cuts[i], speed, scalar_closed, range);
                replaced_planes |= 1u << plane;
            }
        }
    }
}

// The mean excess density and scalar of the neighbours along the links of `donors`, or the site's own without any.
fn mean_of_donors(donors: u32) -> Vector {
    var sums = Vector();
    var weights = Real(0.0);
    for (var i = 0u; i < FLOW_WIDTH; i++) {  // unrolled
        var values = Vector(excess_at(-C[i]), 0.0);
        if SCALAR {
            values.y = scalar_at(-C[i]);
        }
        let gives = select((donors & link_bit(i)) != 0u, donors == 0u, i == 0u);
        sums += select(Vector(), weight_of(i) * values, gives);
        weights += select(Real(0.0), weight_of(i), gives);
    }
    return sums / weights;
}

fn fill(neighbour: Neighbour, donors: u32, streaming: u32) {
    let mean = mean_of_donors(donors);
    let placement = placement_of(neighbour.body);
    let density = inertia(mean.x);
    let velocity = velocity_at(placement.velocity, neighbour.arm);
    replaced_planes = (1u << (FLOW_WIDTH + 5u * u32(SCALAR))) - 1u;
    added = 0.0;
    scalar_added = 0.0;
    for (var i = 0u; i < FLOW_WIDTH; i++) {  // unrolled
        const back = OPPOSITE[i];
        let forwards = dot(Vector(C[i]), velocity);
        var arriving = weight_of(i) * (mean.x + density * (3.0 * forwards + 4.5 * forwards * forwards - 1.5 * dot(velocity, velocity)));
        let bounced = sent_at(C[i], back) + 6.0 * weight_of(i) * density * forwards;
        arriving = select(arriving, bounced, (streaming & link_bit(back)) != 0u);
        arrivals[i] = select(arriving, sent_at(-C[i], i), (streaming & link_bit(i)) != 0u);
    }
    if SCALAR {
        let scalar = select(mean.y, placement.scalar, holds_the_scalar(neighbour.body));
        let weight = 0.5 * couplings[0].pair_weight;
        for (var i = 0u; i < 5u; i++) {  // unrolled
            let share = select(weight + 0.5 * density * dot(Vector(C[i]), velocity), 1.0 - 4.0 * weight, i == 0u);
            arrivals[(FLOW_WIDTH + i) % WIDTH] = share * scalar;
        }
    }
}

// What the site would get if the fixed walls only bounced back, and no body moved.
fn plain_arrivals() -> Populations {
    var f: Populations;
    for (var i = 0u; i < FLOW_WIDTH; i++) {  // unrolled
        f[i] = select(sent_at(-C[i], i), sent_at(vec2i(), OPPOSITE[i]), (wall_site.flags & link_bit(i)) != 0u);
        if SCALAR && i < 5u {
            let bounced = sent_at(vec2i(), FLOW_WIDTH + OPPOSITE[i]);
            let is_closed = (wall_site.scalar_flags & link_bit(i)) != 0u;
            f[(FLOW_WIDTH + i) % WIDTH] = select(sent_at(-C[i], FLOW_WIDTH + i), bounced, is_closed);
        }
    }
    return f;
}

// Books what arrives at the site as a gain of the fluid's, or with a `sense` of -1 as a loss.
fn account(body: u32, sense: Real) {
    exchange_with(body);
    var excess = added;
    for (var i = 0u; i < FLOW_WIDTH; i++) {  // unrolled
        excess += arrivals[i];
    }
    exchanged[MASS_LEAK] += sense * excess;
    if SCALAR {
        var scalar = scalar_added;
        for (var i = 0u; i < 5u; i++) {  // unrolled
            scalar += arrivals[(FLOW_WIDTH + i) % WIDTH];
        }
        if holds_the_scalar(body) {
            exchanged[SCALAR_FLOW] += sense * (scalar - placement_of(body).scalar);
        } else {
            exchanged[SCALAR_LEAK] += sense * scalar;
        }
    }
}

// `arrived` is what the fixed geometry gives `wall_site`, which lies in `tile`, and has just been looked from. What it
// exchanges is left for `flush_exchanged`.
fn with_moving_walls(arrived: Populations, tile: u32) -> Populations {
    let before = sight;
    let is_passed = before.passing.body != NOBODY;
    if before.cut_links == 0u && !is_passed {
        return arrived;
    }
    replaced_planes = 0u;
    arrivals = plain_arrivals();
    added = 0.0;
    scalar_added = 0.0;

    let was_fluid = before.covering.body == NOBODY;
    if was_fluid {
        meet_walls();
    }
    if is_passed {
        look(tile, point_of(wall_site.place), true);
    }
    if was_fluid && is_passed {
        account(before.passing.body, -1.0);
    }
    // It leaves a body, or a thin plate passes over it. Either way it joins the fluid that it was cut off from.
    let emerges = is_passed && sight.covering.body == NOBODY;
    if emerges || !was_fluid {
        let open_cuts = before.cut_links & ~wall_site.flags;
        let streaming = select(0u, open_cuts & ~sight.cut_links, emerges);
        var neighbour = before.covering;
        if emerges {
            neighbour = before.passing;
        }
        fill(neighbour, select(streaming, open_cuts, streaming == 0u), streaming);
    }
    if emerges {
        account(before.passing.body, 1.0);
    }

    var f = arrived;
    for (var plane = 0u; plane < WIDTH; plane++) {  // unrolled
        f[plane] = select(f[plane], arrivals[plane], (replaced_planes & (1u << plane)) != 0u);
        if SCALAR && plane == FLOW_WIDTH {
            f[plane] += scalar_added;
        }
    }
    f[0] += added;
    return f;
}
