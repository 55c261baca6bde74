//! A `[[construct]]`: its type, and for each view either an entity's data or an entity's name.

use super::names;
use super::node::{Checked, Node};
use crate::schema::{EntityInfo, Names};
use crate::sim::construct::ConstructInfo;

/// One `View` of a construct type.
pub(crate) struct ViewField {
    /// Each field on the way to it, outermost first, with its earlier names.
    pub path: Vec<Names>,
    pub info: &'static EntityInfo,
    pub table: usize,
}

impl ViewField {
    /// In the order in which a construct visits them.
    pub fn all(owner: &ConstructInfo) -> Vec<Self> {
        let mut views = Vec::new();
        owner.visit_views(&mut |view| {
            let path = view.path.steps();
            let info = view.info;
            let table = view.table;
            views.push(Self { path, info, table });
        });
        views
    }
}

/// What a scene says of one construct, with its views' tables still unread.
pub(super) struct Outline<'a> {
    pub kind: usize,
    pub name: Option<Node<'a>>,
    pub views: Vec<(ViewField, Option<Node<'a>>)>,
}

impl<'a> Outline<'a> {
    pub fn read(node: Node<'a>) -> Checked<Self> {
        let ([kind, name, views], mut fields) = node.split(["type", "name", "views"])?;
        fields.extend(views.map_or(Ok(Vec::new()), Node::entries)?);
        let kind = kind.ok_or_else(|| node.fault("this needs a `type`"))?;
        let typed = kind.text("the name of a construct type, in quotes")?;
        let types = ConstructInfo::all().iter();
        let Some(kind) = names::find(typed, types.clone().map(|c| (c.name, c.was))) else {
            let known = types.map(|info| info.name);
            return Err(kind.fault(names::unknown("there is no construct type", typed, known)));
        };
        let info = ConstructInfo::all()[kind];
        let views = ViewField::all(info).into_iter().map(|view| (view, None));
        let views: Vec<_> = views.collect();
        let all: Vec<usize> = (0..views.len()).collect();
        let mut outline = Self { kind, name, views };
        outline.assign(info.name, fields, &all, 0)?;
        Ok(outline)
    }

    /// Gives each of `fields` to one of the views `among`, whose paths agree up to `depth`.
    fn assign(
        &mut self,
        owner: &str,
        fields: Vec<Node<'a>>,
        among: &[usize],
        depth: usize,
    ) -> Checked<()> {
        let steps: Vec<_> = among
            .iter()
            .map(|at| self.views[*at].0.path[depth])
            .collect();
        for field in fields {
            let Some(found) = names::find(field.key, steps.iter().copied()) else {
                let mut known: Vec<&str> = steps.iter().map(|(name, _)| *name).collect();
                known.dedup();
                let lack =
                    format!("a scene gives only a construct's views, and `{owner}` has no view");
                return Err(field.fault(names::unknown(&lack, field.key, known)));
            };
            let name = steps[found].0;
            let (view, given) = &mut self.views[among[found]];
            if view.path.len() > depth + 1 {
                let inside = among.iter().zip(&steps).filter(|(_, step)| step.0 == name);
                let inside: Vec<usize> = inside.map(|(at, _)| *at).collect();
                self.assign(
                    &format!("{owner}.{name}"),
                    field.entries()?,
                    &inside,
                    depth + 1,
                )?;
            } else if given.replace(field).is_some() {
                return Err(field.twice());
            }
        }
        Ok(())
    }
}
