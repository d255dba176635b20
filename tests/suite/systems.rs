//! What differs between systems: launchers, limits and outside programs.
