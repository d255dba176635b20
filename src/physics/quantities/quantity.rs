//! The declaration of one number that is reported for a place.

use super::dimension::Dimension;

/// A number that is worked out from a `Source`: what was read at one body, side, line or the like.
pub struct Quantity<Source> {
    /// As files and scripts know it. A released name never changes.
    pub name: &'static str,
    pub dimension: Dimension,
    /// In the case's units. `None` where the place has no such value.
    pub value: fn(&Source) -> Option<f64>,
    pub column: Column,
    pub final_value: FinalValue,
    pub scope: Scope,
    /// What the summary says of it over time, once an unsteady flow has settled.
    pub statistics: &'static [Statistic],
}

/// What is declared of a quantity, apart from the way to its value.
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub name: &'static str,
    pub dimension: Dimension,
    pub column: Column,
    pub statistics: &'static [Statistic],
}

impl Declaration {
    pub fn of_all<Source>(quantities: &[Quantity<Source>]) -> Vec<Declaration> {
        let declaration = |&Quantity { name, dimension, column, statistics, .. }: &Quantity<Source>| Declaration {
            name,
            dimension,
            column,
            statistics,
        };
        quantities.iter().map(declaration).collect()
    }
}

/// Whether `series.csv` records a quantity through the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// Every release has written it, so a file that lacks it belongs to another case.
    Always,
    /// A run that an earlier release began may lack it, and then has NaN in its earlier rows.
    SinceLaterRelease,
    /// The same, and it stands behind the columns of all places, which so keep the positions that they had.
    Appended,
    Never,
}

impl Column {
    pub fn is_written(self) -> bool {
        self != Column::Never
    }
}

/// Whether the summary, and so the report, sweeps and error bars, have a quantity's value at the end of the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FinalValue {
    InSummary,
    InSeriesOnly,
}

/// The sides or the bodies that have a quantity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Everywhere,
    Openings,
    Walls,
    /// Either of those, which leaves out a body that is all porous.
    Boundaries,
    MovingBodies,
}

/// What a side or a body consists of.
#[derive(Clone, Copy, Debug, Default)]
pub struct Makeup {
    pub has_opening: bool,
    pub has_wall: bool,
    pub moves: bool,
}

/// One number that sums up a quantity over whole periods of the flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Statistic {
    Mean,
    Max,
    /// The root mean square about the mean.
    Rms,
    /// Half of the way from the lowest value to the highest.
    Amplitude,
}

impl Statistic {
    pub const ALL: &[Statistic] = &[Statistic::Mean, Statistic::Max, Statistic::Rms];

    /// Such as `cd_mean`.
    pub fn name_for(self, quantity: &str) -> String {
        format!("{quantity}_{self}")
    }
}

impl<Source> Quantity<Source> {
    /// It is in the summary, with no statistics, and has a column that runs of earlier releases need not have.
    pub const fn new(name: &'static str, dimension: Dimension, value: fn(&Source) -> Option<f64>) -> Self {
        Quantity {
            name,
            dimension,
            value,
            column: Column::SinceLaterRelease,
            final_value: FinalValue::InSummary,
            statistics: &[],
            scope: Scope::Everywhere,
        }
    }

    pub const fn with_column(self, column: Column) -> Self {
        Quantity { column, ..self }
    }

    pub const fn with_statistics(self, statistics: &'static [Statistic]) -> Self {
        Quantity { statistics, ..self }
    }

    pub const fn within(self, scope: Scope) -> Self {
        Quantity { scope, ..self }
    }

    /// Those of `quantities` that a side or a body of this `makeup` has.
    pub fn at(quantities: &[Self], makeup: Makeup) -> Vec<Self> {
        let applies = |quantity: &Self| match quantity.scope {
            Scope::Everywhere => true,
            Scope::Openings => makeup.has_opening,
            Scope::Walls => makeup.has_wall,
            Scope::Boundaries => makeup.has_opening || makeup.has_wall,
            Scope::MovingBodies => makeup.moves,
        };
        quantities.iter().copied().filter(applies).collect()
    }

    pub const fn in_series_only(self) -> Self {
        Quantity { final_value: FinalValue::InSeriesOnly, ..self }
    }
}

// Deriving these would ask them of `Source` too.
impl<Source> Copy for Quantity<Source> {}

impl<Source> Clone for Quantity<Source> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Source> std::fmt::Debug for Quantity<Source> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}
