// The kernel `site` as it suits an array of structures.
//
// There, neighbouring threads would store words that lie WIDTH apart, and each store would fill only a part of a line of
// memory. So they leave their sites in workgroup memory, and then store neighbouring words, whichever site those are of.
// Their loads need no such care, as the cache keeps a line for the threads that want the rest of it. A workgroup is a
// patch of several rows, so that it also uses what it loads from the rows above and below.

alias Output = Stored;

const PATCHES_ACROSS = (NX + COLUMNS - 1u) / COLUMNS;

var<workgroup> stage: array<Real, WORKGROUP * WIDTH>;

// The column and the row of a thread's site.
fn site_of_thread(patch_index: u32, thread: u32) -> vec2u {
    let corner = vec2u(patch_index % PATCHES_ACROSS * COLUMNS, HALO + patch_index / PATCHES_ACROSS * (WORKGROUP / COLUMNS));
    return corner + vec2u(thread % COLUMNS, thread / COLUMNS);
}

fn is_owned(at: vec2u) -> bool {
    return at.x < NX && at.y < HALO + models[0].owned_rows;
}

@compute @workgroup_size(WORKGROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let patch_index = group_index(group, groups);
    let own = site_of_thread(patch_index, thread);
    if is_owned(own) {
        let f = updated(own.y * PITCH + own.x);
        for (var i = 0u; i < WIDTH; i++) { // unrolled
            stage[thread * WIDTH + i] = f[i];
        }
    }
    workgroupBarrier();
    for (var turn = 0u; turn < WIDTH; turn++) { // unrolled
        let word = turn * WORKGROUP + thread;
        let at = site_of_thread(patch_index, word / WIDTH);
        if is_owned(at) {
            destination[address(at.y * PITCH + at.x, word % WIDTH)] = pack(stage[word]);
        }
    }
}
