//! Simulation state in words for people, to say where two runs differ.

/// One value that is not an entity's.
#[derive(PartialEq)]
pub(crate) struct Item {
    pub type_name: &'static str,
    pub owner: String,
    pub field: String,
    pub words: Vec<u32>,
    pub text: String,
}
