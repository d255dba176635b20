// The collision of a site, with all of its sets. src/cpu/collide.rs has the same algebra.
//
// A set that the physics lacks has a file `absent.wgsl`, whose functions do nothing.

fn collide(arrived: Populations, traits: u32, drive: Drive) -> Populations {
    let medium = medium_of(traits);
    var scalar = stored_scalar(arrived, medium);
    if SOURCE {
        scalar = fma(Real(0.5), drive.source, scalar);
    }
    let f = flow_of(arrived);
    let site = moments_before_collision(f, with_buoyancy(drive.acceleration, scalar), medium);

    var collided = arrived;
    if RHEOLOGY {
        let viscosity = stored_viscosity(arrived);
        let rates = rates_at(fma(Real(3.0), viscosity, Real(0.5)));
        let next = next_viscosity(viscosity, squared_stress(f, site), 9.0 * rates.even_gain / inertia(site.excess));
        collided = with_flow(with_viscosity(collided, next), relax(f, site, rates));
    } else if EDDIES {
        collided = with_flow(collided, relax(f, site, eddy_rates(f, site)));
    } else if DRAG && !FORCED && !BUOYANT {
        collided = with_flow(collided, relax_under_drag(f, site, medium));
    } else if MEDIA {
        collided = with_flow(collided, relax(f, site, medium.rates));
    } else {
        collided = with_flow(collided, relax(f, site, fluid_rates()));
    }

    // The flow's populations in a solid are anything.
    let j = select(site.j, Vector(), MEDIA && medium.mobility == 0.0);
    return collide_scalar(collided, scalar, j, drive.source, medium);
}

// What a site's stored populations amount to. They hold the whole of the step's force and source.
struct CollidedSite {
    excess: Real,
    velocity: Vector,
    scalar: Real,
    viscosity: Real,
    // With buoyancy and drag.
    acceleration: Vector,
}

// src/physics/collided.rs has the same.
fn collided_site(stored: Populations, traits: u32, drive: Drive) -> CollidedSite {
    let medium = medium_of(traits);
    let f = flow_of(stored);
    var site: CollidedSite;
    site.excess = excess_density(f);
    site.scalar = fma(Real(-0.5), drive.source, stored_scalar(stored, medium));
    site.viscosity = stored_viscosity(stored);
    site.acceleration = with_buoyancy(drive.acceleration, site.scalar);
    site.velocity = velocity_after_collision(f, site.acceleration);
    if DRAG {
        site.velocity *= medium.regain;
        site.acceleration = fma(Vector(-medium.drag), site.velocity, site.acceleration);
    }
    return site;
}
