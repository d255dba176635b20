//! Reads `[parameters]`, and finds which of them can change while the flow runs.

use toml::{Table, Value};

use super::given::{GivenKey, given_keys};
use super::node::{Node, joined};
use super::read::read_parameter;
use super::tree::{PARAMETERS, ValueKind};
use crate::case::keys::{FluidKeys, ParameterKeys};
use crate::error::{Error, Result};
use crate::expr::{Definitions, Expr, Parameter, is_built_in, is_name};
use crate::text::short;

/// The name under which a program sets the fluid's viscosity, as if it were a parameter.
pub const VISCOSITY: &str = "viscosity";
/// The calls that set parameters have arguments of these names.
const RESERVED: [&str; 2] = ["ramp", VISCOSITY];
/// It is far above what a case needs, and bounds the work that a mistaken one can cause.
const MAX_PARAMETERS: usize = 256;
/// The numbers under these say how a flow is reported, and keep their first values when a parameter changes.
const REPORTING_TABLES: [&str; 4] = ["reference", "run", "output", "line"];

/// What a case does with a parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParameterUse {
    Nothing,
    /// Nothing that has to be built again when it changes.
    Steerable,
    /// It gives this key, which is built into the solver.
    Fixed(String),
}

#[derive(Clone, Debug)]
pub struct NamedParameter {
    /// As the case spells it.
    pub name: String,
    pub parameter: Parameter,
    pub usage: ParameterUse,
}

#[derive(Clone, Debug, Default)]
pub struct Parameters {
    /// By index. One that is given in terms of others is only a definition.
    pub all: Vec<NamedParameter>,
    /// In these, a fixed parameter is a plain number.
    pub definitions: Definitions,
}

impl Parameters {
    pub fn read(case: &Table) -> Result<Parameters> {
        let mut parameters = Parameters::default();
        let Some(value) = case.get(PARAMETERS) else { return Ok(parameters) };
        Node { path: PARAMETERS.to_owned(), value: Some(value), definitions: &parameters.definitions }
            .require_table()?;
        let entries: Vec<(&String, &Value)> = value.as_table().into_iter().flatten().collect();
        check_names(&entries)?;
        parameters.define_all(entries)?;
        parameters.find_uses(case);
        Ok(parameters)
    }

    /// An entry may use any other, so those that cannot be read yet are tried again for as long as that helps.
    fn define_all(&mut self, mut entries: Vec<(&String, &Value)>) -> Result<()> {
        while !entries.is_empty() {
            let count = entries.len();
            let mut errors = Vec::new();
            entries.retain(|(name, value)| self.define(name, value).map_err(|error| errors.push(error)).is_err());
            if entries.len() == count {
                return Err(self.root_cause(&entries).unwrap_or_else(|| circular(errors.remove(0))));
            }
        }
        Ok(())
    }

    /// The error of one of the unreadable `entries` that is not only for want of the others.
    fn root_cause(&self, entries: &[(&String, &Value)]) -> Option<Error> {
        let mut supposed = self.clone();
        supposed.definitions.extend(entries.iter().map(|(name, _)| (name.to_lowercase(), Expr::ONE)));
        entries.iter().find_map(|(name, value)| supposed.clone().define(name, value).err())
    }

    fn define(&mut self, name: &str, value: &Value) -> Result<()> {
        let node = Node { path: joined(PARAMETERS, name), value: Some(value), definitions: &self.definitions };
        let definition = if value.is_table() {
            let keys = read_parameter(&node)?;
            self.add(name, keys.value, range_of(&keys, &node)?)
        } else {
            let number = node.number()?;
            let expr = node.expression()?;
            if expr.has_parameters() { expr } else { self.add(name, number, [number; 2]) }
        };
        self.definitions.insert(name.to_lowercase(), definition);
        Ok(())
    }

    fn add(&mut self, name: &str, value: f64, range: [f64; 2]) -> Expr {
        let parameter = Parameter { index: self.all.len(), value, range };
        self.all.push(NamedParameter { name: name.to_owned(), parameter, usage: ParameterUse::Nothing });
        Expr::parameter(parameter)
    }

    fn find_uses(&mut self, case: &Table) {
        for given in given_keys(case) {
            let Some(usage) = use_by(&given) else { continue };
            for parameter in self.used_in(given.value) {
                let known = &mut self.all[parameter.index].usage;
                if !matches!(known, ParameterUse::Fixed(_)) {
                    known.clone_from(&usage);
                }
            }
        }
        let is_steerable = |parameter: &Parameter| !matches!(self.all[parameter.index].usage, ParameterUse::Fixed(_));
        for definition in self.definitions.values_mut() {
            *definition = definition.with_parameters(&|parameter| Some(parameter).filter(is_steerable));
        }
    }

    /// Text that is no expression is left for the reader of its key to refuse.
    fn used_in(&self, value: &Value) -> Vec<Parameter> {
        match value {
            Value::String(text) => Expr::parameters_of(Expr::parse_with(text, &self.definitions).iter()),
            Value::Array(items) => items.iter().flat_map(|item| self.used_in(item)).collect(),
            _ => Vec::new(),
        }
    }

    /// In any letter case.
    pub fn named(&self, name: &str) -> Option<&NamedParameter> {
        let name = name.to_lowercase();
        self.all.iter().find(|parameter| parameter.name.to_lowercase() == name)
    }

    /// What `case` gives for a key that holds one number, with its parameters left in.
    pub fn expression_at(&self, case: &Table, section: &str, name: &str) -> Option<Expr> {
        let value = case.get(section)?.get(name);
        Node { path: joined(section, name), value, definitions: &self.definitions }.expression().ok()
    }
}

fn circular(error: Error) -> Error {
    error.help("these parameters are given in terms of each other; give one of them a number")
}

fn check_names(entries: &[(&String, &Value)]) -> Result<()> {
    if entries.len() > MAX_PARAMETERS {
        let cause = format!("there are {} of these; the limit is {MAX_PARAMETERS}", entries.len());
        return Err(Error::at(PARAMETERS, cause).help("use fewer"));
    }
    for (index, (name, _)) in entries.iter().enumerate() {
        let lower = name.to_lowercase();
        let refusal = |cause: String| Error::at(&joined(PARAMETERS, name), cause);
        if is_built_in(&lower) || RESERVED.contains(&lower.as_str()) {
            return Err(refusal(format!("the name `{lower}` is taken, in any letter case"))
                .help("choose another; x, y, t, pi, ramp, viscosity and the functions' names already have a meaning"));
        }
        if !is_name(name) {
            return Err(refusal("an expression could not use this name".to_owned())
                .help("start it with a letter, and go on with letters, digits and `_`"));
        }
        if let Some((twin, _)) = entries[..index].iter().find(|(earlier, _)| earlier.to_lowercase() == lower) {
            return Err(refusal(format!("it differs from `{twin}` only in letter case, which expressions ignore"))
                .help("rename one of them"));
        }
    }
    Ok(())
}

fn range_of(keys: &ParameterKeys, node: &Node) -> Result<[f64; 2]> {
    match (keys.min, keys.max) {
        (None, None) => Ok([keys.value; 2]),
        (Some(min), Some(max)) if min >= max => {
            Err(node.error("`min` must be below `max`").help("swap or change them"))
        }
        (Some(min), Some(max)) if (min..=max).contains(&keys.value) => Ok([min, max]),
        (Some(min), Some(max)) => {
            let [value, min, max] = [keys.value, min, max].map(short);
            Err(node
                .error(format!("the value {value} is outside its range, from {min} to {max}"))
                .help("give a value within it, or widen `min` and `max`"))
        }
        _ => Err(node.error("a range needs both `min` and `max`").help("add the other, or remove this one")),
    }
}

/// What it is for a parameter to be used in this key. `None` if the key holds no numbers.
fn use_by(given: &GivenKey) -> Option<ParameterUse> {
    let mut kind = &given.key.kind;
    while let ValueKind::Pair { item, .. } | ValueKind::List { item, .. } = kind {
        kind = item;
    }
    let table = given.path.split('.').next()?;
    let is_viscosity = table == "fluid" && FluidKeys::VISCOSITY.contains(&given.key.name.as_str());
    match kind {
        ValueKind::Formula => Some(ParameterUse::Steerable),
        ValueKind::Number | ValueKind::Positive | ValueKind::PerCoordinate | ValueKind::Count { .. } => {
            let is_steerable = is_viscosity || REPORTING_TABLES.contains(&table);
            Some(if is_steerable { ParameterUse::Steerable } else { ParameterUse::Fixed(given.path.clone()) })
        }
        _ => None,
    }
}
