//! Reads the table that a line's `compare` names.

use super::line::{Abscissa, ComparedField, Comparison, PlannedLine};
use crate::case::file::Case;
use crate::error::{Error, Result};
use crate::physics::quantities::{Dimension, FieldQuantity, PRESSURE, SCALAR, UX, UY};
use crate::picture::{PictureField, UnitLabels};
use crate::spreadsheet::{Sheet, SheetRow};
use crate::text::{Named, short};
use crate::units::Units;
use crate::warning::{Code, Warning};

const MAX_BYTES: u64 = 16 << 20;
/// As many as a line may have points.
const MAX_ROWS: usize = 100_000;
/// In cells. A point this far beyond an end has only been rounded. A line must run further than this along an abscissa.
const END_TOLERANCE: f64 = 0.5;
/// What papers call some of the fields.
const SHORT_NAMES: [(&str, FieldQuantity); 3] = [("u", UX), ("v", UY), ("p", PRESSURE)];
/// How tables say that they have no value, in lower case.
const NO_VALUE: [&str; 7] = ["", "nan", "na", "n/a", "#n/a", "-", "–"];

/// What the tables of all a case's lines are read with.
pub struct ComparisonReader<'a> {
    pub case: &'a Case,
    pub units: Units,
    pub labels: &'a UnitLabels,
    /// Those that the flow has.
    pub quantities: &'a [FieldQuantity],
    pub scalar_label: Option<&'a str>,
}

/// A column's name, such as `u_x (m/s)`, taken apart.
struct Heading<'a> {
    /// In lower case, and without `_`.
    word: String,
    unit: Option<&'a str>,
}

impl Heading<'_> {
    fn of(name: &str) -> Heading<'_> {
        let (word, unit) = name.split_once(['(', '[']).map_or((name, None), |(word, unit)| (word, Some(unit)));
        let unit = unit.map(|unit| unit.strip_suffix([')', ']']).unwrap_or(unit).trim());
        Heading { word: plain(word), unit }
    }
}

fn plain(word: &str) -> String {
    word.trim().to_lowercase().replace('_', "")
}

fn abscissa_of(name: &str) -> Option<Abscissa> {
    Abscissa::named(&Heading::of(name).word)
}

/// `None` where the table says that it has no value.
fn value(sheet: &Sheet, row: &SheetRow, column: usize) -> Result<Option<f64>> {
    if NO_VALUE.contains(&row.cells[column].to_lowercase().as_str()) {
        return Ok(None);
    }
    let refusal = || sheet.not_a_number(row, column).help("write a number, or leave the cell empty");
    sheet.number(row, column)?.map(Some).ok_or_else(refusal)
}

impl ComparisonReader<'_> {
    /// Adds to `warnings` what it leaves out of the file, which the case calls `written`.
    pub fn read(&self, written: &str, line: &PlannedLine, warnings: &mut Vec<Warning>) -> Result<Comparison> {
        let contents = self.case.read_file(written, MAX_BYTES)?;
        let source = written.rsplit(['/', '\\']).next().unwrap_or(written);
        let mut doubts = Vec::new();
        let comparison = self.comparison(&contents, source, line, &mut doubts).map_err(|error| error.about(written))?;
        warnings.extend(doubts.into_iter().map(|doubt| doubt.about(source)));
        Ok(comparison)
    }

    fn field_of(&self, name: &str) -> Option<PictureField> {
        let word = Heading::of(name).word;
        let is_label = self.scalar_label.is_some_and(|label| plain(label) == word);
        let short_for = SHORT_NAMES.iter().find(|(short, _)| *short == word).map(|(_, quantity)| *quantity);
        let named = self.quantities.iter().copied().find(|quantity| quantity.name == word);
        let stored = named.or(is_label.then_some(SCALAR)).or(short_for).map(PictureField::Stored);
        stored.or((word == PictureField::Speed.name()).then_some(PictureField::Speed))
    }

    fn field_names(&self) -> String {
        let stored = self.quantities.iter().map(|quantity| quantity.name);
        Vec::from_iter(stored.chain([PictureField::Speed.name()])).join(", ")
    }

    fn comparison(
        &self,
        contents: &[u8],
        source: &str,
        line: &PlannedLine,
        doubts: &mut Vec<Warning>,
    ) -> Result<Comparison> {
        let is_header = |names: &[String]| {
            names.iter().any(|name| abscissa_of(name).is_some())
                && names.iter().any(|name| self.field_of(name).is_some())
        };
        let help = format!("name one column x, y or distance, and the others after fields: {}", self.field_names());
        let sheet = Sheet::read(contents, &is_header, &help)?;
        if sheet.rows.len() > MAX_ROWS {
            return Err(Error::input(format!("it has more than {MAX_ROWS} rows")).help("keep fewer points"));
        }
        self.refuse_repeats(&sheet.names)?;
        doubts.extend(self.doubts_of_header(&sheet.names));

        let (place_column, abscissa) = self.abscissa(&sheet.names, line)?;
        let [first, last] = line.reach(abscissa, self.units);
        let tolerance = END_TOLERANCE * self.units.dx;
        let on_line = first.min(last) - tolerance..=first.max(last) + tolerance;
        let mut fields = Vec::new();
        let mut points_beyond = 0;
        for (column, name) in sheet.names.iter().enumerate() {
            let Some(field) = self.field_of(name) else { continue };
            let mut points = points_of(&sheet, place_column, column)?;
            let count = points.len();
            points.retain(|[place, _]| on_line.contains(place));
            points_beyond = points_beyond.max(count - points.len());
            if !points.is_empty() {
                fields.push(ComparedField { field, points });
            }
        }

        let reach = format!("the line `{}`, where {abscissa} runs from {} to {}", line.name, short(first), short(last));
        let fix = "give the table in the case's units, or move the line";
        if fields.is_empty() {
            return Err(Error::input(format!("it has no value on {reach}")).help(fix));
        }
        if points_beyond > 0 {
            let finding = format!("{points_beyond} of its points are left out, as they are not on {reach}");
            doubts.push(Warning::new(Code::Placement, finding, fix).measured(points_beyond as f64));
        }
        Ok(Comparison { source: source.to_owned(), checksum: crc32fast::hash(contents), abscissa, fields })
    }

    fn refuse_repeats(&self, names: &[String]) -> Result<()> {
        let meaning = |name: &String| abscissa_of(name).map(Named::name).or(self.field_of(name).map(Named::name));
        let meanings: Vec<&str> = names.iter().filter_map(meaning).collect();
        for (index, meaning) in meanings.iter().enumerate() {
            if meanings[..index].contains(meaning) {
                return Err(Error::input(format!(
                    "two of its columns are `{meaning}`, and which is meant is ambiguous"
                ))
                .help("remove or rename one"));
            }
        }
        Ok(())
    }

    /// Of those that the table names, the one along which the line runs furthest, and its column.
    fn abscissa(&self, names: &[String], line: &PlannedLine) -> Result<(usize, Abscissa)> {
        let length = |abscissa: Abscissa| {
            let [first, last] = line.reach(abscissa, self.units);
            (last - first).abs()
        };
        let named = names.iter().enumerate().filter_map(|(column, name)| Some((column, abscissa_of(name)?)));
        let usable = named.filter(|(_, abscissa)| length(*abscissa) > END_TOLERANCE * self.units.dx);
        // A coordinate goes before the distance, which may have been taken from another start.
        let merit = |abscissa: Abscissa| if abscissa == Abscissa::Distance { 0.0 } else { length(abscissa) };
        usable.max_by(|a, b| merit(a.1).total_cmp(&merit(b.1))).ok_or_else(|| {
            Error::input(format!("the line `{}` does not run along the coordinate that it names", line.name))
                .help("name the column after the coordinate that changes along the line, or `distance`")
        })
    }

    fn doubts_of_header(&self, names: &[String]) -> Vec<Warning> {
        let mut doubts = Vec::new();
        let mut unknown = Vec::new();
        for name in names.iter().filter(|name| !name.is_empty()) {
            let of_field = self.field_of(name).map(PictureField::dimension);
            let Some(dimension) = of_field.or(abscissa_of(name).map(|_| Dimension::LENGTH)) else {
                unknown.push(format!("`{name}`"));
                continue;
            };
            if let Some((unit, own)) = Heading::of(name).unit.zip(self.labels.of(dimension))
                && unit != own
            {
                let finding = format!("its column `{name}` is read as if it were in {own}");
                doubts.push(Warning::new(Code::Setting, finding, "convert it, if that is another unit"));
            }
        }
        if !unknown.is_empty() {
            let finding = format!("nothing is compared with {}", unknown.join(", "));
            doubts.push(Warning::new(Code::Setting, finding, format!("the fields are {}", self.field_names())));
        }
        doubts
    }
}

/// From the rows that have a value in `column`.
fn points_of(sheet: &Sheet, place_column: usize, column: usize) -> Result<Vec<[f64; 2]>> {
    let mut points = Vec::new();
    for row in &sheet.rows {
        let place = value(sheet, row, place_column)?;
        let Some(found) = value(sheet, row, column)? else { continue };
        let lacks_place =
            || row.error(&format!("it has no `{}`", sheet.names[place_column])).help("add it, or remove the row");
        points.push([place.ok_or_else(lacks_place)?, found]);
    }
    Ok(points)
}
