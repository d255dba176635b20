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
    let f = updated(site);
    for (var i = 0u; i < WIDTH; i++) { // unrolled
        destination[address(site, i)] = pack(f[i]);
    }
}
