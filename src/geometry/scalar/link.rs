//! The scalar's links. `docs/method.md` has the formulas, under "Heat and dye".

use crate::geometry::signal::Value;

/// The medium of fluid that is within half a cell of a held value.
pub const BESIDE_HELD_WALL: u8 = 1;

/// What one row of sites has for the scalar, and for media. Each list is in the order of x.
#[derive(Clone, Debug, Default)]
pub struct ScalarRow {
    /// For each site, an index into the problem's media. Empty where all would be 0, which is the plain fluid.
    pub media: Vec<u8>,
    /// For each site, the scalar's blocked links. Empty where they would all be zero.
    pub flags: Vec<u8>,
    pub ruled: Vec<ScalarRuledSite>,
    pub exchanges: Vec<ExchangeLink>,
}

/// A site with links on which the scalar does more than bounce back.
#[derive(Clone, Debug)]
pub struct ScalarRuledSite {
    pub x: u32,
    pub links: Vec<ScalarLink>,
}

/// How a blocked link finds its population, from the site's populations and its scalar s a step earlier:
///
/// `sent` g_sent + `own` g_own + `behind` g_behind + u s + gain (value - s), or + value if it is not `carried_in`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScalarLink {
    /// The population that the link supplies.
    pub direction: usize,
    /// The weights of what the site has sent into the link, of what it has sent the other way, and of what the site
    /// behind has sent to it.
    pub sent: f64,
    pub own: f64,
    pub behind: f64,
    pub value: Value,
    /// The speed u at which fluid comes in is this, plus the mass that the flow's links bring if it `crosses_side`.
    pub speed: Value,
    pub crosses_side: bool,
    /// Whether `value` is the scalar of what comes in. The gain is then max(u, 0) + max(`conductance` - |u| / 2, 0).
    pub carried_in: bool,
    pub conductance: f64,
}

impl ScalarLink {
    pub fn bouncing(direction: usize) -> ScalarLink {
        ScalarLink {
            direction,
            sent: 1.0,
            own: 0.0,
            behind: 0.0,
            value: Value::default(),
            speed: Value::default(),
            crosses_side: false,
            carried_in: false,
            conductance: 0.0,
        }
    }

    /// Whether fluid crosses it.
    pub fn carries(&self) -> bool {
        self.crosses_side || self.carried_in || self.speed != Value::default()
    }

    /// What it adds to its weighted populations, where fluid comes in at `speed` and the site has the `scalar`.
    #[inline]
    pub fn added(&self, value: f64, speed: f64, scalar: f64) -> f64 {
        if !self.carried_in {
            return speed * scalar + value;
        }
        let gain = speed.max(0.0) + (self.conductance - speed.abs() / 2.0).max(0.0);
        speed * scalar + gain * (value - scalar)
    }
}

/// One site's part in what is reported of the scalar at a side or a body.
#[derive(Clone, Copy, Debug)]
pub struct ExchangeLink {
    pub x: u32,
    /// An index into a reading's exchanges.
    pub exchange: u32,
    /// The population whose flow counts, or 0 for none.
    pub direction: usize,
    /// Of the surface that it stands for.
    pub length: f64,
    /// The scalar on that surface, times the length, is `known` plus this times the site's own.
    pub site_weight: f64,
    pub known: Value,
}

impl ScalarRow {
    pub fn medium_at(&self, x: usize) -> usize {
        self.media.get(x).map_or(0, |medium| usize::from(*medium))
    }

    pub fn flags_at(&self, x: usize) -> u16 {
        self.flags.get(x).map_or(0, |flags| u16::from(*flags))
    }

    pub fn links_at(&self, x: usize) -> &[ScalarLink] {
        let found = self.ruled.binary_search_by_key(&(x as u32), |ruled| ruled.x);
        found.map_or(&[], |index| &self.ruled[index].links)
    }

    /// All that may follow a signal.
    pub(in crate::geometry) fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let links = self.ruled.iter_mut().flat_map(|site| &mut site.links);
        let of_links = links.flat_map(|link| [&mut link.value, &mut link.speed]);
        of_links.chain(self.exchanges.iter_mut().map(|exchange| &mut exchange.known))
    }

    /// About the memory that it holds besides itself.
    pub fn bytes(&self) -> usize {
        let links: usize = self.ruled.iter().map(|site| size_of_val(site) + size_of_val(&*site.links)).sum();
        self.media.len() + self.flags.len() + links + size_of_val(&*self.exchanges)
    }
}
