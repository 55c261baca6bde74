//! What gameplay code does outside the sweeps: spawning, access by handle, constructs, spatial
//! queries and loading.

mod constructs;
mod entities;
mod loading;
mod spatial;

use serde_json::json;

use crate::measure::{Report, rounded};

const COUNT: usize = 100_000;

fn add(report: &mut Report, name: &str, value: f64) {
    report.insert(name.to_owned(), json!(rounded(value)));
}

pub fn run() -> Report {
    let mut report = Report::new();
    entities::spawning(&mut report);
    entities::access(&mut report);
    constructs::run(&mut report);
    spatial::run(&mut report);
    loading::run(&mut report);
    report
}
