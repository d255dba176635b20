//! `report.html`: one page about a run, which asks the network for nothing.

mod flow;
mod plots;

use crate::error::Result;
use crate::output::{Folder, write_whole};
use crate::results::{Series, Summary};
use crate::text::{bytes, short, significant};

const MAX_TABLES: usize = 100;
const MAX_CASE_CHARACTERS: usize = 100_000;

pub struct Report<'a> {
    pub summary: &'a Summary,
    pub series: &'a Series,
    /// In the order of the series.
    pub bodies: &'a [String],
    pub probes: &'a [String],
    pub pictures: &'a [String],
    /// Resolved, as TOML.
    pub case: &'a str,
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

fn unit(quantity: &str) -> &'static str {
    match quantity {
        "fx" | "fy" => "force / depth",
        "torque" => "torque / depth",
        "ux" | "uy" => "length / time",
        "pressure" => "force / area",
        "flow_rate" => "volume / time / depth",
        _ => "dimensionless",
    }
}

/// Rows of a name, a value and a unit.
fn table(title: &str, rows: impl IntoIterator<Item = (&'static str, String, &'static str)>) -> String {
    let row = |(name, value, unit): (&str, String, &str)| {
        format!("<tr><th>{name}</th><td>{}</td><td>{unit}</td></tr>", escaped(&value))
    };
    format!(
        "<section><h3>{}</h3><table>{}</table></section>\n",
        escaped(title),
        rows.into_iter().map(row).collect::<String>()
    )
}

impl Report<'_> {
    fn results(&self) -> String {
        let number = |(name, value): (&'static str, f64)| (name, crate::text::result(value, 6), unit(name));
        let bodies = self.summary.bodies.iter().map(|(name, body)| {
            let window =
                body.window.map(|[from, to]| ("statistics over", format!("{} to {}", short(from), short(to)), "time"));
            let signal = ("forces", body.signal.replace('_', " "), "");
            table(
                &format!("Body: {name}"),
                [signal].into_iter().chain(body.numbers().into_iter().map(number)).chain(window),
            )
        });
        let listed = |title: String, numbers: Vec<(&'static str, f64)>| table(&title, numbers.into_iter().map(number));
        let probes = self.summary.probes.iter().map(|(name, probe)| listed(format!("Probe: {name}"), probe.numbers()));
        let sides = self.summary.sides.iter().map(|(name, side)| listed(format!("Side: {name}"), side.numbers()));
        let lines = self.summary.lines.iter().map(|(name, line)| listed(format!("Line: {name}"), line.numbers()));
        let [ux, uy] = self.summary.mean_velocity;
        bodies
            .chain(probes)
            .chain(sides)
            .chain(lines)
            .take(MAX_TABLES)
            .chain([table("Mean over the domain", [("ux", ux), ("uy", uy)].map(number))])
            .collect()
    }

    fn method(&self) -> String {
        let (summary, lattice, reference) = (self.summary, self.summary.lattice, self.summary.reference);
        let grid = [
            ("cells", format!("{} × {}", lattice.nx, lattice.ny), ""),
            ("dx", short(lattice.dx), "length"),
            ("dt", short(lattice.dt), "time"),
            ("tau", significant(lattice.tau, 6), "steps"),
            ("collision", format!("{}, {}", summary.collision, summary.equilibrium), ""),
            ("reference length", short(reference.length), "length"),
            ("reference velocity", short(reference.velocity), "length / time"),
            ("Mach number", short(reference.mach), "dimensionless"),
        ];
        let machine = [
            ("device", summary.device.clone(), ""),
            ("back end", format!("{}, {}, {}", summary.backend, summary.layout, summary.precision), ""),
            ("kernel", format!("{}, {} steps a pass", summary.kernel, summary.steps_per_pass), ""),
            ("processes", summary.ranks.to_string(), ""),
            ("memory", bytes(summary.memory_bytes as f64), ""),
            ("speed", format!("{:.0}", summary.mlups), "MLUPS"),
            ("stepping", significant(summary.stepping_seconds, 3), "seconds"),
        ];
        table("Lattice", grid) + &table("Machine", machine)
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        let summary = self.summary;
        let notes = summary.divergence.iter().map(|divergence| &divergence.message).chain(&summary.warnings);
        let warnings: String =
            notes.map(|warning| format!("<p class=\"warning\">{}</p>\n", escaped(warning))).collect();
        let charts: String = plots::charts(self).iter().map(|chart| chart.svg()).collect::<Result<_>>()?;
        // Inline SVG needs no namespace, and then the page holds no address at all.
        let charts = charts.replace(r#" xmlns="http://www.w3.org/2000/svg""#, "");
        let mut case: String = self.case.chars().take(MAX_CASE_CHARACTERS).collect();
        if case.len() < self.case.len() {
            case.push_str("\n# The rest is in the attribute `case` of fields.h5.");
        }
        let page = format!(
            r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{name}</title>
<style>{style}</style>
</head>
<body>
<h1>{name}</h1>
<p class="soft">{status} at t = {time}, after {steps} steps. Re = {reynolds}. Ninefold {version}.</p>
{warnings}{figures}<h2>Results</h2>
<p class="soft">Values are in the case's own units.</p>
<div class="cards">{results}</div>
<h2>History</h2>
<div class="cards">{charts}</div>
<h2>Method</h2>
<div class="cards">{method}</div>
<h2>Resolved case</h2>
<pre>{case}</pre>
<script>{script}</script>
</body>
</html>
"#,
            name = escaped(&summary.name),
            style = include_str!("page.css"),
            status = summary.status.to_string().replace('_', " "),
            time = significant(summary.time, 6),
            steps = summary.steps,
            reynolds = short(summary.reference.reynolds),
            version = env!("CARGO_PKG_VERSION"),
            figures = flow::figures(folder, self.pictures)?,
            results = self.results(),
            method = self.method(),
            case = escaped(&case),
            script = include_str!("page.js"),
        );
        write_whole(&folder.file("report.html"), page)
    }
}
