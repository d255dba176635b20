//! `summary.json`: the summary's own fields, and every declared quantity that has no field of its own.

use serde_json::Value;

use super::place::{Number, Place};
use super::summary::Summary;
use crate::physics::quantities::{
    DIFFERENCE, Declaration, Dimension, FREQUENCY, NUSSELT, Quantities, SCALAR_MEAN, STROUHAL, difference_name,
};
use crate::picture::PictureField;
use crate::text::Named;

/// The keys that lead to the object with a place's numbers. The mean velocity is an array, and has none.
fn keys_of(place: &Place) -> Option<Vec<&str>> {
    match place {
        Place::Body(name) => Some(vec!["bodies", name]),
        Place::Probe(name) => Some(vec!["probes", name]),
        Place::Side(name) => Some(vec!["sides", name]),
        Place::Line(name) => Some(vec!["lines", name]),
        Place::Domain => Some(vec!["domain"]),
        Place::MeanVelocity => None,
    }
}

/// Those of `quantities`, and of their statistics, that the object of one place has.
fn read_numbers(object: &Value, quantities: &[Declaration]) -> Vec<Number> {
    let read = |name: &str, dimension: Dimension| Some(Number::new(name, dimension, object[name].as_f64()?));
    let mut numbers = Vec::new();
    for quantity in quantities {
        numbers.extend(read(quantity.name, quantity.dimension));
    }
    for quantity in quantities {
        for statistic in quantity.statistics {
            numbers.extend(read(&statistic.name_for(quantity.name), quantity.dimension));
        }
    }
    numbers.extend(read(STROUHAL, Dimension::NONE));
    numbers.extend(read(FREQUENCY, Dimension::FREQUENCY));
    for field in PictureField::choices() {
        let difference = object[DIFFERENCE][field.name()].as_f64();
        numbers.extend(difference.map(|value| Number::new(difference_name(field.name()), field.dimension(), value)));
    }
    numbers
}

impl Summary {
    /// What `summary.json` holds.
    pub(crate) fn document(&self) -> Value {
        let mut document = serde_json::to_value(self).expect("a summary's maps have text for keys");
        for (place, numbers) in &self.numbers {
            let Some(keys) = keys_of(place) else { continue };
            for number in numbers {
                // Indexing makes the objects that are missing.
                let object = keys.iter().fold(&mut document, |object, key| &mut object[key]);
                *number.name.split('.').fold(&mut *object, |object, key| &mut object[key]) = number.value.into();
                // A wall has this key even where there is no difference to base it on.
                if number.name == SCALAR_MEAN && object.get(NUSSELT).is_none() {
                    object[NUSSELT] = Value::Null;
                }
            }
        }
        document
    }

    /// `None` if it is not a summary.
    pub(crate) fn from_document(document: &Value) -> Option<Summary> {
        let mut summary: Summary = serde_json::from_value(document.clone()).ok()?;
        let known = Quantities::all_known();
        let of_domain = Declaration::of_all(&known.domain);
        let of_body = Declaration::of_all(&known.bodies);
        let of_probe = known.at_probes();
        let of_side = Declaration::of_all(&known.sides);
        let of_line = Declaration::of_all(&known.lines);
        let mut found = vec![
            (Place::MeanVelocity, Summary::mean_velocity_numbers(summary.mean_velocity)),
            (Place::Domain, read_numbers(&document["domain"], &of_domain)),
        ];
        for name in summary.bodies.keys() {
            found.push((Place::Body(name.clone()), read_numbers(&document["bodies"][name], &of_body)));
        }
        for name in summary.probes.keys() {
            found.push((Place::Probe(name.clone()), read_numbers(&document["probes"][name], &of_probe)));
        }
        for name in summary.sides.keys() {
            found.push((Place::Side(name.clone()), read_numbers(&document["sides"][name], &of_side)));
        }
        for name in summary.lines.keys() {
            found.push((Place::Line(name.clone()), read_numbers(&document["lines"][name], &of_line)));
        }
        summary.numbers = found.into_iter().collect();
        Some(summary)
    }
}
