//! What each edit makes of the text.

use tnx::lanes::Lane;
use tnx::{Angle, ArrayVec, Fixed64, TurnRate, Unit32, Vec3, fx};
use tnx_editor::glam::{DQuat, DVec3};
use tnx_editor::{Addition, Change, Subject};

use crate::rig::{Kinds, Rig, SCENE, Sampler, Weather};

#[test]
fn a_drag_changes_only_the_numbers_that_it_has_to() {
    let still = Change::default();
    let right = Change {
        shift: DVec3::X * 1.5,
        ..still
    };
    let turned = Change {
        turn: DQuat::from_rotation_y(-0.25 * std::f64::consts::PI),
        ..still
    };
    for (name, change, lines) in [
        (
            "wolf",
            right,
            "+transform = { position = [1.5, 0.50, -8], rotation = { y = 90 } }\n",
        ),
        (
            "wolf",
            turned,
            "+transform = { position = [0.0, 0.50, -8], rotation = { y = 45 } }\n",
        ),
        (
            "wolf",
            Change {
                scale: DVec3::splat(2.0),
                ..still
            },
            "+look.scale = 2\n",
        ),
        ("cub", right, "+transform.position.z = 1.5\n"),
        (
            "wood",
            right,
            "+grid = { count = [3, 1, 2], spacing = 4, center = [1.5, 0, 0] }\n",
        ),
        ("camp", turned, "+transform.rotation = { y = -45 }\n"),
        ("kennel", right, "+dog.transform.position = [1.5, 0, 0]\n"),
        ("deer", still, ""),
    ] {
        let mut rig = Rig::new(SCENE);
        rig.drag(&[rig.item(name)], change).unwrap();
        let diff = rig.diff(SCENE);
        assert_eq!(&diff[diff.find('+').unwrap_or(0)..], lines, "{diff}");
        assert!(diff.lines().count() <= 2, "{diff}");
    }
}

#[test]
fn a_field_is_set_for_several_at_once_under_the_name_that_each_has_for_it() {
    let mut rig = Rig::new(SCENE);
    let subjects = ["wolf", "deer", "wood", "camp"].map(|name| Subject::Piece(rig.item(name), 0));
    let fields = rig.editor.fields(subjects[0]);
    let field = |path: [&str; 2]| fields.iter().find(|it| it.path == path).unwrap();
    rig.editor
        .set_field(&mut rig.world, &subjects, field(["hunt", "health"]), &[9])
        .unwrap();
    assert_eq!(
        rig.diff(SCENE),
        "-  hp = 3\n+hunt.health = 9\n+  hp = 9\n+override.tent.hunt.health = 9\n"
    );
    assert_eq!(field(["hunt", "prey"]).text.as_deref(), Some("\"deer\""));

    let before = rig.editor.text();
    let position = field(["transform", "position"]);
    let higher = [position.words[0], 4 << 14, position.words[2]];
    let both = ["wolf", "cub"].map(|name| Subject::Piece(rig.item(name), 0));
    rig.editor
        .set_field(&mut rig.world, &both, position, &higher)
        .unwrap();
    assert!(
        rig.diff(&before)
            .ends_with("[0.0, 4, -8], rotation = { y = 90 } }\n+transform.position.y = 4\n")
    );

    rig.editor
        .set_text(
            &mut rig.world,
            &[Subject::Shared(0)],
            &["wind"],
            "[1, 0, 2]",
        )
        .unwrap();
    assert_eq!(
        rig.loaded().shared::<Weather>().wind,
        Vec3::new(fx!(1), fx!(0), fx!(2))
    );
}

#[test]
fn a_value_of_every_kind_comes_back_as_it_was_set() {
    let mut rig = Rig::new("");
    let item = rig
        .editor
        .add(
            &mut rig.world,
            &Addition::Entity("Sampler".into()),
            DVec3::ZERO,
        )
        .unwrap();
    let subject = Subject::Piece(item, 0);
    let mut list = ArrayVec::new();
    let _ = list.push(-4);
    let kinds = Kinds {
        flag: true,
        small: -128,
        large: u64::MAX,
        length: fx!(-0.0001),
        area: Fixed64::from_bits(-123_456_789_012),
        share: Unit32::from_bits(12345),
        angle: Angle::from_degrees(fx!(-37.5)),
        rate: TurnRate::from_degrees(fx!(720)),
        maybe: Some(Vec3::X),
        pair: [1, 65535],
        list,
        words: "\"a\"\n'é' #".parse().unwrap(),
    };
    let mut words = vec![0; Kinds::WORDS];
    kinds.to_words(0, &mut |at, word| words[at] = word);
    // The switch of the optional component comes last.
    words.push(1);
    let mut rest = &words[..];
    for field in rig.editor.fields(subject) {
        let own = rest.split_off(..field.words.len()).unwrap();
        rig.editor
            .set_field(&mut rig.world, &[subject], &field, own)
            .unwrap();
    }
    rig.editor
        .set_text(&mut rig.world, &[subject], &["hunt", "health"], "5")
        .unwrap();
    let (_, loaded) = rig.loaded().iter::<Sampler>().next().unwrap();
    assert_eq!((loaded.name, loaded.hunt.unwrap().health), (kinds, 5));
}

#[test]
fn a_new_name_reaches_all_that_refer_to_it_and_no_other_text() {
    let mut rig = Rig::new(SCENE);
    let [wolf, deer] = ["wolf", "deer"].map(|name| rig.item(name));
    rig.editor.rename(&mut rig.world, deer, "elk").unwrap();
    assert_eq!(
        rig.diff(SCENE),
        "-hunt.prey = \"deer\"\n-name = \"deer\"\n+hunt.prey = \"elk\"\n+name = \"elk\"\n"
    );

    let before = rig.editor.text();
    rig.editor.duplicate(&mut rig.world, &[wolf]).unwrap();
    let added = rig.diff(&before);
    for line in [
        "Name = \"wolf2\"",
        "name = \"cub2\"",
        "parent = \"wolf2\"",
        "hunt.prey = \"elk\"",
    ] {
        assert!(added.contains(line) && !added.contains("\n-"), "{added}");
    }
}

#[test]
fn an_edit_that_would_break_the_scene_is_refused_with_its_cause() {
    let mut rig = Rig::new(SCENE);
    let [wolf, deer, cub, wood] = ["wolf", "deer", "cub", "wood"].map(|name| rig.item(name));
    let large = Change {
        scale: DVec3::splat(2.0),
        ..Change::default()
    };
    let mut refusals = vec![
        (rig.drag(&[wood], large), "varies in this grid"),
        (
            rig.drag(
                &[wolf],
                Change {
                    shift: DVec3::X * 1e6,
                    ..Change::default()
                },
            ),
            "`position` cannot be",
        ),
    ];
    let Rig { editor, world, .. } = &mut rig;
    refusals.extend([
        (editor.delete(world, &[deer]), "no entity is named `deer`"),
        (editor.rename(world, deer, "WOLF"), "is taken"),
        (editor.attach(world, &[wolf], Some(cub)), "cycle"),
        (editor.attach(world, &[wood], Some(wolf)), "Static"),
        (
            editor
                .paint(world, deer, &[(DVec3::ZERO, 0.0); 250])
                .map(drop),
            "raise `capacity`",
        ),
        (
            editor
                .add(world, &Addition::Scene("level.toml".into()), DVec3::ZERO)
                .map(drop),
            "in itself",
        ),
        (
            editor
                .add(
                    world,
                    &Addition::Model("Sampler".into(), "a.glb".into()),
                    DVec3::ZERO,
                )
                .map(drop),
            "`Look`",
        ),
        (
            editor.set_item_text(world, cub, "type = \"Animal\""),
            "keep the header",
        ),
    ]);
    for (outcome, cause) in refusals {
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(
        (editor.text(), editor.has_steps()),
        (SCENE.to_owned(), [false; 2])
    );
}
