//! `[output]`, `[[probe]]` and `[[line]]`: what a run records, and when.

use std::collections::HashSet;

use super::node::Node;
use super::scales::Scales;
use crate::error::Result;
use crate::geometry::shape::{Bounds, distance};
use crate::grid::{Grid, Point};
use crate::picture::{Animation, PictureField, Style};
use crate::text::short;
use crate::units::Units;

const MAX_PROBES: usize = 10_000;
const MAX_LINES: usize = 1000;
const MAX_LINE_POINTS: u64 = 100_000;
const MAX_PICTURES: usize = 64;
/// Every usual number of steps a pass divides this.
const WHOLE_PASSES: f64 = 24.0;
/// In steps. It bounds how long a flow can have blown up unseen.
pub const LONGEST_UNWATCHED: f64 = 1200.0;

/// The steps nearest to the multiples of an interval, which need not be a whole number of steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Every(f64);

impl Every {
    pub fn steps(interval: f64) -> Every {
        Every(interval.max(1.0))
    }

    /// The step of entry `index`, where entry 0 is at step 0.
    pub fn step(self, index: u64) -> u64 {
        (index as f64 * self.0).round() as u64
    }

    /// How many entries fall at or before `step`.
    pub fn count_to(self, step: u64) -> u64 {
        let guess = (step as f64 / self.0) as u64;
        (guess.saturating_sub(1)..).find(|index| self.step(*index) > step).unwrap_or(guess)
    }

    pub fn next_after(self, step: u64) -> u64 {
        self.step(self.count_to(step))
    }

    pub fn includes(self, step: u64) -> bool {
        self.step(self.count_to(step) - 1) == step
    }

    /// The entries of a run that ends at `last`, which gets one of its own if it is off the schedule.
    pub fn entries(every: Option<Every>, last: u64) -> u64 {
        every.map_or(1, |every| every.count_to(last) + u64::from(!every.includes(last)))
    }

    pub fn interval(self) -> f64 {
        self.0
    }
}

#[derive(Clone, Debug)]
pub struct Picture {
    pub name: String,
    pub every: Option<Every>,
    pub animation: Option<Animation>,
    pub style: Style,
}

/// In lattice units.
#[derive(Clone, Debug)]
pub struct Line {
    pub name: String,
    pub ends: [Point; 2],
    pub count: usize,
}

impl Line {
    pub fn points(&self) -> impl Iterator<Item = Point> + '_ {
        let [from, to] = self.ends;
        let at = move |part: f64| [0, 1].map(|axis| from[axis] + part * (to[axis] - from[axis]));
        (0..self.count).map(move |index| at(index as f64 / (self.count - 1).max(1) as f64))
    }
}

#[derive(Clone, Debug)]
pub struct Outputs {
    pub fields: bool,
    pub fields_every: Option<Every>,
    pub series_every: Every,
    pub checkpoint: bool,
    pub checkpoint_every: Option<Every>,
    pub mean: bool,
    pub surface: bool,
    pub report: bool,
    pub pictures: Vec<Picture>,
    pub probes: Vec<(String, Point)>,
    pub lines: Vec<Line>,
}

struct Reader {
    grid: Grid,
    units: Units,
}

/// Names must differ in more than letter case, which some file systems ignore.
fn unique(node: &Node, name: String, taken: &mut HashSet<String>) -> Result<String> {
    if taken.insert(name.to_lowercase()) {
        return Ok(name);
    }
    Err(node.error(format!("another one is already called `{name}`")).help("give each its own `name`"))
}

fn quantity(picture: &Node) -> Result<PictureField> {
    Ok(picture.get("field").optional(Node::word)?.unwrap_or(PictureField::Speed))
}

impl Outputs {
    pub fn read(case: &toml::Table, grid: Grid, units: Units, scales: Scales) -> Result<Outputs> {
        let (output, reader) = (Node::section(case, "output")?, Reader { grid, units });
        let list = |name: &str| Node { path: name.to_owned(), value: case.get(name) };
        // Forces and probes swing faster than the sums over the whole flow do.
        let rows = if ["body", "probe"].iter().any(|name| case.contains_key(*name)) { 10.0 } else { 4.0 };
        let apart = scales.time() / units.dt / rows;
        let usual =
            Every::steps(((apart / WHOLE_PASSES).round() * WHOLE_PASSES).clamp(WHOLE_PASSES, LONGEST_UNWATCHED));
        let final_speed =
            Picture { name: "speed".to_owned(), every: None, animation: None, style: Style::of(PictureField::Speed) };
        let required = |node: &Node| node.get("name").name();
        let by_field = |node: &Node| Ok(quantity(node)?.to_string());
        let pictures =
            output.get("image").optional(|node| reader.named(node, MAX_PICTURES, by_field, Reader::picture))?;
        Ok(Outputs {
            fields: output.get("fields").flag(true)?,
            fields_every: reader.every(&output.get("fields_every"))?,
            series_every: reader.every(&output.get("series_every"))?.unwrap_or(usual),
            checkpoint: output.get("checkpoint").flag(true)?,
            checkpoint_every: reader.every(&output.get("checkpoint_every"))?,
            mean: output.get("mean").flag(false)?,
            surface: output.get("surface").flag(false)?,
            report: output.get("report").flag(true)?,
            pictures: pictures.unwrap_or_else(|| vec![final_speed]),
            probes: reader.named(&list("probe"), MAX_PROBES, required, |reader, node, name| {
                Ok((name, reader.inside(&node.get("at"))?))
            })?,
            lines: reader.named(&list("line"), MAX_LINES, required, Reader::line)?,
        })
    }
}

impl Reader {
    fn every(&self, node: &Node) -> Result<Option<Every>> {
        node.optional(|node| Ok(Every::steps(crate::text::rounded(node.positive()? / self.units.dt, 12))))
    }

    /// Reads a list of tables, each called by its `name`, or else by what `fallback` gives for it.
    fn named<T>(
        &self,
        list: &Node,
        limit: usize,
        fallback: fn(&Node) -> Result<String>,
        read: impl Fn(&Self, &Node, String) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut taken = HashSet::new();
        let each = |node: &Node| {
            let name = node.get("name").optional(Node::name)?.map_or_else(|| fallback(node), Ok)?;
            read(self, node, unique(node, name, &mut taken)?)
        };
        list.tables(limit)?.iter().map(each).collect()
    }

    fn inside(&self, node: &Node) -> Result<Point> {
        let (point, size) = (self.units.to_lattice(node.point()?), self.grid.size());
        if (0..2).all(|axis| (-0.01..=size[axis] + 0.01).contains(&point[axis])) {
            return Ok(point);
        }
        let [[left, bottom], [right, top]] = [[0.0; 2], size].map(|corner| self.units.to_case(corner).map(short));
        Err(node
            .error("this point is outside the domain")
            .help(format!("x runs from {left} to {right}, and y from {bottom} to {top}")))
    }

    fn line(&self, node: &Node, name: String) -> Result<Line> {
        let ends = [self.inside(&node.get("from"))?, self.inside(&node.get("to"))?];
        let count = node.get("points").optional(|points| points.count(MAX_LINE_POINTS))?;
        Ok(Line {
            name,
            ends,
            count: count.map_or(distance(ends[0], ends[1]).round() as usize + 1, |count| count as usize),
        })
    }

    fn picture(&self, node: &Node, name: String) -> Result<Picture> {
        let (range, width, region) = (node.get("range"), node.get("width"), node.get("region"));
        let corners = region.optional(|region| region.pair("two corners, like [[0, 0], [1, 1]]", Node::point))?;
        let style = Style {
            quantity: quantity(node)?,
            range: range.or_auto(|range| range.pair("the lowest and the highest value, like [-1, 1]", Node::number))?,
            colormap: node.get("colormap").or_auto(Node::word)?,
            width: width.optional(|width| width.count(u64::from(u32::MAX)))?.map(|pixels| pixels as usize),
            region: corners
                .map(|[min, max]| Bounds { min: self.units.to_lattice(min), max: self.units.to_lattice(max) }),
            bare: node.get("bare").flag(false)?,
        };
        style.check(self.grid).map_err(|(key, error)| error.with_key(&node.get(key).path))?;
        let (every, animation) = (self.every(&node.get("every"))?, node.get("animation").optional(Node::word)?);
        if animation.is_some() && every.is_none() {
            return Err(node
                .get("animation")
                .error("an animation needs frames")
                .help("add `every`, the time between them"));
        }
        Ok(Picture { name, every, animation, style })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_between_steps_does_not_drift() {
        let every = Every::steps(2.5);
        let steps: Vec<u64> = (0..=11).filter(|step| every.includes(*step)).collect();
        assert_eq!(steps, [0, 3, 5, 8, 10]);
        assert_eq!((every.next_after(5), Every::entries(Some(every), 10), Every::entries(Some(every), 11)), (8, 5, 6));
    }
}
