//! The WGSL for one site, composed from its sets of populations.
//!
//! A set named `flow` brings files that define these two functions:
//!
//! - `collide_flow(populations, acceleration)` takes all of a site's populations, since one set's collision may depend
//!   on another's moments. It gives them back with the set's own replaced.
//! - `apply_flow_rules(own, place, first_link, level, acceleration)` takes and gives the set's own populations.
//!
//! It is given the type `FlowPopulations`, their number `FLOW_WIDTH`, and `flow_of(populations)` and
//! `with_flow(populations, own)` to take them out and put them back.
//!
//! The kernels see only planes, one for each population of each set, and the constants of `PlaneTables`.

use std::fmt::Display;
use std::ops::Range;

use crate::lattice::{C, VelocitySet};
use crate::physics::{Dynamics, PopulationSet};

/// One set's part of the kernels.
#[derive(Clone, Debug)]
pub struct SetShader {
    pub name: &'static str,
    pub lattice: VelocitySet,
    /// Its moments and its collision.
    pub collision_files: Vec<&'static str>,
    /// Its rules on links, which only kernels that read a site's neighbours can include.
    pub rule_files: Vec<&'static str>,
}

impl SetShader {
    pub fn of(set: &PopulationSet) -> SetShader {
        match set.dynamics {
            Dynamics::Flow(model) => {
                let shared = [wgsl!("flow/moments"), wgsl!("flow/collide")];
                SetShader {
                    name: set.name,
                    lattice: set.lattice,
                    collision_files: [&shared, model.collision.declaration().shader_files].concat(),
                    rule_files: vec![wgsl!("flow/rules")],
                }
            }
        }
    }
}

/// The populations of a site, set after set.
pub struct PlaneTables {
    velocities: Vec<[i32; 2]>,
    /// The plane of the same set that moves the other way.
    opposites: Vec<usize>,
    /// The link that a plane moves along, numbered as in a site's flags. It is 0 for a plane at rest.
    links: Vec<usize>,
    pub moving: Vec<usize>,
    pub resting: Vec<usize>,
    /// Those that move from row to row.
    pub crossing: Vec<usize>,
}

impl PlaneTables {
    pub fn new(sets: &[SetShader]) -> PlaneTables {
        let mut velocities = Vec::new();
        let mut opposites = Vec::new();
        for set in sets {
            let first = velocities.len();
            for &[x, y] in set.lattice.velocities {
                velocities.push([x, y]);
                opposites.push(first + place_of([-x, -y], set.lattice.velocities));
            }
        }
        let links: Vec<usize> = velocities.iter().map(|velocity| place_of(*velocity, &C)).collect();
        let (resting, moving) = (0..links.len()).partition(|plane| links[*plane] == 0);
        let crossing = (0..links.len()).filter(|plane| velocities[*plane][1] != 0).collect();
        PlaneTables { velocities, opposites, links, moving, resting, crossing }
    }

    /// The tables as constants, and `moving_index(i)`, which is the place of plane `i` in `MOVING_PLANES`.
    pub fn declarations(&self) -> String {
        let words = |values: &[usize]| listed(values.iter().map(|value| format!("{value}u")));
        let velocities = listed(self.velocities.iter().map(|[x, y]| format!("vec2i({x}, {y})")));
        // It is computed, because a table that is indexed at run time would be put in memory.
        let mut moving_index = "i".to_owned();
        for plane in &self.resting {
            moving_index += &if *plane == 0 { " - 1u".to_owned() } else { format!(" - u32(i > {plane}u)") };
        }
        format!(
            "const C = array({velocities});\n\
             const OPPOSITE = array({});\n\
             const LINK = array({});\n\
             const MOVING_PLANES = array({});\n\
             const RESTING_PLANES = array({});\n\
             const CROSSING_PLANES = array({});\n\
             fn moving_index(i: u32) -> u32 {{ return {moving_index}; }}\n",
            words(&self.opposites),
            words(&self.links),
            words(&self.moving),
            words(&self.resting),
            words(&self.crossing),
        )
    }
}

fn place_of(velocity: [i32; 2], velocities: &[[i32; 2]]) -> usize {
    velocities.iter().position(|known| *known == velocity).expect("a set's velocities are D2Q9's, in opposite pairs")
}

fn listed(items: impl Iterator<Item = impl Display>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// The types of a site and of each set, each set's collision, and `collide`, which calls them in turn.
pub fn collision_source(sets: &[SetShader]) -> String {
    let width = sets.iter().map(|set| set.lattice.width()).sum();
    let mut text = "// Held as f - w, which keeps the digits that matter.\n".to_owned();
    text += "alias Populations = array<Real, WIDTH>;\n";
    let mut first = 0;
    let mut collided = "f".to_owned();
    for set in sets {
        let planes = first..first + set.lattice.width();
        first = planes.end;
        text += &accessors(set.name, planes, width);
        text += &set.collision_files.join("\n");
        collided = format!("collide_{}({collided}, acceleration)", set.name);
    }
    text + &format!("fn collide(f: Populations, acceleration: Vector) -> Populations {{ return {collided}; }}\n")
}

/// Each set's rules, and `apply_rules`, which calls them in turn.
pub fn rules_source(sets: &[SetShader]) -> String {
    // A lone set's function is called directly. NVIDIA's compiler makes tiles with rules 3% slower through wrappers.
    if let [set] = sets {
        return set.rule_files.join("\n").replace(&format!("fn apply_{}_rules(", set.name), "fn apply_rules(");
    }
    let mut text = String::new();
    let mut statements = String::new();
    for SetShader { name, rule_files, .. } in sets {
        text += &rule_files.join("\n");
        let own = format!("apply_{name}_rules({name}_of(f), place, first_link, level, acceleration)");
        statements += &format!("f = with_{name}(f, {own}); ");
    }
    let parameters = "streamed: Populations, place: Place, first_link: u32, level: u32, acceleration: Vector";
    text + &format!("fn apply_rules({parameters}) -> Populations {{ var f = streamed; {statements}return f; }}\n")
}

/// The type of the set that has `planes` of a site's `width`, and the functions that take it out and put it back.
fn accessors(name: &str, planes: Range<usize>, width: usize) -> String {
    let own_type = format!("{}{}Populations", name[..1].to_uppercase(), &name[1..]);
    // Two array types of one size would get the same constructor in HLSL, so a lone set shares the site's type.
    let mut definition = "Populations".to_owned();
    let mut taken = "site".to_owned();
    let mut joined = "own".to_owned();
    if planes.len() < width {
        let element = |i| if planes.contains(&i) { format!("own[{}]", i - planes.start) } else { format!("site[{i}]") };
        definition = format!("array<Real, {}>", planes.len());
        taken = format!("{own_type}({})", listed(planes.clone().map(|i| format!("site[{i}]"))));
        joined = format!("Populations({})", listed((0..width).map(element)));
    }
    format!(
        "alias {own_type} = {definition};\n\
         fn {name}_of(site: Populations) -> {own_type} {{ return {taken}; }}\n\
         fn with_{name}(site: Populations, own: {own_type}) -> Populations {{ return {joined}; }}\n"
    )
}
