//! How strongly a signal swings at a given frequency.

use std::f64::consts::TAU;

use super::stretch::Stretch;

/// Only the last so many rows are used, which bounds the work: each frequency is a sum over all of them.
const MAX_ROWS: usize = 20_000;

/// The Fourier transform of a signal less its mean, under a Hann window.
///
/// Each amplitude is a direct sum over the rows. An FFT would not do: the frequencies that are asked for are not the
/// multiples of 1 / duration, and the rows may be unevenly spaced.
pub(super) struct Spectrum {
    samples: Vec<TaperedSample>,
}

struct TaperedSample {
    time: f64,
    value: f64,
}

impl Spectrum {
    pub fn of(signal: &Stretch) -> Self {
        let mean = signal.mean();
        let tapered = |row: usize| {
            let time = signal.time[row];
            // Twice Hann's function, so that its mean is 1 and amplitudes keep their size.
            let taper = 1.0 - (TAU * (time - signal.window[0]) / signal.duration()).cos();
            TaperedSample { time, value: (signal.values[row] - mean) * taper }
        };
        let rows = signal.rows();
        let surplus = rows.len().saturating_sub(MAX_ROWS);
        Self { samples: rows.skip(surplus).map(tapered).collect() }
    }

    /// 2 |Σ value exp(2πi frequency time)| / n, which is a for the signal a sin(2π frequency time).
    pub fn amplitude(&self, frequency: f64) -> f64 {
        let mut real = 0.0_f64;
        let mut imaginary = 0.0;
        for sample in &self.samples {
            let (sin, cos) = (TAU * frequency * sample.time).sin_cos();
            real += sample.value * cos;
            imaginary += sample.value * sin;
        }
        2.0 * real.hypot(imaginary) / self.samples.len() as f64
    }

    /// The one of `frequencies` with the largest amplitude.
    pub fn strongest(&self, frequencies: impl Iterator<Item = f64>) -> Option<f64> {
        let amplitudes = frequencies.map(|frequency| (frequency, self.amplitude(frequency)));
        amplitudes.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(frequency, _)| frequency)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_that_does_not_fit_the_window_leaks_little() {
        let time: Vec<f64> = (0..400).map(|row| 3.0 + 0.025 * f64::from(row)).collect();
        let values: Vec<f64> = time.iter().map(|time| (TAU * 1.05 * time).sin()).collect();
        let spectrum = Spectrum::of(&Stretch::new(&time, &values, [3.0, 13.0]));
        // Without the taper it would be about 0.03.
        assert!(spectrum.amplitude(2.0) < 1e-3);
    }

    #[test]
    fn each_tone_has_its_own_amplitude_and_the_mean_has_none() {
        let time: Vec<f64> = (0..400).map(|row| 3.0 + 0.025 * f64::from(row)).collect();
        let tones = |time: &f64| 7.0 + 0.5 * (TAU * time).sin() + 2.0 * (TAU * 3.0 * time + 1.0).cos();
        let values: Vec<f64> = time.iter().map(tones).collect();
        let spectrum = Spectrum::of(&Stretch::new(&time, &values, [3.0, 13.0]));
        for (frequency, amplitude) in [(0.0, 0.0), (1.0, 0.5), (2.0, 0.0), (3.0, 2.0)] {
            assert!((spectrum.amplitude(frequency) - amplitude).abs() < 0.05, "at {frequency}");
        }
        assert!((spectrum.amplitude(3.0) - 2.0).abs() < 1e-9);
        assert_eq!(spectrum.strongest([1.0, 2.0, 3.0, 4.0].into_iter()), Some(3.0));
    }
}
