//! The steps at which something is recorded.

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
        // Rounding may put an entry on either side of `step`, so the search starts just before the quotient.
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

    /// In steps.
    pub fn interval(self) -> f64 {
        self.0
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
        assert_eq!(every.next_after(5), 8);
        assert_eq!(Every::entries(Some(every), 10), 5);
        assert_eq!(Every::entries(Some(every), 11), 6);
    }
}
