//! The constructs' section: which exist, and what their views are bound to. Their other fields are
//! for `post_initialize` to rebuild.

use super::contents::Contents;
use super::renames::{EntityTypes, SavedTypes, read_fields, write_types};
use crate::EntityId;
use crate::base::bytes::{Decoded, Reader, Writer, damaged};
use crate::schema::Names;
use crate::sim::construct::{ConstructInfo, ConstructKey, Constructs};
use crate::world::scene::ViewField;

/// A row starts with the slot and the generation. Then each view has an id and a generation.
const LEAD: usize = 2;

pub(super) fn names() -> impl Iterator<Item = Names> {
    ConstructInfo::all()
        .iter()
        .map(|info| (info.name, info.was))
}

pub(super) fn write(constructs: &Constructs, tick: u64, out: &mut Writer) {
    // Visiting views needs `&mut`, which a copy gives without asking it of the caller.
    let mut words = Vec::new();
    let mut copy = Constructs::default();
    constructs.encode(tick, &mut words);
    copy.decode(&words)
        .expect("constructs read what they wrote");

    write_types(out, names());
    let mut is_used = |kind| copy.first(kind).is_some() || *copy.generation_floor(kind) > tick;
    let kinds = 0..ConstructInfo::all().len();
    let used: Vec<usize> = kinds.filter(|kind| is_used(*kind)).collect();
    out.list(used, |out, kind| {
        let info = ConstructInfo::all()[kind];
        out.section(info.name, |out| write_kind(&mut copy, kind, info, out));
    });
}

fn write_kind(constructs: &mut Constructs, kind: usize, info: &ConstructInfo, out: &mut Writer) {
    out.long(*constructs.generation_floor(kind));
    let views = ViewField::all(info);
    out.list(&views, |out, view| {
        out.list(&view.path, |out, (name, _)| out.name(name));
        out.name(view.info.name);
    });
    let mut rows = Vec::new();
    for key in Vec::from_iter(constructs.keys(kind)) {
        rows.extend(key.id());
        constructs.visit_views(key, &mut |view| {
            rows.extend([view.entity.id, view.entity.generation]);
        });
    }
    out.rows(LEAD + 2 * views.len(), &rows);
}

pub(super) fn read<'a>(
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    contents: &mut Contents,
) -> Decoded<()> {
    let mut unbound = [0; 2];
    SavedTypes::read(input, names())?.records(input, |kind, input| {
        let info = ConstructInfo::all()[kind];
        let constructs = &mut contents.sim.constructs;
        *constructs.generation_floor(kind) = input.tick()?;
        let saved = read_fields(input)?;
        let views = ViewField::all(info).into_iter();
        let sources = views.map(|view| source(info, &view, &saved, entities));
        let sources = sources.collect::<Decoded<Vec<_>>>()?;

        let width = LEAD + 2 * saved.len();
        for row in input.rows(width)?.chunks(width) {
            let key = ConstructKey::from_id(kind, [row[0], row[1]]);
            let placed = constructs.place_blank(kind, key.slot, key.generation);
            placed.ok_or_else(|| damaged("a construct's id is impossible"))?;
            let mut sources = sources.iter();
            constructs.visit_views(key, &mut |view| {
                view.entity = match sources.next() {
                    Some(Some(at)) => {
                        let handle = &row[LEAD + 2 * at..];
                        EntityId::new(view.info.key, handle[0], handle[1])
                    }
                    _ => EntityId::default(),
                };
                let is_unbound = view.entity.generation == 0;
                unbound[usize::from(view.info.tier.is_simulated())] += usize::from(is_unbound);
            });
            contents.unstarted.push(key);
        }
        Ok(())
    })?;
    contents.unstarted.sort_unstable();
    contents.reserved = unbound;
    Ok(())
}

/// The place of the saved view that a present one takes over.
fn source(
    owner: &ConstructInfo,
    view: &ViewField,
    saved: &[(Vec<&str>, &str)],
    entities: &EntityTypes<'_>,
) -> Decoded<Option<usize>> {
    let Some(at) = super::renames::source(&view.path, saved) else {
        return Ok(None);
    };
    let (path, target) = &saved[at];
    if entities.types.heir(target) == Some(view.table) {
        return Ok(Some(at));
    }
    let path = format!("{}.{}", owner.name, path.join("."));
    let [old, new] = [target, view.info.name].map(|name| format!("View<{name}>"));
    entities.refuse_type(&path, &old, &new).map(|()| None)
}
