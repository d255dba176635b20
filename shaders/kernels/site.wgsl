// One thread a site and one time step a pass: pull, collide, store.

alias Output = Stored;

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let site = HALO * PITCH + group_index(group, groups) * WORKGROUP + thread;
    if site % PITCH >= NX || site / PITCH >= HALO + models[0].owned_rows {
        return;
    }
    enter(site / PITCH);
    let place = place_of(site);
    let drive = drive_at(site, 0u);
    let traits = traits_at(site);
    let arrived = gather(place, resting_populations_at(site), flags_at(site), traits, 0u, drive);
    let f = collide(arrived, traits, drive);
    for (var i = 0u; i < WIDTH; i++) { // unrolled
        destination[address(site, i)] = pack(f[i]);
    }
}
