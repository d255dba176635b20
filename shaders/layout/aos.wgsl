// Array of structures: a site's populations lie together, so neighbouring threads read words WIDTH apart.

fn address(site: u32, i: u32) -> u32 {
    return site * WIDTH + i;
}
