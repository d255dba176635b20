//! What each chart shows on this machine, in a sentence or two. Every figure in them is from its rows.

use super::results::BenchRow;
use super::series;
use super::topic::Topic;
use crate::lattice::Q;
use crate::solver::Precision;
use crate::text::{percent, significant};

/// The rows of one study.
struct Rows<'a>(&'a [&'a BenchRow]);

impl<'a> Rows<'a> {
    fn of(&self, series: &str) -> impl Iterator<Item = &'a BenchRow> {
        self.0.iter().copied().filter(move |row| row.series == series)
    }

    fn at(&self, series: &str, x: f64) -> Option<&'a BenchRow> {
        self.of(series).find(|row| row.x == x)
    }

    fn greatest_x(&self) -> f64 {
        self.0.iter().map(|row| row.x).fold(0.0, f64::max)
    }
}

fn fastest<'a>(rows: impl Iterator<Item = &'a BenchRow>) -> Option<&'a BenchRow> {
    rows.max_by(|a, b| a.mlups.total_cmp(&b.mlups))
}

fn figure(value: f64) -> String {
    significant(value, 3)
}

fn glups(row: &BenchRow) -> String {
    format!("{} billion updates a second", figure(row.mlups / 1e3))
}

/// Such as `2.1 times`.
fn times(row: &BenchRow, base: &BenchRow) -> String {
    format!("{} times", significant(row.mlups / base.mlups, 2))
}

/// `rows` are those of the `topic`.
pub fn finding(topic: Topic, rows: &[&BenchRow]) -> String {
    let describe = match topic {
        Topic::Case => of_case,
        Topic::Size => of_size,
        Topic::Precision => of_precision,
        Topic::Threads => of_threads,
        Topic::Workgroup => of_workgroup,
        Topic::Divergence => of_divergence,
        Topic::Stride => of_stride,
        Topic::Depth => of_depth,
        Topic::Roofline => of_roofline,
    };
    let mut text = describe(&Rows(rows)).unwrap_or("Too few of its points were timed to tell.".to_owned());
    let noisy = rows.iter().filter(|row| row.is_noisy()).count();
    if noisy > 0 {
        text +=
            &format!(" Of its {} timings, {noisy} stayed noisy: trust those no further than their bars.", rows.len());
    }
    text
}

fn of_case(rows: &Rows) -> Option<String> {
    let best = fastest(rows.0.iter().copied())?;
    let in_single = || rows.0.iter().copied().filter(|row| row.precision == Some(Precision::F32));
    let best_single = fastest(in_single())?;
    let best_other = fastest(in_single().filter(|row| row.layout != best_single.layout))?;
    Some(format!(
        "In f32 this case is fastest as {}, at {}, which is {} the best in the other layout. In any precision it is \
         fastest as {}, at {}.",
        best_single.configuration,
        glups(best_single),
        times(best_single, best_other),
        best.configuration,
        glups(best),
    ))
}

fn of_size(rows: &Rows) -> Option<String> {
    let largest = |series: &str| rows.at(series, rows.greatest_x());
    let share = |series: &str| Some(percent(largest(series)?.share_of_copy));
    let mut text = format!(
        "At {}, one step a pass reaches {} of a plain copy in SoA and {} in AoS{}. Several steps a pass reach {}.",
        largest(series::SOA)?.grid(),
        share(series::SOA)?,
        share(series::AOS)?,
        share(series::UNSTAGED_AOS)
            .map_or(String::new(), |share| format!(", or {share} if AoS does not stage its stores")),
        share(series::MULTI_STEP)?,
    );
    if let Some((soa, aos)) = rows.of(series::CPU).zip(rows.of(series::CPU_AOS)).last() {
        text += &format!(" On the CPU at {}, SoA runs at {} the speed of AoS.", soa.grid(), times(soa, aos));
    }
    Some(text)
}

fn of_precision(rows: &Rows) -> Option<String> {
    let mut sentences = Vec::new();
    for bits in [16.0, 64.0] {
        let ratio = |series: &str| Some(times(rows.at(series, bits)?, rows.at(series, 32.0)?));
        if let Some((one, several)) = ratio(series::ONE_STEP).zip(ratio(series::MULTI_STEP)) {
            sentences
                .push(format!("In f{bits}, one step a pass runs at {one} its speed in f32, and several at {several}."));
        }
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

fn of_threads(rows: &Rows) -> Option<String> {
    let most = rows.greatest_x();
    let gain = |series: &str| Some(times(rows.at(series, most)?, rows.at(series, 1.0)?));
    Some(format!(
        "From 1 thread to {most}, one step a pass gains {} and several steps {}. With several, SoA runs at {} the speed \
         of AoS, which the CPU must unpack into vectors for each pass.",
        gain(series::ONE_STEP)?,
        gain(series::MULTI_STEP)?,
        times(rows.at(series::MULTI_STEP, most)?, rows.at(series::MULTI_STEP_AOS, most)?),
    ))
}

fn of_workgroup(rows: &Rows) -> Option<String> {
    let best = fastest(rows.of(series::SOA))?;
    let worst = rows.of(series::SOA).min_by(|a, b| a.mlups.total_cmp(&b.mlups))?;
    Some(format!(
        "SoA is fastest with workgroups of {}, and slowest with {}, at {} of that speed. AoS is fastest with {}.",
        best.x,
        worst.x,
        percent(worst.mlups / best.mlups),
        fastest(rows.of(series::AOS))?.x,
    ))
}

fn of_divergence(rows: &Rows) -> Option<String> {
    let ratio = |series: &str| Some(percent(rows.at(series, 2.0)?.mlups / rows.at(series, 1.0)?.mlups));
    Some(format!(
        "With the solids scattered, so that neighbouring threads disagree, one step a pass keeps {} of its speed around \
         one block, and several steps keep {}.",
        ratio(series::ONE_STEP)?,
        ratio(series::MULTI_STEP)?,
    ))
}

fn of_stride(rows: &Rows) -> Option<String> {
    let first = rows.at(series::STRIDED_COPY, 1.0)?;
    let of_aos = rows.at(series::STRIDED_COPY, Q as f64)?;
    Some(format!(
        "Neighbouring words copy at {} GB/s. Words that lie {Q} apart, as one population's do in AoS, copy at {} GB/s. \
         Coalescing predicts that {} bytes then move for each 4 that are wanted, which would allow {} GB/s.",
        figure(first.gigabytes_a_second),
        figure(of_aos.gigabytes_a_second),
        of_aos.predicted_bytes?,
        figure(of_aos.gigabytes_a_second * of_aos.traffic_limit_mlups? / of_aos.mlups),
    ))
}

fn of_depth(rows: &Rows) -> Option<String> {
    let best = fastest(rows.0.iter().copied())?;
    let [traffic, arithmetic] = [best.traffic_limit_mlups?, best.arithmetic_limit_mlups?];
    Some(format!(
        "Of 1 to {} steps a pass, {} is fastest, at {} the speed of one. It computes {} sites for each that it keeps, \
         and reaches {} of what its traffic would allow and {} of what the arithmetic would.",
        rows.greatest_x(),
        best.x,
        times(best, rows.at(series::MULTI_STEP, 1.0)?),
        figure(best.redundancy?),
        percent(best.mlups / traffic),
        percent(best.mlups / arithmetic),
    ))
}

fn of_roofline(rows: &Rows) -> Option<String> {
    let bandwidth = rows.of(series::PLAIN_COPY).next()?.gigabytes_a_second;
    let peak = rows.of(&series::peak_in(Precision::F32)).next()?.gigaflops?;
    let in_single = series::soa_in(Precision::F32);
    let standing = |row: &BenchRow| {
        let share = row.gigaflops? / peak.min(row.x * bandwidth);
        Some(format!("{} operations a byte, and reaches {} of its roof", figure(row.x), percent(share)))
    };
    let best = fastest(rows.of(&in_single))?;
    Some(format!(
        "Memory moves {} GB/s and the arithmetic does {} GFLOP/s in f32, so a kernel with under {} operations a byte is \
         bound by memory. One step a pass has {}. The fastest depth, {}, has {}.",
        figure(bandwidth),
        figure(peak),
        significant(peak / bandwidth, 2),
        standing(rows.of(&in_single).next()?)?,
        best.steps_per_pass?,
        standing(best)?,
    ))
}
