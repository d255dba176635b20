// Up to DEPTH time steps on a square tile in workgroup memory.
//
// A work item is the rectangle that the tile must produce. The tile loads DEPTH more sites all
// round, and each step spoils one of them. A thread keeps its sites in registers and publishes
// their moving populations between steps.

alias Word = Stored;
alias Output = Stored;
alias Place = u32;

const TILE_SITES = TILE * TILE;

var<workgroup> published: array<Real, 8u * TILE_SITES>;

struct TileSite {
    f: Populations,
    index: u32,
    flags: u32,
    // The last step whose result here is of use. Below zero, the site is not needed at all.
    last_step: i32,
}

fn previous(place: Place, offset: vec2i, i: u32) -> Real {
    return published[(i - 1u) * TILE_SITES + u32(i32(place) + offset.y * i32(TILE) + offset.x)];
}

fn load_site(rectangle: vec4u, place: Place, steps: u32) -> TileSite {
    const SIZE = vec2u(NX, ROWS);
    let local = vec2u(place % TILE, place / TILE);
    let at = (rectangle.xy + local + DEPTH * (SIZE - 1u)) % SIZE;
    let inside = vec2i(local) - i32(DEPTH);
    let outside = max(max(-inside, inside + 1 - vec2i(rectangle.zw)), vec2i());
    var site = TileSite();
    site.index = at.y * PITCH + at.x;
    site.last_step = i32(steps) - max(outside.x, outside.y);
    if site.last_step >= 0 {
        site.flags = flags_at(site.index);
        for (var i = 0u; i < 9u; i++) { // unrolled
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
    let item = group_index(group, groups);
    if item >= work[0] {
        return;
    }
    let steps = argument();
    var sites: array<TileSite, SITES_PER_THREAD>;
    for (var k = 0u; k < SITES_PER_THREAD; k++) { // unrolled
        sites[k] = load_site(work_item(item), thread + k * WORKGROUP, steps);
    }
    for (var level = 0u; level < steps; level++) {
        for (var k = 0u; k < SITES_PER_THREAD; k++) { // unrolled
            if sites[k].last_step >= i32(level) {
                for (var i = 1u; i < 9u; i++) { // unrolled
                    published[(i - 1u) * TILE_SITES + thread + k * WORKGROUP] = sites[k].f[i];
                }
            }
        }
        workgroupBarrier();
        for (var k = 0u; k < SITES_PER_THREAD; k++) { // unrolled
            if sites[k].last_step > i32(level) {
                let acceleration = acceleration_at(sites[k].index, level);
                let arrived = gather(thread + k * WORKGROUP, sites[k].f[0], sites[k].flags, level, acceleration);
                sites[k].f = collide(arrived, acceleration);
            }
        }
        workgroupBarrier();
    }
    for (var k = 0u; k < SITES_PER_THREAD; k++) { // unrolled
        if sites[k].last_step == i32(steps) {
            for (var i = 0u; i < 9u; i++) { // unrolled
                destination[address(sites[k].index, i)] = pack(sites[k].f[i]);
            }
        }
    }
}
