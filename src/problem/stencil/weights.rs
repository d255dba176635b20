//! A value at a point, as a weighted sum of the values at sites.

use std::ops::Range;

/// Sites and their weights. It is empty for a point deep inside a solid, where the flow is zero.
#[derive(Clone, Debug, Default)]
pub struct Stencil(Vec<WeightedSite>);

/// One term of a stencil.
#[derive(Clone, Copy, Debug)]
pub struct WeightedSite {
    pub site: [usize; 2],
    pub weight: f64,
}

impl Stencil {
    pub(super) fn new(terms: Vec<WeightedSite>) -> Stencil {
        Stencil(terms)
    }

    pub fn terms(&self) -> impl Iterator<Item = WeightedSite> + '_ {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The terms that lie in `rows`, renumbered so that the first of those rows is `first_row`.
    pub fn within_rows(&self, rows: Range<usize>, first_row: usize) -> Stencil {
        let mut within = Vec::new();
        for WeightedSite { site: [x, y], weight } in self.terms() {
            if rows.contains(&y) {
                within.push(WeightedSite { site: [x, y - rows.start + first_row], weight });
            }
        }
        Stencil::new(within)
    }

    /// Interpolates each of the numbers that `values_at` gives for a site.
    pub fn apply<const N: usize>(&self, mut values_at: impl FnMut([usize; 2]) -> [f64; N]) -> [f64; N] {
        let mut sums = [0.0; N];
        for WeightedSite { site, weight } in self.terms() {
            for (sum, value) in sums.iter_mut().zip(values_at(site)) {
                *sum += weight * value;
            }
        }
        sums
    }
}

/// Those of one point. Inside a solid that conducts, the scalar is read from the solid's own sites.
#[derive(Clone, Debug, Default)]
pub struct PointStencils {
    pub fluid: Stencil,
    pub in_conductor: Option<Stencil>,
}

impl PointStencils {
    pub fn of_scalar(&self) -> &Stencil {
        self.in_conductor.as_ref().unwrap_or(&self.fluid)
    }

    pub fn terms(&self) -> impl Iterator<Item = WeightedSite> + '_ {
        self.fluid.terms().chain(self.in_conductor.iter().flat_map(Stencil::terms))
    }

    /// As `Stencil::within_rows`.
    pub fn within_rows(&self, rows: Range<usize>, first_row: usize) -> PointStencils {
        let within = |stencil: &Stencil| stencil.within_rows(rows.clone(), first_row);
        PointStencils { fluid: within(&self.fluid), in_conductor: self.in_conductor.as_ref().map(within) }
    }
}
