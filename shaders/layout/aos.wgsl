// Array of structures: a site's nine populations lie together, so neighbouring threads read words nine apart.

fn address(site: u32, i: u32) -> u32 {
    return site * 9u + i;
}
