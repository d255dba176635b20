// For kernels whose lanes each hold two sites of a row in registers, and get their neighbours in x from shuffles.

alias Word = vec2<Stored>;
alias Output = Word;
// One number for each of a lane's two sites.
alias Pair = vec2<Real>;

const PAIRS = (NX + 1u) / 2u;

// A lane's two sites in one row.
struct Row {
    f: array<Pair, WIDTH>,
    flags: vec2u,
    traits: vec2u,
}

// `site` is the pair's left one.
fn word_at(site: u32, i: u32) -> Word {
    return source[i * (PLANE / 2u) + site / 2u];
}

fn unpack_pair(word: Word) -> Pair {
    return Pair(unpack(word.x), unpack(word.y));
}

fn store_pair(row: Row, site: u32) {
    for (var i = 0u; i < WIDTH; i++) { // unrolled
        destination[i * (PLANE / 2u) + site / 2u] = Word(pack(row.f[i].x), pack(row.f[i].y));
    }
}

// Moves a population one site to the right, or to the left if `by` is negative, across the lanes.
fn shift(value: Pair, by: i32) -> Pair {
    if by > 0 {
        return Pair(subgroupShuffleUp(value.y, 1u), value.x);
    }
    if by < 0 {
        return Pair(value.y, subgroupShuffleDown(value.x, 1u));
    }
    return value;
}

// What arrives in the row `here` if no link is blocked.
fn streamed_into(below: Row, here: Row, above: Row) -> Row {
    var row = here;
    for (var n = 0u; n < MOVING; n++) { // unrolled
        const i = MOVING_PLANES[n];
        let upstream = select(select(here.f[i], below.f[i], C[i].y > 0), above.f[i], C[i].y < 0);
        row.f[i] = shift(upstream, C[i].x);
    }
    return row;
}

fn are_blocked(site_flags: vec2u, link: u32) -> vec2<bool> {
    return vec2(is_blocked(site_flags.x, link), is_blocked(site_flags.y, link));
}

// `streamed`, with what the row `here` has sent into its blocked links in place of what they keep out.
fn bounced_back(streamed: Row, here: Row) -> Row {
    var row = streamed;
    for (var n = 0u; n < MOVING; n++) { // unrolled
        const i = MOVING_PLANES[n];
        let left = links_of_plane(here.flags.x, here.traits.x, i);
        let right = links_of_plane(here.flags.y, here.traits.y, i);
        row.f[i] = select(row.f[i], here.f[OPPOSITE[i]], are_blocked(vec2u(left, right), LINK[i]));
    }
    return row;
}

// `side` is 0 for the left site, and 1 for the right.
fn site_of(row: Row, side: u32) -> Populations {
    var f: Populations;
    for (var i = 0u; i < WIDTH; i++) { // unrolled
        f[i] = select(row.f[i].x, row.f[i].y, side == 1u);
    }
    return f;
}

// `arrived` has had the flow's rules, and `here` is the same row a step earlier.
fn with_scalar_rules(arrived: Row, here: Row, level: u32) -> Row {
    var row = arrived;
    for (var side = 0u; side < 2u; side++) { // unrolled
        if has_scalar_rules(here.traits[side]) {
            let f = apply_scalar_rules(site_of(arrived, side), site_of(here, side), here.traits[side], level);
            for (var i = FLOW_WIDTH; i < WIDTH; i++) { // unrolled
                row.f[i][side] = f[i];
            }
        }
    }
    return row;
}

// `sites` are the indices of the two.
fn collide_pair(arrived: Row, sites: vec2u, level: u32) -> Row {
    let left = collide(site_of(arrived, 0u), arrived.traits.x, drive_at(sites.x, level));
    let right = collide(site_of(arrived, 1u), arrived.traits.y, drive_at(sites.y, level));
    var row = arrived;
    for (var i = 0u; i < WIDTH; i++) { // unrolled
        row.f[i] = Pair(left[i], right[i]);
    }
    return row;
}

// A rectangle with a height and no width asks a kernel whether its subgroups will do: see src/gpu/subgroups.rs.
fn is_question(rectangle: vec4u) -> bool {
    return ANSWERS && rectangle.z == 0u && rectangle.w != 0u;
}

fn answer_yes() {
    destination[0] = Word(Stored(1.0));
}
