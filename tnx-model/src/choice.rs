//! What a model's name asks of its file: one node, or nodes to hide, other models to add and a material.

/// The part of a name that follows its file.
#[derive(Default)]
pub(crate) struct Choice<'a> {
    /// The node after `#`.
    pub node: Option<&'a str>,
    pub hidden: Vec<&'a str>,
    /// The node at which the upper body starts.
    pub upper: Option<&'a str>,
    /// A WGSL file.
    pub material: Option<&'a str>,
    /// A node, and the name of a model that follows it.
    pub held: Vec<(&'a str, &'a str)>,
}

impl<'a> Choice<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let mut choice = Self {
            node: text.strip_prefix('#'),
            ..Self::default()
        };
        for option in text
            .strip_prefix('?')
            .into_iter()
            .flat_map(|all| all.split('&'))
        {
            match option.split_once('=') {
                Some(("hide", nodes)) => choice.hidden.extend(nodes.split(',')),
                Some(("upper", node)) => choice.upper = Some(node),
                Some(("material", file)) => choice.material = Some(file),
                Some(held) => choice.held.push(held),
                None => {
                    return Err(format!(
                        "{option:?} is none of `hide=NODE,NODE`, `upper=NODE`, `material=FILE` and `NODE=MODEL`"
                    ));
                }
            }
        }
        Ok(choice)
    }
}
