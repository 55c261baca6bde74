//! Every width and thread count gives the same bits as the plain method, over a broad set of hooks.

#![forbid(unsafe_code)]

mod arithmetic;
mod borrows;
mod commands;
mod comparisons;
mod control_flow;
mod helpers;
mod lists;
mod masking;
mod oracle;
mod order;
mod state;
