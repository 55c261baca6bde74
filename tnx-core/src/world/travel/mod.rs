//! Travel between states. The FlowManager watches the flow between steps, and answers with orders.

mod barrier;
mod manager;
mod restoring;
mod seating;

pub(crate) use manager::read_travel_order;
