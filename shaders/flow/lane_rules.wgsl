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

// For each link, the population that moves along it at the site behind, away from its wall.
fn receding(below: Row, here: Row, above: Row) -> Row {
    var row = here;
    for (var i = 1u; i < FLOW_WIDTH; i++) { // unrolled
        let of_row_behind = select(select(here.f[i], above.f[i], C[i].y > 0), below.f[i], C[i].y < 0);
        row.f[i] = shift(of_row_behind, -C[i].x);
    }
    return row;
}

// `bounced` is what arrives in the row `here` if its blocked links bounce back.
fn with_curves(bounced: Row, below: Row, here: Row, above: Row) -> Row {
    var behind: Row;
    if BENT_CURVES {
        behind = receding(below, here, above);
    }
    // A load takes longer the more lanes it serves, even if they all ask for the same zeros.
    let curved = are_curved(here.flags);
    if !any(curved) {
        return bounced;
    }
    let record = records_of(here.flags, curved, CURVE_SETS);
    var row = bounced;
    for (var word = 0u; word < 2u; word++) { // unrolled
        let tap_weights = numbers_of(record, TAP_SET, word);
        let own_weights = numbers_of(record, OWN_SET, word);
        let opposite_weights = numbers_of(record, TAP_OPPOSITE_SET, word);
        for (var n = 0u; n < 4u; n++) { // unrolled
            const i = 1u + LINKS_A_WORD * word + n;
            // Opposite links share their differences, with opposite signs.
            const FIRST = min(i, OPPOSITE[i]);
            const SIGN = select(-1.0, 1.0, i == FIRST);
            // A link has a tap only if the opposite one is open, and then that one has streamed the tap in.
            let to_tap = Real(SIGN) * (bounced.f[OPPOSITE[FIRST]] - bounced.f[FIRST]);
            let to_own = Real(SIGN) * (here.f[FIRST] - here.f[OPPOSITE[FIRST]]);
            var moved = fma(own_weights[n], to_own, tap_weights[n] * to_tap);
            if BENT_CURVES {
                // Beyond a blocked link lies anything, and even a weight of zero would keep a NaN.
                let known = select(behind.f[i], Pair(0.0), are_blocked(here.flags, OPPOSITE[i]));
                moved = fma(opposite_weights[n], known - bounced.f[i], moved);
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
