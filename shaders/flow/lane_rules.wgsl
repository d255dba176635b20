// The commonest rules of rules.wgsl, for a lane that holds its sites in registers: curved walls, inlets and lids.
//
// Such a site has a record of one number for each of its eight links, or several such sets, just before its links.
// So there is no loop over links, and no population is chosen at run time. src/gpu/lane_rules.rs writes the records.
//
// Both files fuse the same products by hand, so that the choice of kernel does not change the rounding.

// The same buffer as `links`, each of which takes two of these words. It starts with a record of zeros.
@group(0) @binding(8) var<storage, read> records: array<vec4<Real>>;

const WORDS_A_SET = 2u;
const LINKS_A_WORD = 4u;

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

// The numbers in one word of a set, for each of its links. They come in one load a site.
fn numbers_of(record: vec2u, of_set: u32, word: u32) -> array<Pair, LINKS_A_WORD> {
    let left = records[record.x + WORDS_A_SET * of_set + word];
    let right = records[record.y + WORDS_A_SET * of_set + word];
    return array(Pair(left.x, right.x), Pair(left.y, right.y), Pair(left.z, right.z), Pair(left.w, right.w));
}

// Whether `with_curves` has anything to do. All lanes must then call it, since it shuffles.
fn meets_curves(here: Row) -> bool {
    return CURVES && subgroupAny(any(are_curved(here.flags)));
}

// `bounced` is what arrives in the row `here` if its blocked links bounce back.
fn with_curves(bounced: Row, below: Row, here: Row, above: Row) -> Row {
    let record = records_of(here.flags, are_curved(here.flags), CURVE_SETS);
    var row = bounced;
    for (var word = 0u; word < 2u; word++) { // unrolled
        let tap_weights = numbers_of(record, TAP_SET, word);
        let own_weights = numbers_of(record, OWN_SET, word);
        let opposite_weights = numbers_of(record, TAP_OPPOSITE_SET, word);
        for (var n = 0u; n < 4u; n++) { // unrolled
            const i = 1u + LINKS_A_WORD * word + n;
            // A link has a tap only if the opposite one is open, and then that one has streamed the tap in.
            var moved = tap_weights[n] * (bounced.f[OPPOSITE[i]] - bounced.f[i]);
            moved = fma(own_weights[n], here.f[i] - bounced.f[i], moved);
            if BENT_CURVES {
                let of_row_behind = select(select(here.f[i], above.f[i], C[i].y > 0), below.f[i], C[i].y < 0);
                // Beyond a blocked link lies anything, and even a weight of zero would keep a NaN.
                let behind = select(shift(of_row_behind, -C[i].x), Pair(0.0), are_blocked(here.flags, OPPOSITE[i]));
                moved = fma(opposite_weights[n], behind - bounced.f[i], moved);
            }
            row.f[i] += moved;
            // The rest population pays for that, so that the wall keeps mass.
            row.f[0] -= moved;
        }
    }
    return row;
}

// What inlets and lids add to `bounced`, in the step that is `level` steps into the pass.
fn with_pushes(bounced: Row, level: u32) -> Row {
    var row = bounced;
    let pushed = are_pushed(row.flags);
    if PUSHES && any(pushed) {
        let record = records_of(row.flags, pushed, PUSH_SETS);
        for (var word = 0u; word < 2u; word++) { // unrolled
            let constants = numbers_of(record, CONSTANT_SET, word);
            let scales = numbers_of(record, SCALE_SET, word);
            for (var n = 0u; n < 4u; n++) { // unrolled
                var push = constants[n];
                if CHANGING_PUSHES {
                    push = fma(scales[n], Pair(signal(level, PUSH_SIGNAL)), push);
                }
                row.f[1u + LINKS_A_WORD * word + n] += push;
            }
        }
    }
    return row;
}
