//! A hand-over: a save's sections, and all else that a new build needs to carry on. It lasts from
//! one process to the next, and no other version of tnx reads it.

use super::contents::Scope;
use super::fields::{self, Fields, Locals};
use super::plain::{Packer, Unpacker};
use super::renames::{EntityTypes, Losses, SavedTypes, entity_names, write_types};
use super::{constructs, records, shared};
use crate::base::bytes::{Decoded, Reader, Refusal, Writer, damaged, ensure};
use crate::schema::{Shape, decode_all, encoded};
use crate::sim::construct::{ConstructInfo, ConstructKey};
use crate::sim::input::Kind;
use crate::world::scene::Placed;
use crate::{Data, EntityId, World};

const VERSION: &str = concat!("tnx hand-over ", env!("CARGO_PKG_VERSION"));

/// All that is not in a save.
#[derive(Data)]
struct Rest {
    layouts: Vec<Vec<u8>>,
    /// Each with its type's name, its slot and its generation.
    constructs: Vec<(String, usize, u32, Fields)>,
    /// What a hook has added to a seat's input, such as where it aims: each by its action's name,
    /// with its layout.
    sent: Vec<(usize, String, usize, Vec<u32>)>,
    scenes: Vec<Placed>,
    /// The layout of each entity type, and of each shared type, by name.
    types: [Vec<(String, usize)>; 2],
}

impl World {
    /// The name, the first word and the shape of each action that no device sets.
    fn value_actions(&self) -> Vec<(&'static str, usize, &'static Shape)> {
        let (_, actions) = self.sim.inputs.outline();
        let mut end = 0;
        let values = actions.filter_map(|(name, kind, shape)| {
            end += shape.words();
            (kind == Kind::Value).then_some((name, end - shape.words(), shape))
        });
        values.collect()
    }

    pub(crate) fn write_hand_over(&mut self) -> Vec<u8> {
        let registry = self.env.registry;
        let mut packer = Packer::default();
        let mut constructs = Vec::new();
        for key in self.sim.constructs.all() {
            let name = ConstructInfo::all()[key.kind].name.to_owned();
            let fields = fields::pack(&mut self.sim.constructs, key, &mut packer);
            constructs.push((name, key.slot, key.generation, fields));
        }
        let mut sent = Vec::new();
        for (name, first, shape) in self.value_actions() {
            for (seat, words) in self.ingress.feed.sent_words().enumerate() {
                let words = words[first..][..shape.words()].to_vec();
                sent.push((seat, name.to_owned(), packer.layout(shape), words));
            }
        }
        let mut layout = |name: &str, shape| (name.to_owned(), packer.layout(shape));
        let types = [
            Vec::from_iter(registry.entities.iter().map(|it| layout(it.name, it.shape))),
            Vec::from_iter(registry.shared.iter().map(|it| layout(it.0.name, it.1))),
        ];
        let rest = Rest {
            layouts: packer.layouts(),
            constructs,
            sent,
            scenes: std::mem::take(&mut self.manager.scenes),
            types,
        };
        let mut out = Writer::default();
        out.name(VERSION);
        write_types(&mut out, entity_names(registry));
        write_types(&mut out, records::names(&shared::types(registry)));
        write_types(&mut out, constructs::names());
        out.rows(1, &encoded(&rest));
        out.bytes.extend(self.encode_contents(Scope::Everything));
        self.manager.scenes = rest.scenes;
        out.bytes
    }

    /// Replaces the world, and names what it could not carry over. `meanwhile` runs on the new
    /// world while its added views are still unbound.
    pub(crate) fn read_hand_over(
        &mut self,
        bytes: &[u8],
        meanwhile: impl FnOnce(&mut Self),
    ) -> Decoded<Vec<String>> {
        let registry = self.env.registry;
        let mut input = Reader::new(bytes);
        if input.name().ok() != Some(VERSION) {
            return Err(Refusal::File("is of another version of tnx".to_owned()));
        }
        let losses = Losses::default();
        let mut types = EntityTypes::read(&mut input, registry)?;
        types.losses = Some(&losses);
        let shared = SavedTypes::read(&mut input, records::names(&shared::types(registry)))?;
        let kinds = SavedTypes::read(&mut input, constructs::names())?;
        let rest = decode_all::<Rest>(&input.rows(1)?);
        let mut rest =
            rest.ok_or_else(|| damaged("its plain data is cut off, or nests too deeply"))?;
        let mut contents = self.decode_contents(Scope::Everything, input.rest(), Some(&losses))?;

        let unpacker = &mut Unpacker {
            layouts: &rest.layouts,
            types: &types,
            migrations: Default::default(),
        };
        let mut locals = Vec::new();
        for (name, slot, generation, saved) in &rest.constructs {
            if let Some(key) = kinds
                .heir(name)
                .map(|kind| ConstructKey::new(kind, *slot, *generation))
            {
                let constructs = &mut contents.sim.constructs;
                ensure(constructs.holder(key).is_some(), "a construct is missing")?;
                locals.push((key, fields::unpack(saved, constructs, key, unpacker)?));
            }
        }
        for scene in &mut rest.scenes {
            migrate(scene, &rest.types, [&shared, &kinds], unpacker)?;
        }
        let actions = self.value_actions();
        for (seat, name, layout, words) in &rest.sent {
            let action = actions.iter().find(|action| action.0 == name);
            let sent = self.context.ingress.feed.sent_words().nth(*seat);
            if let (Some((_, first, shape)), Some(sent)) = (action, sent) {
                unpacker.field(
                    (*layout, words),
                    name,
                    shape,
                    &mut sent[*first..][..shape.words()],
                )?;
            }
        }

        let started = std::mem::take(&mut contents.unstarted);
        self.forget_staged();
        self.last_frame_tick = contents.tick;
        self.manager.forget_travel();
        self.manager.scenes = std::mem::take(&mut rest.scenes);
        self.replace_contents(contents);
        fields::set_locals(&mut self.sim.constructs, &locals);
        meanwhile(self);
        started.into_iter().for_each(|key| self.fill_views(key));
        self.start_locals(&locals)?;
        Ok(losses.take().into_iter().collect())
    }

    /// Lets `post_initialize` rebuild the local fields that were not carried over, as after a load,
    /// and takes back all else that it does to the simulation.
    fn start_locals(&mut self, locals: &[(ConstructKey, Locals)]) -> Decoded<()> {
        let lacking = locals.iter().filter(|(_, words)| words.contains(&None));
        let lacking: Vec<_> = lacking.map(|(key, _)| *key).collect();
        if lacking.is_empty() {
            return Ok(());
        }
        let hash = self.hash();
        let snapshot = self.snapshot();
        let pending = self.pending_changes();
        self.start_constructs(&lacking, true);
        if self.hash() != hash {
            self.restore(&snapshot).map_err(|error| error.to_string())?;
        }
        self.forget_staged();
        self.stage_again(&pending);
        fields::set_locals(&mut self.sim.constructs, locals);
        Ok(())
    }
}

/// Brings the record of a scene up to the present types.
fn migrate(
    scene: &mut Placed,
    layouts: &[Vec<(String, usize)>; 2],
    [shared, kinds]: [&SavedTypes<'_>; 2],
    unpacker: &mut Unpacker<'_>,
) -> Decoded<()> {
    let types = unpacker.types;
    let registry = types.registry;
    let mut convert =
        |of: usize, name: &mut String, new: (&str, &Shape), count, words: &mut Vec<u32>| {
            let layout = layouts[of].iter().find(|(known, _)| known == name);
            let migration =
                unpacker.migration(layout.map_or(usize::MAX, |it| it.1), new.0, new.1)?;
            let from = migration.saved_words;
            let to = new.1.words();
            ensure(
                count > 0 && words.len() == count * from,
                "a scene is cut off",
            )?;
            let saved = std::mem::replace(words, vec![0; count * to]);
            new.0.clone_into(name);
            (0..count).try_for_each(|at| {
                migration.convert(&saved[at * from..][..from], &mut words[at * to..][..to])
            })
        };
    let rename = |id: &mut EntityId| *id = types.id(*id);
    for mut entry in std::mem::take(&mut scene.entries) {
        let name = &mut entry.identity.type_name;
        if let Some(info) = types.types.heir(name).map(|at| registry.entities[at]) {
            convert(
                0,
                name,
                (info.name, info.shape),
                entry.entities.len(),
                &mut entry.words,
            )?;
            (entry.entities.iter_mut().chain(&mut entry.parent)).for_each(rename);
            scene.entries.push(entry);
        }
    }
    for (mut name, mut words) in std::mem::take(&mut scene.shared) {
        if let Some((declared, shape, _)) = shared.heir(&name).map(|at| registry.shared[at]) {
            convert(1, &mut name, (declared.name, shape), 1, &mut words)?;
            scene.shared.push((name, words));
        }
    }
    for mut construct in std::mem::take(&mut scene.constructs) {
        if let Some(kind) = kinds.heir(&construct.type_name) {
            construct.type_name = ConstructInfo::all()[kind].name.to_owned();
            (construct.views.iter_mut()).for_each(|view| rename(&mut view.1));
            scene.constructs.push(construct);
        }
    }
    Ok(())
}
