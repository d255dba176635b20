// Several time steps on a block of sites that stays in registers, whatever boundaries it holds.
//
// A lane holds two sites in each of up to BAND_ROWS rows. LANES of them make a band, and the workgroup stacks its bands.
// Only a band's top and bottom rows pass through workgroup memory. Each step spoils one more site all round the
// block, and a band stops once all of its rows are spoilt.
//
// A step lasts as long as its slowest band, so a short block spreads its rows over all the bands. Each then leaves
// the first of its BAND_ROWS unused.
//
// A lane applies the rules of flow/lane_rules.wgsl itself. Other rules, such as an outlet's, are long, and one such site
// in each row would keep all the other lanes waiting. If there are any (POSTS), those irregular sites and their
// neighbours are posted in workgroup memory. There each gets a thread of its own, next to those of the others, and its
// lane takes the result. src/gpu/block_tables.rs numbers the slots.

// The slots of the 3 x 3 sites round one that has rules: a word for each row, and SLOT_BITS for each site.
alias Place = vec3u;

const SLOT_BITS = 10u;
const NO_SLOT = 0u;
// The items of `work` that describe one block.
const HEADER_ITEMS = 3u;
// At the seam of a periodic grid with an odd width, a lane's two sites are not a stored pair.
const SPLITS_PAIRS = NX % 2u == 1u && !SIDES_IN_X;
// The columns after which a row wraps.
const PERIOD = select(2u * PAIRS, NX, SPLITS_PAIRS);

// One for each lane, wherever two bands meet.
const JOINTS = max(WORKGROUP - LANES, 1u);

// What leaves each band through its top or its bottom row, and what moves the other way there, which bent curves read.
// Two sets of edges are used in turn, which saves each step its second barrier.
var<workgroup> leaving: array<array<Pair, EDGE_SETS * JOINTS>, CROSSING>;
var<workgroup> entering: array<array<Pair, select(1u, JOINTS, BENT_CURVES)>, FLOW_CROSSING>;
var<workgroup> posted: array<Populations, SLOTS>;

struct Block {
    // What it must produce: x, y, width and height.
    rectangle: vec4u,
    // The columns to the left of that which it holds too, and the rows below.
    margin: vec2u,
    // All the rows that it holds.
    rows: u32,
    // The first of a band's BAND_ROWS that is in use.
    lowest: u32,
    has_curves: bool,
    // Whether its sites' flags and traits are all zero, and so need not be read.
    is_plain: bool,
    // The item of `work` at which its slots start, and the one at which its ruled sites do.
    first_slots: u32,
    first_ruled: u32,
    // The ruled sites have the slots from 1 on. Their results lie `posted_count` slots further.
    ruled_count: u32,
    posted_count: u32,
}

// What a lane knows of its two sites in one row, beside their populations.
struct Whereabouts {
    sites: vec2u,
    // The left one's in the lower half.
    slots: u32,
}

struct RuledSite {
    place: Place,
    index: u32,
    flags: u32,
    traits: u32,
}

fn enter_block(index: u32) -> Block {
    let first = HEADER_ITEMS * index;
    let extent = work[first + 1u];
    let rules = work[first + 2u];
    // Without rules no block is much slower than another, and a constant saves moving registers about.
    let lowest = select(0u, BAND_ROWS - extractBits(extent.w, 0u, 16u), RULED);
    let has_curves = extractBits(extent.w, 16u, 8u) != 0u;
    let is_plain = SCALAR && extractBits(extent.w, 24u, 8u) != 0u;
    let rectangle = enter_rectangle(first);
    return Block(rectangle, extent.xy, extent.z, lowest, has_curves, is_plain, rules.x, rules.y, rules.z, rules.w);
}

fn is_used(block: Block, r: u32) -> bool {
    return r + 1u == BAND_ROWS || r >= block.lowest;
}

fn has_posts(block: Block) -> bool {
    return POSTS && block.ruled_count > 0u;
}

fn slot_at(place: Place, offset: vec2i) -> u32 {
    let of_row = select(select(place.y, place.x, offset.y < 0), place.z, offset.y > 0);
    return (of_row >> (SLOT_BITS * u32(offset.x + 1))) & ((1u << SLOT_BITS) - 1u);
}

fn previous(place: Place, offset: vec2i, i: u32) -> Real {
    return posted[slot_at(place, offset)][i];
}

// `row` counts from the block's first.
fn whereabouts(block: Block, row: u32, lane: u32) -> Whereabouts {
    // Adding a margin times (size - 1) takes it away on the torus, and stays above zero.
    let left = (block.rectangle.x + 2u * lane + block.margin.x * (PERIOD - 1u)) % PERIOD;
    let right = select(left + 1u, 0u, SPLITS_PAIRS && left + 1u == NX);
    let y = (block.rectangle.y + row + block.margin.y * (ROWS - 1u)) % ROWS;
    var slots = 0u;
    if has_posts(block) && row < block.rows {
        let pair = row * LANES + lane;
        slots = work[block.first_slots + pair / 4u][pair % 4u];
    }
    return Whereabouts(vec2u(index_of(left, y), index_of(right, y)), slots);
}

fn load_row(block: Block, sites: vec2u) -> Row {
    var row: Row;
    if !block.is_plain {
        // The flow in a solid site is never read, and an irregular site's comes from its own thread.
        let site_flags = vec2u(flags_at(sites.x), flags_at(sites.y));
        let is_left_alone = (site_flags >= vec2u(SOLID)) & (site_flags < vec2u(model().least_pushed_flags));
        row.flags = select(site_flags, vec2u(), is_left_alone);
        row.traits = vec2u(traits_at(sites.x), traits_at(sites.y));
    }
    for (var i = 0u; i < WIDTH; i++) { // unrolled
        var word = word_at(sites.x, i);
        if SPLITS_PAIRS {
            word = Word(word[sites.x % 2u], word_at(sites.y, i)[sites.y % 2u]);
        }
        row.f[i] = unpack_pair(word);
    }
    return row;
}

fn post(row: Row, slots: u32) {
    if slots == 0u {
        return;
    }
    for (var side = 0u; side < 2u; side++) { // unrolled
        let slot = extractBits(slots, 16u * side, 16u);
        if slot != NO_SLOT {
            for (var i = 0u; i < WIDTH; i++) { // unrolled
                posted[slot][i] = row.f[i][side];
            }
        }
    }
}

fn with_ruled_results(computed: Row, slots: u32, block: Block) -> Row {
    var row = computed;
    if slots == 0u {
        return row;
    }
    for (var side = 0u; side < 2u; side++) { // unrolled
        let slot = extractBits(slots, 16u * side, 16u);
        if slot != NO_SLOT && slot <= block.ruled_count {
            for (var i = 0u; i < WIDTH; i++) { // unrolled
                row.f[i][side] = posted[block.posted_count + slot][i];
            }
        }
    }
    return row;
}

fn advance_ruled(site: RuledSite, block: Block, level: u32) {
    let slot = slot_at(site.place, vec2i());
    let drive = drive_at(site.index, level);
    let f = collide(gather(site.place, posted[slot], site.flags, site.traits, level, drive), site.traits, drive);
    for (var i = 0u; i < WIDTH; i++) { // unrolled
        posted[block.posted_count + slot][i] = f[i];
    }
}

// The joint with the band above, or with the one below if `up` is -1. It is JOINTS or more if there is no such band.
fn joint_of(thread: u32, up: i32) -> u32 {
    return thread - select(0u, LANES, up < 0);
}

fn first_of_set(level: u32) -> u32 {
    return level % EDGE_SETS * JOINTS;
}

// Shows the band above what it needs of the `edge` row, or the one below if `up` is -1.
fn show_edge(edge: Row, block: Block, thread: u32, up: i32, level: u32) {
    let joint = joint_of(thread, up);
    if joint >= JOINTS {
        return;
    }
    for (var n = 0u; n < CROSSING; n++) { // unrolled
        const i = CROSSING_PLANES[n];
        if C[i].y == up {
            leaving[n][first_of_set(level) + joint] = edge.f[i];
        } else if BENT_CURVES && n < FLOW_CROSSING && block.has_curves {
            entering[min(n, FLOW_CROSSING - 1u)][joint] = edge.f[i];
        }
    }
}

// Where there is no band, any joint will do: what comes from there is blocked, or lands in a spoilt site.
fn joint_to_read(thread: u32, up: i32) -> u32 {
    return min(joint_of(thread, up), JOINTS - 1u);
}

// The nearest row of the band above or below. Only what moves into this band is filled in.
fn row_beyond(thread: u32, up: i32, level: u32) -> Row {
    var row: Row;
    for (var n = 0u; n < CROSSING; n++) { // unrolled
        const i = CROSSING_PLANES[n];
        if C[i].y == -up {
            row.f[i] = leaving[n][first_of_set(level) + joint_to_read(thread, up)];
        }
    }
    return row;
}

// `beyond`, with what moves away from this band too.
fn with_receding(beyond: Row, thread: u32, up: i32) -> Row {
    var row = beyond;
    for (var n = 0u; n < FLOW_CROSSING; n++) { // unrolled
        const i = CROSSING_PLANES[n];
        if BENT_CURVES && C[i].y == up {
            row.f[i] = entering[n][joint_to_read(thread, up)];
        }
    }
    return row;
}

// The last step of the pass whose result in the band is of use. Below zero, the band is not needed at all.
fn last_step_of_band(block: Block, first_row: u32, steps: u32) -> i32 {
    let below = i32(block.margin.y) - i32(first_row + BAND_ROWS - 1u - block.lowest);
    let above = i32(first_row) + 1 - i32(block.margin.y + block.rectangle.w);
    return select(i32(steps) - max(max(below, above), 0), -1, first_row >= block.rows);
}

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(num_subgroups) subgroups: u32,
    @builtin(subgroup_invocation_id) in_subgroup: u32,
    @builtin(subgroup_size) subgroup_size: u32,
) {
    let block = enter_block(group_index(group, groups));
    // A wider subgroup holds several bands. What a shuffle takes from one to the next lands in a spoilt site.
    let thread = subgroup * subgroup_size + in_subgroup;
    if is_question(block.rectangle) {
        if thread == 0u && subgroup_size >= LANES && subgroups * subgroup_size == WORKGROUP {
            answer_yes();
        }
        return;
    }
    let lane = thread % LANES;
    let first_row = thread / LANES * (BAND_ROWS - block.lowest);
    let steps = argument();
    // Shuffles are slower where the compiler cannot tell that all lanes of a subgroup take a branch.
    let last_step = subgroupMax(last_step_of_band(block, first_row, steps));

    var rows: array<Row, BAND_ROWS>;
    var at: array<Whereabouts, BAND_ROWS>;
    if last_step >= 0 {
        for (var r = 0u; r < BAND_ROWS; r++) { // unrolled
            if is_used(block, r) {
                at[r] = whereabouts(block, first_row + r - block.lowest, lane);
                rows[r] = load_row(block, at[r].sites);
            }
        }
    }
    // The last threads take the ruled sites, because the top bands are the first to stop.
    let ruled_index = WORKGROUP - 1u - thread;
    let has_ruled_site = POSTS && ruled_index < block.ruled_count;
    var ruled: RuledSite;
    if has_ruled_site {
        let item = work[block.first_ruled + ruled_index];
        ruled = RuledSite(item.xyz, item.w, flags_at(item.w), traits_at(item.w));
    }

    for (var level = 0u; level < steps; level++) {
        if last_step >= i32(level) {
            for (var r = 0u; r < BAND_ROWS; r++) { // unrolled
                if r == block.lowest {
                    show_edge(rows[r], block, thread, -1, level);
                }
            }
            show_edge(rows[BAND_ROWS - 1u], block, thread, 1, level);
            if has_posts(block) {
                for (var r = 0u; r < BAND_ROWS; r++) { // unrolled
                    post(rows[r], at[r].slots);
                }
            }
        }
        workgroupBarrier();
        if has_ruled_site {
            advance_ruled(ruled, block, level);
        }
        if last_step > i32(level) {
            var below = row_beyond(thread, -1, level);
            for (var r = 0u; r < BAND_ROWS; r++) { // unrolled
                if is_used(block, r) {
                    let here = rows[r];
                    var above = rows[min(r + 1u, BAND_ROWS - 1u)];
                    if r + 1u == BAND_ROWS {
                        above = row_beyond(thread, 1, level);
                    }
                    var arrived = streamed_into(below, here, above);
                    if any((here.flags | (here.traits & vec2u(TRAIT_LINKS))) != vec2u()) {
                        arrived = with_pushes(bounced_back(arrived, here), level);
                    }
                    // A block whose only curves are in spoilt sites has not filled `entering`.
                    if block.has_curves && meets_curves(here) {
                        if r == block.lowest {
                            below = with_receding(below, thread, -1);
                        }
                        if r + 1u == BAND_ROWS {
                            above = with_receding(above, thread, 1);
                        }
                        arrived = with_curves(arrived, below, here, above);
                    }
                    rows[r] = collide_pair(with_scalar_rules(arrived, here, level), at[r].sites, level);
                    below = here;
                }
            }
        }
        if EDGE_SETS == 1u {
            workgroupBarrier();
        }
        if has_posts(block) {
            for (var r = 0u; r < BAND_ROWS; r++) { // unrolled
                rows[r] = with_ruled_results(rows[r], at[r].slots, block);
            }
        }
    }

    // Both wrap to large numbers in the margins.
    let column = 2u * lane - block.margin.x;
    for (var r = 0u; r < BAND_ROWS; r++) { // unrolled
        let row = first_row + r - block.lowest - block.margin.y;
        if is_used(block, r) && column < block.rectangle.z && row < block.rectangle.w {
            // A block that serves opposite sides runs on across the seam: see src/gpu/opposite_sides.rs.
            store_pair(rows[r], index_of((block.rectangle.x + column) % PERIOD, (block.rectangle.y + row) % ROWS));
        }
    }
}
