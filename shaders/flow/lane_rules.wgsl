// The commonest rules of rules.wgsl, for a lane that holds its sites in registers: curved walls, inlets and lids.
//
// Such a site has a fixed record of numbers just before its links. So there is no loop over links, and no population is
// chosen at run time. src/gpu/records.rs writes the records.
//
// Both files fuse the same products by hand, so that the choice of kernel does not change the rounding.

// Each of `links` takes the room of this many words of `records`.
const WORDS_A_LINK = 2u;

// The words of a curved site's record. Each has a weight for each line of two opposite links.
const TAP_WORD = 0u;
const OWN_WORD = 1u;
const TAP_OPPOSITE_WORD = 2u;
const FACING_WORD = 3u;
const CURVE_WORDS = select(2u, 4u, BENT_CURVES || PINCHED_CURVES);

// Those of a pushed one. Each of its two lists has a number for each link.
const CONSTANT_WORDS = 0u;
const SCALE_WORDS = 2u;
const PUSH_WORDS = 4u;

// A slab's links are sorted so that the pushed sites come after all others, and the curved ones after those.
fn are_curved(site_flags: vec2u) -> vec2<bool> {
    return site_flags >= vec2u(model().least_curved_flags);
}

fn are_pushed(site_flags: vec2u) -> vec2<bool> {
    return (site_flags >= vec2u(model().least_pushed_flags)) & !are_curved(site_flags);
}

// The first word of a site's record.
fn record_of(site_flags: u32, words: u32) -> u32 {
    return WORDS_A_LINK * ((site_flags >> LINK_SHIFT) - 1u) - words;
}

// Whether `with_curves` has anything to do in any lane.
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

// The weights of `Rule::Wall`, for each line.
struct Curve {
    tap: vec4<Real>,
    own: vec4<Real>,
    tap_opposite: vec4<Real>,
    facing: vec4<Real>,
    is_curved: bool,
    // The site's flags, or none if it is not curved. The weights are then anything.
    flags: u32,
}

// Every lane loads a record, as a branch would make it wait for each site's in turn.
fn curve_at(site_flags: u32, is_curved: bool) -> Curve {
    let record = select(0u, record_of(site_flags, CURVE_WORDS), is_curved);
    return Curve(
        records[record + TAP_WORD],
        records[record + OWN_WORD],
        records[record + TAP_OPPOSITE_WORD],
        records[record + FACING_WORD],
        is_curved,
        select(0u, site_flags, is_curved),
    );
}

// `bounced` is what arrives at a site if its blocked links bounce back, and `own` is what left it.
fn with_curve(curve: Curve, bounced: Populations, own: Populations, behind: Populations) -> Populations {
    var f = bounced;
    for (var line = 0u; line < 4u; line++) { // unrolled
        const FIRST = 1u + 2u * line;
        const SECOND = OPPOSITE[FIRST];
        let is_first = is_blocked(curve.flags, FIRST);
        let is_second = is_blocked(curve.flags, SECOND);
        let is_pinched = PINCHED_CURVES && is_first && is_second;
        // A link has a tap only if the opposite one is open, and then that one has streamed the tap in.
        let tapped = curve.tap[line] * (bounced[SECOND] - bounced[FIRST]);
        let to_own = own[FIRST] - own[SECOND];
        var moved = fma(curve.own[line], to_own, tapped);
        if BENT_CURVES {
            let to_behind = select(behind[SECOND] - bounced[SECOND], behind[FIRST] - bounced[FIRST], is_first);
            // Beyond a blocked link lies anything, and even a weight of zero would keep a NaN.
            moved = fma(curve.tap_opposite[line], select(to_behind, Real(0.0), is_pinched), moved);
        }
        f[FIRST] = select(f[FIRST], f[FIRST] + moved, is_first);
        // The rest population pays for that, so that the wall keeps mass.
        f[0] = select(f[0], f[0] - moved, curve.is_curved);
        if PINCHED_CURVES {
            moved = select(moved, fma(curve.facing[line], to_own, tapped), is_pinched);
            f[0] = select(f[0], f[0] - moved, is_pinched);
        }
        f[SECOND] = select(f[SECOND], f[SECOND] + moved, is_second);
    }
    return f;
}

// `bounced` is what arrives in the row `here` if its blocked links bounce back. All lanes must call it, since it shuffles.
fn with_curves(bounced: Row, below: Row, here: Row, above: Row) -> Row {
    let curved = are_curved(here.flags);
    let curves = array(curve_at(here.flags.x, curved.x), curve_at(here.flags.y, curved.y));
    var behind: Row;
    if BENT_CURVES {
        behind = receding(below, here, above);
    }
    var row = bounced;
    for (var side = 0u; side < 2u; side++) { // unrolled
        let f = with_curve(curves[side], site_of(bounced, side), site_of(here, side), site_of(behind, side));
        for (var i = 0u; i < FLOW_WIDTH; i++) { // unrolled
            row.f[i][side] = f[i];
        }
    }
    return row;
}

// What inlets and lids add to `bounced`, in the step that is `level` steps into the pass.
fn with_pushes(bounced: Row, level: u32) -> Row {
    var row = bounced;
    // Along an upright side, only one site of each pair has this to do.
    for (var side = 0u; side < 2u; side++) { // unrolled
        if PUSHES && are_pushed(row.flags)[side] {
            let record = record_of(row.flags[side], PUSH_WORDS);
            for (var word = 0u; word < 2u; word++) { // unrolled
                let constants = records[record + CONSTANT_WORDS + word];
                let scales = records[record + SCALE_WORDS + word];
                for (var n = 0u; n < 4u; n++) { // unrolled
                    const i = 1u + 4u * word + n;
                    if STEADY_PUSHES {
                        row.f[i][side] += constants[n];
                    }
                    if CHANGING_PUSHES {
                        row.f[i][side] = fma(scales[n], signal(level, PUSH_SIGNAL), row.f[i][side]);
                    }
                }
            }
        }
    }
    return row;
}
