// Up to DEPTH time steps on a square tile in workgroup memory.
//
// A work item is the rectangle that the tile must produce. The tile loads DEPTH more sites all
// round, and each step spoils one of them. A thread keeps its sites in registers and publishes
// their moving populations between steps.

alias Word = Stored;
alias Output = Stored;
// A site of the tile, and how many steps the pass has taken.
alias Place = vec2u;

const TILE_SITES = TILE * TILE;

var<workgroup> published: array<Real, MOVING * TILE_SITES>;

struct TileSite {
    f: Populations,
    // Into the slab.
    index: u32,
    flags: u32,
    traits: u32,
    // The last step whose result here is of use. Below zero, the site is not needed at all.
    last_step: i32,
}

// Without boundaries, each population has one reader. Its slot then drifts against its direction, so
// that a site writes just the slots that it has read, and no barrier is needed between the two.
fn slot(place: Place, offset: vec2i, i: u32) -> u32 {
    let shift = select(offset - i32(place.y) * C[i], offset, FLAGGED);
    return moving_index(i) * TILE_SITES + u32(i32(place.x) + shift.y * i32(TILE) + shift.x);
}

fn previous(place: Place, offset: vec2i, i: u32) -> Real {
    return published[slot(place, offset, i)];
}

// The site at `place` in the tile around `rectangle`, which is x, y, width and height.
fn load_site(rectangle: vec4u, place: u32, steps: u32) -> TileSite {
    const SIZE = vec2u(NX, ROWS);
    let local = vec2u(place % TILE, place / TILE);
    // Adding DEPTH * (SIZE - 1) takes DEPTH away on the torus, and stays above zero.
    let at = (rectangle.xy + local + DEPTH * (SIZE - 1u)) % SIZE;
    let inside = vec2i(local) - i32(DEPTH);
    // How many sites lie between this one and the rectangle, itself included.
    let outside = max(max(-inside, inside + 1 - vec2i(rectangle.zw)), vec2i());
    var site = TileSite();
    site.index = index_of(at.x, at.y);
    // Nothing streams in from beyond a side, and the rules over there would only cost time.
    let is_beyond = vec2(SIDES_IN_X, SIDES_IN_Y) & (vec2i(rectangle.xy) + inside != vec2i(at));
    site.last_step = select(i32(steps) - max(outside.x, outside.y), -1, any(is_beyond) || rectangle.z == 0u);
    if site.last_step >= 0 {
        site.flags = flags_at(site.index);
        site.traits = traits_at(site.index);
        for (var i = 0u; i < WIDTH; i++) { // unrolled
            site.f[i] = unpack(source[address(site.index, i)]);
        }
    }
    return site;
}

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let rectangle = enter_rectangle(group_index(group, groups));
    let steps = argument();
    var sites: array<TileSite, SITES_PER_THREAD>;
    for (var k = 0u; k < SITES_PER_THREAD; k++) { // unrolled
        sites[k] = load_site(rectangle, thread + k * WORKGROUP, steps);
    }
    for (var level = 0u; level < steps; level++) {
        for (var k = 0u; k < SITES_PER_THREAD; k++) { // unrolled
            if sites[k].last_step >= i32(level) {
                for (var n = 0u; n < MOVING; n++) { // unrolled
                    const i = MOVING_PLANES[n];
                    published[slot(Place(thread + k * WORKGROUP, level), vec2i(), i)] = sites[k].f[i];
                }
            }
        }
        workgroupBarrier();
        for (var k = 0u; k < SITES_PER_THREAD; k++) { // unrolled
            if sites[k].last_step > i32(level) {
                let drive = drive_at(sites[k].index, level);
                let place = Place(thread + k * WORKGROUP, level);
                let arrived = gather(place, sites[k].f, sites[k].flags, sites[k].traits, level, drive);
                sites[k].f = collide(arrived, sites[k].traits, drive);
            }
        }
        // With boundaries the slots do not drift, so all must be read before any is written again.
        if FLAGGED {
            workgroupBarrier();
        }
    }
    for (var k = 0u; k < SITES_PER_THREAD; k++) { // unrolled
        if sites[k].last_step == i32(steps) {
            for (var i = 0u; i < WIDTH; i++) { // unrolled
                destination[address(sites[k].index, i)] = pack(sites[k].f[i]);
            }
        }
    }
}
