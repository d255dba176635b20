// One time step of one site, for the kernels that have a thread for each: pull, and collide.

fn updated(site: u32) -> Populations {
    enter(site / PITCH);
    let drive = drive_at(site, 0u);
    let traits = traits_at(site);
    let arrived = gather(place_of(site), resting_populations_at(site), flags_at(site), traits, 0u, drive);
    return collide(arrived, traits, drive);
}
