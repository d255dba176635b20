// Structure of arrays: a plane for each population, so neighbouring threads read neighbouring words.

fn address(site: u32, i: u32) -> u32 {
    return i * PLANE + site;
}
