// What moving surfaces make of the populations that arrive at a site. src/motion/wall.rs has the same.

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
// The planes that are replaced, a bit for each, with their values; and what the populations at rest gain.
var<private> replaced_planes: u32;
var<private> replacements: Populations;
var<private> added: Real;
var<private> scalar_added: Real;
// What the site has exchanged with one body, and has not yet added to that body's sums.
var<private> exchanged: array<Real, SUMS>;
var<private> exchanged_with: u32;

fn flush_exchanged() {
    for (var sum = 0u; sum < SUMS; sum++) {  // unrolled
        if wall_site.is_own && exchanged[sum] != 0.0 {
            add_to_sum(exchanged_with, wall_site.lane, sum, exchanged[sum]);
        }
        exchanged[sum] = 0.0;
    }
}

fn exchange_with(body: u32) {
    if body != exchanged_with && exchanged_with != NOBODY {
        flush_exchanged();
    }
    exchanged_with = body;
}

fn replace_plane(plane: u32, value: Real) {
    replaced_planes |= 1u << plane;
    replacements[plane] = value;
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

fn bounce(i: u32, cut: Cut, arm: Vector, velocity: Vector, density: Real, has_site_behind: bool) {
    let body = cut.neighbour.body;
    let unit_push = 6.0 * lattice_weight(i) * dot(Vector(C[i]), velocity);
    let push = density * unit_push;
    let bounced = sent_at(vec2i(), opposite(i));
    let pushed = bounced + push;

    // `WallWeights` of src/geometry/body_rule.rs.
    let is_far = cut.q > 0.5;
    var bend = Real(0.0);
    if PARABOLIC && has_site_behind {
        bend = select(cut.q - 0.5, 0.5 - 0.125 / (cut.q * cut.q), is_far);
    }
    var shift = (select(Real(0.0), 1.0 - 0.5 / cut.q, is_far) + bend) * (sent_at(vec2i(), i) - pushed);
    if has_site_behind {
        let bend_behind = bend * cut.q / (1.0 + cut.q);
        shift += (max(1.0 - 2.0 * cut.q, Real(0.0)) + bend_behind) * (sent_at(C[i], opposite(i)) - bounced);
        shift -= bend_behind * (sent_at(C[i], i) - pushed);
    }
    let repaid = lattice_weight(i) * bodies.states[body].mass_repayment;
    replace_plane(i, pushed + shift);
    added -= shift + repaid;

    let force = velocity * push - Vector(C[i]) * (bounced + pushed + shift);
    exchanged[FORCE_X] += force.x;
    exchanged[FORCE_Y] += force.y;
    exchanged[TORQUE] += across(arm, force);
    exchanged[MASS_LEAK] += push - select(unit_push, Real(0.0), any(freedom_of(body))) - repaid;
    exchanged[LINK_WEIGHT] += lattice_weight(i);
}

// The surface comes in at `speed`. Nothing streams in along the `closed` links.
fn bounce_scalar(i: u32, cut: Cut, speed: Real, closed: u32) {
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
        replace_plane(FLOW_WIDTH + i, arriving);
        exchanged[SCALAR_FLOW] += arriving - sent - speed * given;
        exchanged[ON_SURFACE] += cut.length * given;
        return;
    }
    let own = scalar_at(vec2i());
    var lowest = own;
    var highest = own;
    for (var link = 1u; link < 5u; link++) {
        if !is_blocked(closed, link) {
            let beside = scalar_at(-C[link]);
            lowest = min(lowest, beside);
            highest = max(highest, beside);
        }
    }
    let repayment = bodies.states[body].scalar_repayment;
    let repaid = repayment * select(highest - own, own - lowest, repayment > 0.0);
    replace_plane(FLOW_WIDTH + i, sent + speed * own + cut.length * given);
    scalar_added -= repaid;
    exchanged[SCALAR_FLOW] += cut.length * given;
    exchanged[SCALAR_LEAK] += speed * own - repaid;
    exchanged[ON_SURFACE] += cut.length * own;
    exchanged[ROOM_ABOVE] += highest - own;
    exchanged[ROOM_BELOW] += own - lowest;
}

// The rules of the links that the last look has found cut, at a fluid site.
fn meet_walls() {
    let density = inertia(excess_at(vec2i()));
    for (var links = sight.cut_links; links != 0u; links &= links - 1u) {
        let i = firstTrailingBit(links) + 1u;
        let cut = cuts[i];
        exchange_with(cut.neighbour.body);
        let arm = cut.neighbour.arm - cut.q * Vector(C[i]);
        let velocity = velocity_at(placement_of(cut.neighbour.body).velocity, arm);
        if !is_blocked(wall_site.flags, i) {
            bounce(i, cut, arm, velocity, density, !is_blocked(sight.cut_links | wall_site.flags, opposite(i)));
        }
        if SCALAR && i < 5u && !is_blocked(wall_site.scalar_flags, i) {
            bounce_scalar(i, cut, density * dot(Vector(C[i]), velocity), sight.cut_links | wall_site.scalar_flags);
        }
    }
}

// The mean excess density and scalar of the neighbours along the links of `donors`, or the site's own without any.
fn mean_of_donors(donors: u32) -> Vector {
    var sums = Vector();
    var weights = Real(0.0);
    // Here a bit stands for each direction, that of rest too.
    for (var directions = max(donors << 1u, 1u); directions != 0u; directions &= directions - 1u) {
        let i = firstTrailingBit(directions);
        sums.x += weight_of(i) * excess_at(-C[i]);
        if SCALAR {
            sums.y += weight_of(i) * scalar_at(-C[i]);
        }
        weights += weight_of(i);
    }
    return sums / weights;
}

fn fill(neighbour: Neighbour, donors: u32, streaming: u32) {
    let mean = mean_of_donors(donors);
    let placement = placement_of(neighbour.body);
    let density = inertia(mean.x);
    let velocity = velocity_at(placement.velocity, neighbour.arm);
    added = 0.0;
    scalar_added = 0.0;
    for (var i = 0u; i < FLOW_WIDTH; i++) {  // unrolled
        const back = OPPOSITE[i];
        let forwards = dot(Vector(C[i]), velocity);
        var arriving = weight_of(i) * (mean.x + density * (3.0 * forwards + 4.5 * forwards * forwards - 1.5 * dot(velocity, velocity)));
        if (streaming & link_bit(i)) != 0u {
            arriving = sent_at(-C[i], i);
        } else if (streaming & link_bit(back)) != 0u {
            arriving = sent_at(C[i], back) + 6.0 * weight_of(i) * density * forwards;
        }
        replace_plane(i, arriving);
    }
    if SCALAR {
        let scalar = select(mean.y, placement.scalar, holds_the_scalar(neighbour.body));
        let weight = 0.5 * couplings[0].pair_weight;
        for (var i = 0u; i < 5u; i++) {
            let share = select(weight + 0.5 * density * dot(Vector(C[i]), velocity), 1.0 - 4.0 * weight, i == 0u);
            replace_plane(FLOW_WIDTH + i, share * scalar);
        }
    }
}

// What arrives in the set of `count` planes from the `first`, if the fixed walls of `blocked` only bounce it back.
fn arriving_sum(first: u32, count: u32, blocked: u32) -> Real {
    var sum = Real(0.0);
    for (var i = 0u; i < count; i++) {
        if (replaced_planes & (1u << (first + i))) != 0u {
            sum += replacements[first + i];
        } else if (blocked & link_bit(i)) != 0u {
            sum += sent_at(vec2i(), first + opposite(i));
        } else {
            sum += sent_at(-C[i], first + i);
        }
    }
    return sum;
}

// Books what arrives at the site as a gain of the fluid's, or with a `sense` of -1 as a loss.
fn account(body: u32, sense: Real) {
    exchange_with(body);
    exchanged[MASS_LEAK] += sense * (arriving_sum(0u, FLOW_WIDTH, wall_site.flags) + added);
    if SCALAR {
        let scalar = arriving_sum(FLOW_WIDTH, 5u, wall_site.scalar_flags) + scalar_added;
        if holds_the_scalar(body) {
            exchanged[SCALAR_FLOW] += sense * (scalar - placement_of(body).scalar);
        } else {
            exchanged[SCALAR_LEAK] += sense * scalar;
        }
    }
}

// `arrived` is what the fixed geometry gives `wall_site`, which lies in `tile`.
fn with_moving_walls(arrived: Populations, tile: u32) -> Populations {
    let point = point_of(wall_site.place);
    look(tile, point, false);
    let before = sight;
    let is_passed = before.passing.body != NOBODY;
    if before.cut_links == 0u && !is_passed {
        return arrived;
    }
    replaced_planes = 0u;
    added = 0.0;
    scalar_added = 0.0;
    exchanged_with = NOBODY;

    let was_fluid = before.covering.body == NOBODY;
    if was_fluid {
        meet_walls();
    }
    if is_passed {
        look(tile, point, true);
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
    flush_exchanged();

    var f = arrived;
    for (var plane = 0u; plane < WIDTH; plane++) {  // unrolled
        f[plane] = select(f[plane], replacements[plane], (replaced_planes & (1u << plane)) != 0u);
        if SCALAR && plane == FLOW_WIDTH {
            f[plane] += scalar_added;
        }
    }
    f[0] += added;
    return f;
}
