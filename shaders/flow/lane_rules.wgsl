// The commonest rules of rules.wgsl, for a lane that holds its sites in registers: curved walls, inlets and lids.
//
// Such a site has a record of one number for each of its eight links, or several such sets, just before its links.
// So there is no loop over links, and no population is chosen at run time. src/gpu/lane_rules.rs writes the records.
//
// Both files fuse the same products by hand, so that the choice of kernel does not change the rounding.

// The same buffer as `links`, each of which takes two of these words. It starts with a record of zeros.
@group(0) @binding(8) var<storage, read> records: array<vec4<Real>>;

const WORDS_A_SET = 2u;

// The sets of a curved site: the weights of `Rule::Wall`.
const TAP_SET = 0u;
const OWN_SET = 1u;
const TAP_OPPOSITE_SET = 2u;
const CURVE_SETS = select(2u, 3u, BENT_CURVES);

// Those of a pushed one: what each link adds at all times, and what it adds times the signal.
const CONSTANT_SET = 0u;
const SCALE_SET = 1u;
const PUSH_SETS = 2u;

// A slab's links are sorted so that the pushed sites come after all others, and the curved ones after those.
fn are_curved(site_flags: vec2u) -> vec2<bool> {
    return site_flags >= vec2u(model().least_curved_flags);
}

fn are_pushed(site_flags: vec2u) -> vec2<bool> {
    return (site_flags >= vec2u(model().least_pushed_flags)) & !are_curved(site_flags);
}

// The first word of each site's record of `sets`, or of the zeros for a site that is not `wanted`.
fn records_of(site_flags: vec2u, wanted: vec2<bool>, sets: u32) -> vec2u {
    let first_link = (site_flags >> vec2u(LINK_SHIFT)) - 1u;
    return select(vec2u(), WORDS_A_SET * (first_link - sets), wanted);
}

fn number_of_link(record: vec2u, of_set: u32, i: u32) -> Pair {
    let word = record + WORDS_A_SET * of_set + (i - 1u) / 4u;
    // Whole words are read, so that four links share each load.
    let left = records[word.x];
    let right = records[word.y];
    return Pair(left[(i - 1u) % 4u], right[(i - 1u) % 4u]);
}

// Whether `with_curves` has anything to do. All lanes must then call it, since it shuffles.
fn meets_curves(here: Row) -> bool {
    return CURVES && subgroupAny(any(are_curved(here.flags)));
}

// `bounced` is what arrives in the row `here` if its blocked links bounce back.
fn with_curves(bounced: Row, below: Row, here: Row, above: Row) -> Row {
    let record = records_of(here.flags, are_curved(here.flags), CURVE_SETS);
    var row = bounced;
    for (var i = 1u; i < FLOW_WIDTH; i++) { // unrolled
        // A link has a tap only if the opposite one is open, and then that one has streamed the tap in.
        var moved = number_of_link(record, TAP_SET, i) * (bounced.f[OPPOSITE[i]] - bounced.f[i]);
        moved = fma(number_of_link(record, OWN_SET, i), here.f[i] - bounced.f[i], moved);
        if BENT_CURVES {
            let of_row_behind = select(select(here.f[i], above.f[i], C[i].y > 0), below.f[i], C[i].y < 0);
            // Beyond a blocked link lies anything, and even a weight of zero would keep a NaN.
            let behind = select(shift(of_row_behind, -C[i].x), Pair(0.0), are_blocked(here.flags, OPPOSITE[i]));
            moved = fma(number_of_link(record, TAP_OPPOSITE_SET, i), behind - bounced.f[i], moved);
        }
        row.f[i] += moved;
        // The rest population pays for that, so that the wall keeps mass.
        row.f[0] -= moved;
    }
    return row;
}

// What inlets and lids add to `bounced`, in the step that is `level` steps into the pass.
fn with_pushes(bounced: Row, level: u32) -> Row {
    var row = bounced;
    let pushed = are_pushed(row.flags);
    if PUSHES && any(pushed) {
        let record = records_of(row.flags, pushed, PUSH_SETS);
        for (var i = 1u; i < FLOW_WIDTH; i++) { // unrolled
            var push = number_of_link(record, CONSTANT_SET, i);
            if CHANGING_PUSHES {
                push = fma(number_of_link(record, SCALE_SET, i), Pair(signal(level, PUSH_SIGNAL)), push);
            }
            row.f[i] += push;
        }
    }
    return row;
}
