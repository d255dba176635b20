//! What a side or a body does to the scalar.

/// Its value is an `E`: an expression of some kind.
#[derive(Clone, Debug, Default)]
pub enum ScalarCondition<E> {
    /// Nothing diffuses through it. Fluid that crosses it has the value beside it.
    #[default]
    Insulated,
    Held(E),
    /// What diffuses into the fluid, for each unit of length.
    Flux(E),
    /// Of an open side: what fluid brings if it comes in. Nothing diffuses through it.
    Brought(E),
}

impl<E> ScalarCondition<E> {
    pub fn value(&self) -> Option<&E> {
        match self {
            ScalarCondition::Insulated => None,
            ScalarCondition::Held(value) | ScalarCondition::Flux(value) | ScalarCondition::Brought(value) => {
                Some(value)
            }
        }
    }

    pub fn map<T>(&self, convert: impl FnOnce(&E) -> T) -> ScalarCondition<T> {
        match self {
            ScalarCondition::Insulated => ScalarCondition::Insulated,
            ScalarCondition::Held(value) => ScalarCondition::Held(convert(value)),
            ScalarCondition::Flux(value) => ScalarCondition::Flux(convert(value)),
            ScalarCondition::Brought(value) => ScalarCondition::Brought(convert(value)),
        }
    }
}

/// What the scalar's links must know of its model, in lattice units.
#[derive(Clone, Debug)]
pub struct ScalarLattice {
    pub diffusivity: f64,
    /// Of each moving population.
    pub weight: f64,
    /// Of each medium, relative to the fluid's.
    pub conductivities: Vec<f64>,
    /// Whether the collision keeps the scalar within bounds.
    pub is_bounded: bool,
}
