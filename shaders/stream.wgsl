// Streaming into one site, for every set of populations.
//
// The kernel supplies the type `Place` and `previous(place, offset, i)`, which is moving
// population i of the last step at an offset from the site.

// The populations that arrive at a site, in the step that is `level` steps into the pass.
// Of `own`, the site's populations a step earlier, only those at rest are read.
fn gather(place: Place, own: Populations, site_flags: u32, traits: u32, level: u32, drive: Drive) -> Populations {
    var f: Populations;
    for (var n = 0u; n < RESTING; n++) { // unrolled
        const i = RESTING_PLANES[n];
        f[i] = own[i];
    }
    for (var n = 0u; n < MOVING; n++) { // unrolled
        const i = MOVING_PLANES[n];
        f[i] = previous(place, -C[i], i);
    }
    if (site_flags | (traits & TRAIT_LINKS)) == 0u {
        return f;
    }
    // What cannot stream in bounces back, unless its link has a rule.
    for (var n = 0u; n < MOVING; n++) { // unrolled
        const i = MOVING_PLANES[n];
        if is_blocked(links_of_plane(site_flags, traits, i), LINK[i]) {
            f[i] = previous(place, vec2i(), OPPOSITE[i]);
        }
    }
    if RULED && site_flags >> LINK_SHIFT != 0u {
        var last = LastStep(drive.acceleration, stored_viscosity(own));
        if OPEN_SIDES && (BUOYANT || DRAG) {
            last.acceleration = collided_site(all_that_left(place, own), traits, drive).acceleration;
        }
        f = with_flow(f, apply_flow_rules(flow_of(f), place, (site_flags >> LINK_SHIFT) - 1u, level, last));
    }
    if has_scalar_rules(traits) {
        f = apply_scalar_rules(f, all_that_left(place, own), traits, level);
    }
    return f;
}

// `own`, with the site's moving populations too.
fn all_that_left(place: Place, own: Populations) -> Populations {
    var f = own;
    for (var n = 0u; n < MOVING; n++) { // unrolled
        const i = MOVING_PLANES[n];
        f[i] = previous(place, vec2i(), i);
    }
    return f;
}
