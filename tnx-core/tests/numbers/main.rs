//! The lanes and the maths, against exact arithmetic, at every width that this CPU can run.

#[macro_use]
mod widths;

mod angle;
mod decimal;
mod dt;
mod fixed;
mod integers;
mod lanes;
mod quat;
mod rng;
mod samples;
mod turn_rate;
mod vec3;
