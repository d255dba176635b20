// For kernels that read each site's neighbours straight from the slab.

alias Word = Stored;
// A column, and a row from the first of its member.
alias Place = vec2u;

fn site_index(place: Place) -> u32 {
    return index_of(place.x, place.y);
}

fn place_of(site: u32) -> Place {
    return Place(site % PITCH, site / PITCH - member * ROWS);
}

// The slab is a torus. At a side that is not periodic, the links that wrap are blocked.
fn wrap(at: u32, by: i32, count: u32) -> u32 {
    if by < 0 {
        return select(at, count, at == 0u) - 1u;
    }
    if by > 0 {
        return select(at + 1u, 0u, at + 1u == count);
    }
    return at;
}

fn previous(place: Place, offset: vec2i, i: u32) -> Real {
    let neighbour = Place(wrap(place.x, offset.x, NX), wrap(place.y, offset.y, ROWS));
    return unpack(source[address(site_index(neighbour), i)]);
}

fn populations_at(site: u32) -> Populations {
    var f: Populations;
    for (var i = 0u; i < WIDTH; i++) { // unrolled
        f[i] = unpack(source[address(site, i)]);
    }
    return f;
}

// Those that stay at the site. The others are left zero.
fn resting_populations_at(site: u32) -> Populations {
    var f: Populations;
    for (var n = 0u; n < RESTING; n++) { // unrolled
        const i = RESTING_PLANES[n];
        f[i] = unpack(source[address(site, i)]);
    }
    return f;
}

fn site_at(site: u32) -> CollidedSite {
    return collided_site(populations_at(site), traits_at(site), drive_at(site, 0u));
}

// Excess density, ux and uy.
fn flow_moments(site: CollidedSite) -> vec3<Real> {
    return vec3(site.excess, site.velocity);
}
