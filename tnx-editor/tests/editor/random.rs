//! Any run of edits leaves the world that a game would load, and all of it can be undone.

use proptest::prelude::*;
use tnx::Transform;
use tnx_editor::glam::{DQuat, DVec3};
use tnx_editor::{Addition, Change, Editor, Pose, Subject};

use crate::rig::{Rig, SCENE, contents};

fn edit(rig: &mut Rig, kind: u8, picks: [usize; 2], amount: DVec3) -> tnx_editor::Result {
    let items = Vec::from_iter(rig.editor.items());
    let Some([first, second]) =
        (!items.is_empty()).then(|| picks.map(|pick| items[pick % items.len()]))
    else {
        return Ok(());
    };
    let both = if first == second {
        vec![first]
    } else {
        vec![first, second]
    };
    let Rig { editor, world, .. } = rig;
    let subjects = Vec::from_iter(
        both.iter()
            .flat_map(|item| editor.subjects(*item))
            .map(|it| it.0),
    );
    let additions = [
        Addition::Entity("Animal".into()),
        Addition::Prefab("tree".into()),
        Addition::Construct("Kennel".into()),
        Addition::Model("Prop".into(), "rock.glb".into()),
        Addition::Scene("camp.toml".into()),
    ];
    let still = Change::default();
    match kind {
        0 => rig.drag(
            &both,
            Change {
                shift: amount,
                ..still
            },
        ),
        1 => rig.drag(
            &both,
            Change {
                turn: DQuat::from_scaled_axis(amount),
                ..still
            },
        ),
        2 => rig.drag(
            &both,
            Change {
                scale: amount.abs() / 4.0 + 0.1,
                ..still
            },
        ),
        3 => editor
            .add(world, &additions[picks[1] % 5], amount)
            .map(drop),
        4 => editor.duplicate(world, &both).map(drop),
        5 => editor.delete(world, &[first]),
        6 => editor.attach(world, &[first], Some(second)),
        7 => editor.attach(world, &[first], None),
        8 if editor.kind(first).is_listed() => {
            editor.rename(world, first, ["", "deer", "elk", "camp"][picks[1] % 4])
        }
        9 => editor.set_text(
            world,
            &subjects,
            &["hunt", "prey"],
            ["", "deer", "camp.tent", "nobody"][picks[1] % 4],
        ),
        10 => editor.set_text(
            world,
            &subjects,
            &["look", "scale"],
            ["", "2", "{ random = [1, 5] }", "{"][picks[1] % 4],
        ),
        11 => editor.set_active(world, &subjects, picks[1].is_multiple_of(2)),
        12 => editor
            .paint(world, first, &[(amount, 1.0), (-amount, 0.0)])
            .map(drop),
        13 => editor.set_text(
            world,
            &[Subject::Shared(0)],
            &["wind"],
            ["", "3"][picks[1] % 2],
        ),
        _ => {
            [Editor::undo, Editor::redo][usize::from(kind % 2)](editor, world);
            Ok(())
        }
    }
}

fn amount() -> impl Strategy<Value = DVec3> {
    [-9.0..9.0, -9.0..9.0, -9.0..9.0].prop_map(DVec3::from)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_world_is_always_what_a_game_would_load_and_undo_brings_back_every_byte(
        edits in prop::collection::vec((0..16_u8, [0..99_usize, 0..99], amount()), 1..24),
    ) {
        let mut rig = Rig::new(SCENE);
        for (kind, picks, amount) in edits {
            let before = rig.editor.text();
            if edit(&mut rig, kind, picks, amount).is_err() {
                prop_assert_eq!(rig.editor.text(), before);
            }
            prop_assert_eq!(contents(&mut rig.loaded()), contents(&mut rig.world), "{}", rig.editor.text());
        }
        let last = rig.editor.text();
        for comment in ["# The wood.", "# The hunters.", "# The end."] {
            prop_assert!(last.contains(comment), "{}", last);
        }
        let mut steps = 0;
        while rig.editor.has_steps()[0] {
            rig.editor.undo(&mut rig.world);
            steps += 1;
        }
        prop_assert_eq!(rig.editor.text(), SCENE);
        prop_assert!(!rig.editor.is_unsaved());
        prop_assert_eq!(contents(&mut rig.loaded()), contents(&mut rig.world));
        (0..steps).for_each(|_| rig.editor.redo(&mut rig.world));
        prop_assert_eq!(rig.editor.text(), last);
    }

    #[test]
    fn a_drag_ends_where_its_preview_was_and_attaching_moves_nothing(
        picks in [0..7_usize, 0..7], shift in amount(), turn in amount(),
    ) {
        let mut rig = Rig::new(SCENE);
        let items = Vec::from_iter(rig.editor.items().filter(|item| rig.editor.kind(*item).is_listed()));
        let mut items = picks.map(|pick| items[pick]).to_vec();
        items.dedup();
        let poses = |rig: &Rig| Vec::from_iter(rig.world.query::<Transform>().map(|it| Pose::from(it.1)));
        let change = Change { shift, turn: DQuat::from_scaled_axis(turn), scale: DVec3::ONE };
        let gesture = rig.editor.grab(&rig.world, &items).unwrap();
        rig.editor.preview(&mut rig.world, &gesture, change);
        let previewed = poses(&rig);
        rig.editor.release(&mut rig.world, &gesture, change).unwrap();
        let _ = rig.editor.attach(&mut rig.world, &items[..1], items.get(1).copied());
        for (seen, made) in previewed.into_iter().zip(poses(&rig)) {
            prop_assert!(seen.position.distance(made.position) < 0.01, "{seen:?} {made:?}");
            prop_assert!(seen.rotation.angle_between(made.rotation) < 0.002, "{seen:?} {made:?}");
        }
    }
}
