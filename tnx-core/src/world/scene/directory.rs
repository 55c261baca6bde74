//! The names that a scene gives to its entities, prefabs and constructs.

use std::collections::BTreeMap;

use super::names::{same, unknown};
use super::node::{Checked, Node};
use crate::base::text::{MAX_NAME, quoted};

/// Names that a scene gives, each to a number. Letter case does not tell two apart.
#[derive(Clone, Debug, Default)]
pub(super) struct Directory(BTreeMap<String, (String, usize)>);

impl Directory {
    pub fn insert(&mut self, node: Node<'_>, name: &str, number: usize) -> Checked<()> {
        let problem = if name.is_empty() || name.chars().count() > MAX_NAME {
            format!("a name has 1 to {MAX_NAME} characters")
        } else if name.contains(char::REPLACEMENT_CHARACTER) {
            "it is not UTF-8, so save the file as that".to_owned()
        } else if name.contains(['[', ']']) {
            "brackets pick a cell of a grid".to_owned()
        } else if same(name, "none") {
            "it stands for an empty `Option`".to_owned()
        } else if let Some((first, _)) = self.0.insert(name.to_lowercase(), (name.into(), number)) {
            format!("{} is taken, so rename one of them", quoted(&first))
        } else {
            return Ok(());
        };
        Err(node.fault(format!("{} cannot be a name: {problem}", quoted(name))))
    }

    /// Each name in lower case, by its number.
    pub fn by_number(&self) -> BTreeMap<usize, String> {
        let names = self.0.iter();
        names
            .map(|(name, (_, number))| (*number, name.clone()))
            .collect()
    }

    /// The number of `name`, or a sentence that starts with `lack`.
    pub fn get(&self, lack: &str, name: &str) -> Result<usize, String> {
        let found = self.0.get(&name.to_lowercase()).map(|(_, number)| *number);
        found.ok_or_else(|| unknown(lack, name, self.0.values().map(|(name, _)| name.as_str())))
    }
}
