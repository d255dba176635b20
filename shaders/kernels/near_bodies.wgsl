// One time step of the listed tiles, with the moving bodies: a thread for each site, which finds its own links.

alias Output = Stored;

fn update(tile: u32, thread: u32, lane: u32) {
    let place = place_in(tile, thread);
    if place.x >= NX || place.y >= ROWS {
        return;
    }
    let site = site_index(place);
    let drive = drive_at(site, stage.level);
    let traits = traits_at(site);
    let site_flags = flags_at(site);
    let own = resting_populations_at(site);
    // This comes between asking memory for the site, and needing the answer.
    look(tile, point_of(place), false);
    var arrived = gather(place, own, site_flags, traits, stage.level, drive);
    if (site_flags & SOLID) == 0u {
        // These rows are the problem's. One that is below a slab's own wraps to a large number.
        let row = place.y - HALO;
        let is_own = row < models[0].owned_rows && models[0].first_row + row - FIRST_OWNED_ROW < OWNED_ROWS;
        wall_site = WallSite(place, site_flags & ALL_LINKS, links_of_plane(site_flags, traits, FLOW_WIDTH) & TRAIT_LINKS, is_own, lane);
        arrived = with_moving_walls(arrived, tile);
    }
    let f = collide(arrived, traits, drive);
    for (var i = 0u; i < WIDTH; i++) {  // unrolled
        destination[address(site, i)] = pack(f[i]);
    }
    flush_exchanged();
}

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    for (var index = group.x; index < TILES; index += groups.x) {
        let entry = ENTRY_WORDS * index;
        let tile = bodies.tile_words[entry];
        let steps = bodies.tile_words[entry + 1u];
        if steps == 0u {
            return;
        }
        if stage.level < steps {
            update(tile, thread, tile % SUM_LANES);
        }
    }
}
