// Streaming into one site, for every set of populations.
//
// The kernel supplies the type `Place` and `previous(place, offset, i)`, which is moving
// population i of the last step at an offset from the site.

// The populations that arrive at a site, in the step that is `level` steps into the pass.
// Of `own`, the site's populations a step earlier, only those at rest are read.
fn gather(place: Place, own: Populations, site_flags: u32, level: u32, acceleration: Vector) -> Populations {
    var f: Populations;
    for (var n = 0u; n < RESTING; n++) { // unrolled
        const i = RESTING_PLANES[n];
        f[i] = own[i];
    }
    for (var n = 0u; n < MOVING; n++) { // unrolled
        const i = MOVING_PLANES[n];
        f[i] = previous(place, -C[i], i);
    }
    if site_flags == 0u {
        return f;
    }
    // What cannot stream in bounces back, unless its link has a rule.
    for (var n = 0u; n < MOVING; n++) { // unrolled
        const i = MOVING_PLANES[n];
        if is_blocked(site_flags, LINK[i]) {
            f[i] = previous(place, vec2i(), OPPOSITE[i]);
        }
    }
    if RULED && site_flags >> LINK_SHIFT != 0u {
        return apply_rules(f, place, (site_flags >> LINK_SHIFT) - 1u, level, acceleration);
    }
    return f;
}
