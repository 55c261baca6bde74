//! Saving, changes from outside, and work that was never saved.

use std::fs;

use tnx_editor::glam::DVec3;
use tnx_editor::{Addition, Change, Editor, Saved};

use crate::rig::{CAMP, Rig, SCENE, contents, world};

/// A way to save a text.
type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;

fn nudge(rig: &mut Rig) {
    let up = Change {
        shift: DVec3::Y,
        ..Change::default()
    };
    rig.drag(&[rig.item("wolf")], up).unwrap();
}

#[test]
fn a_save_keeps_every_other_byte_however_the_file_was_written() {
    let wide = |text: &str, unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(unit)
            .collect()
    };
    let forms: [Form<'_>; 9] = [
        &|text| text.into(),
        &|text| format!("\u{feff}{text}").replace('\n', "\r\n").into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| text.replace("tree\"\n", "tree\"\r\n").into(),
        &|text| text.replace("seed = ", "seed\u{a0}= ").into(),
        &|text| [b"# caf\xe9\n", text.as_bytes()].concat(),
        &|text| wide(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        &|text| {
            text.split_inclusive("90 } }")
                .map(str::as_bytes)
                .collect::<Vec<_>>()
                .join(&b" # caf\xe9"[..])
        },
        &|text| wide(text, u16::to_be_bytes),
    ];
    for form in forms {
        let mut rig = Rig::new(form(SCENE));
        nudge(&mut rig);
        assert_eq!(rig.editor.save(false).unwrap(), Saved::Written);
        assert_eq!(
            fs::read(&rig.path).unwrap(),
            form(&SCENE.replace("0.50", "1.5"))
        );
    }
}

#[test]
fn a_change_from_outside_is_followed_or_asked_about_and_never_lost_in_silence() {
    let mut rig = Rig::new(SCENE);
    let theirs = SCENE.replace("hp = 3", "hp = 30");
    fs::write(&rig.path, &theirs).unwrap();
    assert!(rig.editor.follow_files(&mut rig.world).unwrap());
    assert_eq!(
        (rig.editor.text(), rig.editor.is_unsaved()),
        (theirs, false)
    );

    nudge(&mut rig);
    let mine = rig.editor.text();
    fs::write(&rig.path, SCENE).unwrap();
    assert!(!rig.editor.follow_files(&mut rig.world).unwrap());
    assert_eq!(rig.editor.save(false).unwrap(), Saved::ChangedOutside);
    assert_eq!(fs::read_to_string(&rig.path).unwrap(), SCENE);
    rig.editor.revert(&mut rig.world).unwrap();
    rig.editor.undo(&mut rig.world);
    assert_eq!(rig.editor.save(false).unwrap(), Saved::Written);
    assert_eq!(fs::read_to_string(&rig.path).unwrap(), mine);

    fs::write(
        rig.path.with_file_name("camp.toml"),
        format!("{CAMP}look.scale = 9"),
    )
    .unwrap();
    rig.editor.follow_files(&mut rig.world).unwrap();
    assert_eq!(contents(&mut rig.loaded()), contents(&mut rig.world));
}

#[test]
fn unsaved_work_comes_back_and_still_knows_that_the_file_has_changed_since() {
    let mut rig = Rig::new(SCENE);
    nudge(&mut rig);
    let mine = rig.editor.text();
    drop(rig.editor);
    fs::write(&rig.path, format!("# Theirs\n{SCENE}")).unwrap();

    let mut rig = Rig::open(rig.folder);
    assert_eq!((rig.editor.text(), rig.editor.is_unsaved()), (mine, true));
    assert_eq!(rig.editor.save(false).unwrap(), Saved::ChangedOutside);
    rig.editor.undo(&mut rig.world);
    nudge(&mut rig);
    assert_eq!(rig.editor.save(false).unwrap(), Saved::Written);
    drop(rig.editor);
    assert_eq!(rig.folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_new_scene_and_its_folder_are_made_by_the_first_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/level.toml");
    let world = &mut world();
    let mut editor = Editor::open(&path, world).unwrap();
    editor
        .add(world, &Addition::Entity("Prop".into()), DVec3::X)
        .unwrap();
    assert!(!path.exists());
    assert_eq!(editor.save(false).unwrap(), Saved::Written);
    assert_eq!(
        fs::read_to_string(&path).unwrap(),
        "[[entity]]\ntype = \"Prop\"\ntransform.position = [1, 0, 0]\n"
    );
}

#[test]
fn a_second_editor_and_a_file_that_is_no_text_are_refused() {
    let rig = Rig::new(SCENE);
    let picture = rig.path.with_extension("png");
    fs::write(&picture, b"\x89PNG\0").unwrap();
    for (path, cause) in [
        (&rig.path, "open in another editor"),
        (&picture, "is no scene"),
    ] {
        let error = Editor::open(path, &mut world()).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_scene_with_mistakes_opens_and_is_mended_one_table_at_a_time() {
    let mut rig = Rig::new(
        SCENE
            .replace("hp = 3", "hp = = 3")
            .replace("\"Kennel\"", "\"Kenel\""),
    );
    for (line, wrong, right) in [
        ("level.toml:26: ", "= =", "="),
        ("level.toml:44: ", "Kenel", "Kennel"),
    ] {
        let mistake = rig.editor.mistake().unwrap().clone();
        assert!(
            mistake.message.contains(line) && rig.world.is_empty(),
            "{mistake:?}"
        );
        let item = mistake.item.unwrap();
        let mended = rig.editor.item_text(item).replace(wrong, right);
        rig.editor
            .set_item_text(&mut rig.world, item, &mended)
            .unwrap();
    }
    assert_eq!(
        (rig.editor.text(), rig.editor.mistake()),
        (SCENE.to_owned(), None)
    );
    assert_eq!(contents(&mut rig.loaded()), contents(&mut rig.world));
}

#[test]
fn a_scene_and_its_part_that_change_together_are_followed_and_no_edit_is_lost_to_that() {
    let level = format!(
        "{SCENE}\n[[scene]]\nname = 'b'\nfile = 'camp.toml'\noverride.tent.active = false\n"
    );
    for has_edits in [false, true] {
        let mut rig = Rig::new(&level);
        if has_edits {
            nudge(&mut rig);
        }
        let mine = rig.editor.text();
        fs::write(&rig.path, level.replace("tent", "hut")).unwrap();
        fs::write(
            rig.path.with_file_name("camp.toml"),
            CAMP.replace("tent", "hut"),
        )
        .unwrap();
        rig.editor.follow_files(&mut rig.world).unwrap();
        assert_eq!(rig.editor.mistake().is_some(), has_edits);
        rig.editor.revert(&mut rig.world).unwrap();
        assert_eq!(contents(&mut rig.loaded()), contents(&mut rig.world));
        rig.editor.undo(&mut rig.world);
        assert_eq!(rig.editor.text(), mine);
    }
}
