//! The flow's model, as the numbers that the fast kernels multiply by.

#[derive(Clone, Copy, Debug)]
pub struct KernelConstants {
    pub tau: f64,
    /// 1 / tau.
    pub even_rate: f64,
    /// A third of the odd relaxation rate.
    pub odd_gain: f64,
    /// 18 times the square of the Smagorinsky constant.
    pub eddy: f64,
    /// The weight of the shear term in the pressure rule. It is explicit, so it is capped to stay stable.
    pub pressure_shear: f64,
    pub outlet_speed: f64,
}
