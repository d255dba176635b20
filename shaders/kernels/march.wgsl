// DEPTH time steps on strips of plain fluid. If FLAGGED they may hold bounce-back walls, and if CURVES the curved
// ones of flow/lane_rules.wgsl. If TRAITS they may hold media, and the scalar's rules. Inlets and lids are left to
// blocks: they lie in few strips, and would slow all.
//
// A subgroup takes a rectangle and marches up it a row at a time, two sites to a lane. Every time
// level keeps its last two rows in registers, so a row that is loaded at the first level leaves
// from the last without touching memory in between.

// Each step spoils one more site at either edge of the strip.
const HALO_LANES = (DEPTH + 1u) / 2u;

// A row as it comes from memory. Nothing is done to it until the next turn, so nothing waits for it.
struct Fetched {
    words: array<Word, WIDTH>,
    flags: vec2u,
    traits: vec2u,
}

fn fetch(site: u32) -> Fetched {
    var fetched: Fetched;
    fetched.flags = vec2u(flags_at(site), flags_at(site + 1u));
    fetched.traits = vec2u(traits_at(site), traits_at(site + 1u));
    for (var i = 0u; i < WIDTH; i++) { // unrolled
        fetched.words[i] = word_at(site, i);
    }
    return fetched;
}

fn unpacked(fetched: Fetched) -> Row {
    var row: Row;
    row.flags = fetched.flags;
    row.traits = fetched.traits;
    for (var i = 0u; i < WIDTH; i++) { // unrolled
        row.f[i] = unpack_pair(fetched.words[i]);
    }
    return row;
}

// The row `here` one step later. `site` is its left site.
fn advance(below: Row, here: Row, above: Row, site: u32, level: u32) -> Row {
    var arrived = streamed_into(below, here, above);
    if FLAGGED {
        arrived = bounced_back(arrived, here);
    }
    // Asking first whether a row has any would keep its loads from starting during the level before.
    if CURVES {
        arrived = with_curves(arrived, below, here, above);
    }
    return collide_pair(with_scalar_rules(arrived, here, level), vec2u(site, site + 1u), level);
}

// `x` is the lane's left column, and `owned` says whether its results are to be kept.
fn march(x: u32, owned: bool, first_row: u32, rows: u32) {
    // A pass that is cut short has its own pipeline, so that the usual one has no branches.
    let steps = select(DEPTH, argument(), PARTIAL);
    // The next row to fetch, which starts `steps` below the first. Adding ROWS - 1 takes 1 away on the torus.
    var y = (first_row + steps * (ROWS - 1u)) % ROWS;
    var below: array<Row, DEPTH>;
    var here: array<Row, DEPTH>;
    // Loads run LOOKAHEAD rows ahead, since too few subgroups fit on a core to hide their latency.
    var fetched: array<Fetched, LOOKAHEAD>;
    for (var k = 0u; k < LOOKAHEAD; k++) { // unrolled
        fetched[k] = fetch(index_of(x, y));
        y = select(y + 1u, 0u, y + 1u == ROWS);
    }
    // The last levels idle through the first turns. A shorter loop for those would gain a tenth on short strips, but
    // compilers round it differently, and a resumed run would not be bit for bit.
    for (var turn = 0u; turn < rows + 2u * steps; turn += LOOKAHEAD) {
        for (var k = 0u; k < LOOKAHEAD; k++) { // unrolled
            var row = unpacked(fetched[k]);
            fetched[k] = fetch(index_of(x, y));
            for (var level = 0u; level < DEPTH; level++) { // unrolled
                if level < steps {
                    // Each level is one row behind the one before, and the first is behind the loads.
                    let site = index_of(x, (y + (level + 1u + LOOKAHEAD) * (ROWS - 1u)) % ROWS);
                    let advanced = advance(below[level], here[level], row, site, level);
                    below[level] = here[level];
                    here[level] = row;
                    row = advanced;
                }
            }
            y = select(y + 1u, 0u, y + 1u == ROWS);
            // This wraps to a large number while the levels are still filling.
            let done = turn + k - 2u * steps;
            if owned && done < rows {
                store_pair(row, index_of(x, first_row + done));
            }
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(num_subgroups) subgroups: u32,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) lanes: u32,
) {
    // x, y, width and height.
    let rectangle = enter_rectangle(group_index(group, groups));
    if is_question(rectangle) {
        // The halos must leave some lanes to do the work.
        if subgroup == 0u && lane == 0u && lanes > 2u * HALO_LANES {
            answer_yes();
        }
        return;
    }
    // The subgroups share the rectangle's width. The loop runs once if they have the size that it
    // was cut for, and still covers it if they do not. Its bounds are the same for the whole
    // workgroup, because shuffles are slower where the compiler cannot tell that.
    let end = (rectangle.x + rectangle.z + 1u) / 2u;
    let useful = lanes - 2u * HALO_LANES;
    for (var start = rectangle.x / 2u; start < end; start += subgroups * useful) {
        let pair = start + subgroup * useful + lane;
        let owned = lane >= HALO_LANES && lane < lanes - HALO_LANES && pair < end + HALO_LANES;
        // The strip starts HALO_LANES pairs to the left of its share, on the torus.
        let x = 2u * ((pair + HALO_LANES * (PAIRS - 1u)) % PAIRS);
        march(x, owned, rectangle.y, rectangle.w);
    }
}
