//! Spatial queries, timers, grids, component queries and attachments, each against a plain model.

mod allocations;
mod animator;
mod attachments;
mod counting;
mod grids;
mod moments;
mod queries;
mod spatial;
mod timers;
mod types;
