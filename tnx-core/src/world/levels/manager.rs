//! What a `World` keeps of the flow between steps.

use super::Loads;
use crate::sim::flow::Passage;
use crate::sim::orders::Order;
use crate::{Flow, Result};

#[derive(Default)]
pub(crate) struct FlowManager {
    pub declared: Flow,
    pub loads: Loads,
    /// Whether a step waits for a load.
    pub waits: bool,
    /// The latest answer to a request for travel, and that request.
    pub answer: Option<(Order, Passage)>,
    /// The players whose Join has been sent since the last step.
    pub joining: Vec<u32>,
    /// The people on this machine whom a new session has yet to take in.
    pub returning: Vec<(u32, String)>,
    /// Where to save the world just before its session ends, and how that went.
    pub final_save: Option<std::path::PathBuf>,
    pub has_saved: Option<Result<()>>,
}

impl FlowManager {
    pub fn forget_travel(&mut self) {
        self.loads.clear();
        self.returning.clear();
    }
}
