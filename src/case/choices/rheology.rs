//! `fluid.rheology`, and the viscosities that it leads one to expect. Values are in the case's units.

use crate::case::keys::{CaseKeys, FluidKeys, RheologyModel};
use crate::case::schema::required;
use crate::error::{Error, Result};
use crate::physics::Rheology;
use crate::text::short;

const KEY: &str = "fluid.rheology";

/// No real fluid thickens more steeply, and the lattice would soon run out of viscosities.
const HIGHEST_INDEX: f64 = 3.0;

// Shear rates, in multiples of the reference velocity over the reference length.
/// About the one whose viscosity decides the flow through a channel.
pub const WORKING_SHEAR: f64 = 3.0;
/// Nearly all that matters to a flow is sheared between these.
pub const USUAL_SHEARS: [f64; 2] = [0.3, 10.0];

/// The law of a fluid whose `fluid.viscosity` is the nominal one. A power law's holds at a shear rate of 1.
pub fn read_rheology(keys: &CaseKeys) -> Result<Option<Rheology>> {
    let Some(given) = &keys.fluid.rheology else { return Ok(None) };
    refuse_other_models(keys)?;
    if given.index > HIGHEST_INDEX {
        return Err(Error::at("fluid.rheology.index", format!("an index above {HIGHEST_INDEX} is past the limit"))
            .help("blood has about 0.36, and corn starch in water about 1.5"));
    }
    let power_law = Rheology { index: given.index, time: 1.0, plateau: 0.0, infinite_viscosity: 0.0 };
    Ok(Some(match given.model.get() {
        RheologyModel::PowerLaw => power_law,
        RheologyModel::Carreau => Rheology {
            time: required(given.time, KEY, "time")?,
            plateau: 1.0,
            infinite_viscosity: given.infinite_viscosity,
            ..power_law
        },
    }))
}

/// Each of these has shear of its own that the grid does not see.
fn refuse_other_models(keys: &CaseKeys) -> Result<()> {
    let other = if keys.fluid.depth.is_some() {
        "fluid.depth"
    } else if keys.body.iter().flatten().any(|body| body.permeability.is_some()) {
        "a body's permeability"
    } else if keys.solver.smagorinsky > 0.0 {
        "solver.smagorinsky"
    } else {
        return Ok(());
    };
    let cause = format!("{other} stands for shear that the grid does not see, so a rheology would get the wrong rate");
    Err(Error::at(KEY, cause).help("remove one of the two, and give fluid.viscosity at the rate that you expect"))
}

pub fn require_below_nominal(rheology: Rheology, nominal: f64) -> Result<()> {
    if (0.0..=nominal).contains(&rheology.infinite_viscosity) {
        return Ok(());
    }
    let cause = format!("it must be from 0 to the viscosity at rest, which is {}", short(nominal));
    Err(Error::at("fluid.rheology.infinite_viscosity", cause).help("give it as a kinematic viscosity, too"))
}

/// A rheology whose nominal viscosity is one that the flow has.
pub struct NominalLaw {
    pub rheology: Rheology,
    /// The nominal viscosity over the one that the case gives.
    pub share: f64,
}

impl NominalLaw {
    /// A power law's is then that at the reference `shear_rate`, on which its Reynolds number is usually based.
    pub fn new(given: Rheology, fluid: &FluidKeys, shear_rate: f64) -> NominalLaw {
        if given.plateau > 0.0 {
            return NominalLaw { rheology: given, share: 1.0 };
        }
        let share = if fluid.reynolds.is_some() { 1.0 } else { given.viscosity(1.0, shear_rate) };
        NominalLaw { rheology: Rheology { time: 1.0 / shear_rate, ..given }, share }
    }
}
