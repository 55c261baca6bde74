//! Edits of a scene of 100,000 entities, as separate tables and as one grid, beside loading that scene again.

use std::fmt::Write;

use tnx::prelude::*;
use tnx_editor::glam::DVec3;
use tnx_editor::{Change, Editor, ItemId};

use crate::measure::{Report, median, rounded, seconds};

const COUNT: usize = 100_000;
const PREFAB: &str = "[prefab.tree]\ntype = \"Tree\"\nlook.scale = { random = [1, 2] }\n";

#[entity(tier = Static)]
#[derive(Default)]
struct Tree {
    transform: Transform,
    look: Look,
}

fn world() -> World {
    World::builder().capacity(2 * COUNT).build().unwrap()
}

fn milliseconds(rounds: usize, mut work: impl FnMut()) -> f64 {
    median((0..rounds).map(|_| seconds(&mut work) * 1e3).collect())
}

/// The times of a drag's start, of one of its frames, and of its end.
fn drag(editor: &mut Editor, world: &mut World, items: &[ItemId], rounds: usize) -> [f64; 3] {
    let change = Change {
        shift: DVec3::X,
        ..Change::default()
    };
    let samples = Vec::from_iter((0..rounds).map(|_| {
        let mut gesture = None;
        let start = seconds(|| gesture = editor.grab(world, items));
        let gesture = gesture.unwrap();
        let frame = seconds(|| editor.preview(world, &gesture, change));
        [
            start,
            frame,
            seconds(|| editor.release(world, &gesture, change).unwrap()),
        ]
    }));
    [0, 1, 2].map(|at| median(samples.iter().map(|it| it[at] * 1e3).collect()))
}

pub fn run() -> Report {
    let folder = tempfile::tempdir().unwrap();
    let mut tables = PREFAB.to_owned();
    for [x, z] in (0..COUNT).map(|nth| [nth % 400, nth / 400]) {
        let _ = write!(
            tables,
            "\n[[entity]]\nprefab = \"tree\"\ntransform.position = [{x}.5, 0, {z}.5]\n"
        );
    }
    let grid = format!("{PREFAB}\n[[entity]]\nprefab = \"tree\"\ngrid.count = [400, 1, 250]\n");
    let mut report = Report::new();
    for (name, text) in [("tables", tables), ("grid", grid)] {
        let mut add =
            |key: &str, value: f64| report.insert(format!("{name}_{key}"), rounded(value).into());
        let path = folder.path().join(format!("{name}.toml"));
        std::fs::write(&path, text).unwrap();
        let load = milliseconds(3, || drop(world().load_scene(&path).unwrap()));
        let open = milliseconds(3, || drop(Editor::open(&path, &mut world()).unwrap()));
        add("load_ms", load);
        add("open_vs_load", open / load);

        let world = &mut world();
        let mut editor = Editor::open(&path, world).unwrap();
        let all = Vec::from_iter(editor.items().skip(1));
        let [start, frame, end] = drag(&mut editor, world, &all, 3);
        add("select_all_ms", start);
        add("drag_all_frame_ms", frame);
        add("move_all_ms", end);
        if let [first, _, ..] = all[..] {
            let [.., end] = drag(&mut editor, world, &[first], 21);
            add("move_one_ms", end);
            add("move_one_vs_load", end / load);
            add("undo_ms", milliseconds(21, || editor.undo(world)));
            let places = Vec::from_iter((0..20).map(|nth| (DVec3::X * f64::from(nth), 1.0)));
            add(
                "paint_20_ms",
                milliseconds(21, || drop(editor.paint(world, first, &places).unwrap())),
            );
            // Every later tree then has another draw.
            let mut doomed = all.chunks(1);
            add(
                "delete_first_ms",
                milliseconds(5, || editor.delete(world, doomed.next().unwrap()).unwrap()),
            );
            add(
                "save_ms",
                milliseconds(3, || _ = editor.save(true).unwrap()),
            );
        }
    }
    report
}
