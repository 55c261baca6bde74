//! A mistake in a scene names its file, line and cause, and changes nothing.

use tnx::Rng;

use crate::game::*;
use crate::scenes::CAMP;

/// The message for a scene that comes after a correct entity on lines 1 to 3.
fn refusal(text: &str) -> String {
    let mut world = world();
    world.spawn(Rock::default()).unwrap();
    let before = (world.hash(), world.len());
    let text = format!("[[entity]]\nname = 'ember'\ntype = 'Spark'\n{text}");
    let error = world.load_scene_str("level.toml", &text).unwrap_err();
    assert_eq!((world.hash(), world.len()), before);
    error.to_string()
}

#[test]
fn a_wrong_field_is_named_with_its_line() {
    let cases = [
        (
            "trasnform.position = 1",
            "`Unit` has no field `trasnform`: did you mean `transform`?",
        ),
        (
            "stats.helth = 1",
            "`Stats` has no field `helth`: did you mean `health`?",
        ),
        (
            "look.shininess = 1",
            "the choices are `mesh`, `scale`, `color`",
        ),
        ("activ = false", "did you mean `active`?"),
        (
            "stats.mood = 'Wlid'",
            "`Mood` has no variant `Wlid`: did you mean `Wild`?",
        ),
        (
            "stats.level = 256",
            "`level` needs a whole number from 0 to 255, not `256`",
        ),
        ("stats.level = 1.5", "not `1.5`"),
        ("stats.level = -1", "not `-1`"),
        ("stats.gold = 1e999999999999", "needs a whole number"),
        ("stats.speed = 131072", "out of range"),
        ("stats.speed = nan", "expected a decimal number"),
        ("stats.speed = '1,5'", "needs a number, not the text `1,5`"),
        ("glow.strength = 1e39", "finite"),
        (
            "stats.pairs = [[1, 2]]",
            "needs a list of 2, not a list of 1",
        ),
        ("stats = { hp = 1, Health = 2 }", "`Health` is given twice"),
        ("stats = 3", "needs a table"),
        ("look.color = 'ff0000'", "a colour such as"),
        ("look.color = '#ff00é0'", "a colour such as"),
        ("look.scale = [1, 2]", "[x, y, z]"),
        ("look.scale = { randon = [1, 2] }", "did you mean `random`?"),
        ("look.scale = { random = [1] }", "two ends"),
        (
            "look.scale = { gradient = [1, 2], along = 'w' }",
            "there is no axis `w`",
        ),
        ("transform.rotation = 90", "needs degrees"),
        ("transform.rotation = [0, 0, 0, 0]", "length must be 1"),
        (
            "transform.rotation = { axis = [0, 0, 0], degrees = 1 }",
            "no direction",
        ),
        (
            "ties.friend = 'embre'",
            "no entity is named `embre`: did you mean `ember`?",
        ),
        (
            "ties.home = 'ember'",
            "`ember` is a `Spark`, but a `Rock` is needed",
        ),
        (
            "ties.foe = 'ember'",
            "simulation state, so it cannot name `ember`",
        ),
        ("glow.spark = 'ember[1]'", "pick one entity"),
        ("name = 'EMBER'", "`ember` is taken"),
        ("prefab = 'ghost'", "there is no prefab `ghost`"),
        (
            "grid.count = [10000, 10000, 10000]",
            "1000000000000 entities, but the limit is 16777216",
        ),
        ("grid.count = 1e12", "from 1 to 16777216"),
        ("grid = { count = 3, spacing = 100000 }", "reaches past"),
        ("grid = { count = 3, centre = 0 }", "did you mean `center`?"),
        ("stats.speed = 1,5", "not valid TOML"),
        ("look.color = \"#ff", "not valid TOML"),
        ("\"\\u001b[2J\" = 1", "`\\u{1b}[2J`"),
    ];
    for (line, expected) in cases {
        let message = refusal(&format!("[[entity]]\ntype = 'Unit'\n{line}\n"));
        let is_right = message.starts_with("level.toml:6: ") && message.contains(expected);
        assert!(is_right, "{line}\n{message}");
    }
}

#[test]
fn a_wrong_table_is_named_with_its_line() {
    let cases = [
        ("[[construct]]\ntype = 'Turet'", 5, "did you mean `Turret`?"),
        (
            "[[construct]]\ntype = 'Turret'\nshots = 1",
            6,
            "`Turret` has no view `shots`",
        ),
        (
            "[[construct]]\ntype = 'Turret'\ngun.barel = {}",
            6,
            "did you mean `barrel`?",
        ),
        (
            "[[construct]]\ntype = 'Turret'\nbase = 'ember'",
            6,
            "a `Rock` is needed",
        ),
        (
            "[[construct]]\ntype = 'Turret'\nbase.type = 'Unit'",
            6,
            "the view is of a `Rock`",
        ),
        (
            "[[entity]]\ntype = 'Rock'\ngrid.count = 4998\n[[construct]]\ntype = 'Turret'",
            7,
            "room for 4999",
        ),
        ("parent = 'ember'", 4, "a cycle"),
        (
            "[[entity]]\ntype = 'Unit'\nparent = 'ember'",
            6,
            "cannot follow a local entity",
        ),
        ("[[entity]]\ntype = 'Rock'\nparent = 'ember'", 6, "Static"),
        (
            "[[entity]]\ntype = 'Sign'\nparent = 'ember'",
            6,
            "both need a `Transform`",
        ),
        ("[[entities]]", 4, "did you mean `entity`?"),
        ("[[entity]]\n\ntype = 'Unti'", 6, "did you mean `Unit`?"),
        ("[[entity]]\ntpye = 'Unit'", 5, "did you mean `type`?"),
        ("\n[[entity]]", 5, "needs a `type`"),
        ("[shared.Wether]", 4, "did you mean `Weather`?"),
        (
            "[[entity]]\ntype = 'Sign'\ngrid = { count = 2, spacing = 1 }",
            6,
            "no `Transform`",
        ),
        (
            "[[entity]]\ntype = 'Rock'\ngrid.count = 5000",
            4,
            "room for 4999: raise `capacity`",
        ),
        (
            "[[entity]]\ntype = 'Spark'\ngrid.count = 5000",
            4,
            "raise `local_capacity`",
        ),
        (
            "[prefab.a]\nprefab = 'a'",
            5,
            "cannot extend itself: `a` extends `a`",
        ),
        (
            "[prefab]\na.prefab = 'b'\nb.prefab = 'a'",
            6,
            "`a` extends `b` extends `a`",
        ),
        (
            "[prefab]\na.type = 'Rock'\nb = { prefab = 'a', type = 'Unit' }",
            6,
            "is a `Rock`",
        ),
        (
            "[prefab.unused]\ntype = 'Unit'\nties.friend = 'nobody'",
            6,
            "`nobody`",
        ),
    ];
    for (text, line, expected) in cases {
        let message = refusal(text);
        let start = format!("level.toml:{line}: ");
        let is_right = message.starts_with(&start) && message.contains(expected);
        assert!(is_right, "{text}\n{message}");
    }
}

#[test]
fn prefabs_nest_32_deep_in_either_order() {
    for reverse in [false, true] {
        let chain = |depth: usize| {
            let links = (1..depth).map(|at| format!("p{at}.prefab = 'p{}'", at - 1));
            let mut lines = vec!["p0.type = 'Rock'".to_owned()];
            lines.extend(links);
            if reverse {
                lines.reverse();
            }
            format!("[prefab]\n{}", lines.join("\n"))
        };
        world().load_scene_str("test", &chain(32)).unwrap();
        assert!(refusal(&chain(33)).contains("at most 32 deep"));
        assert!(refusal(&chain(5_000)).contains("at most 32 deep"));
    }
}

#[test]
fn a_chain_of_parents_is_at_most_15_long() {
    let chain = |depth: usize| {
        let child = |at| {
            format!(
                "[[entity]]\ntype = 'Unit'\nname = 'u{at}'\nparent = 'u{}'\n",
                at + 1
            )
        };
        let children: String = (0..depth).map(child).collect();
        format!("{children}[[entity]]\ntype = 'Unit'\nname = 'u{depth}'")
    };
    let mut world = world();
    let scene = world.load_scene_str("test", &chain(15)).unwrap();
    assert_eq!(world.flags(scene.entities()[0]).unwrap().depth(), 15);
    assert!(refusal(&chain(16)).contains("more than 15 parents"));
}

#[test]
fn a_huge_or_deeply_nested_text_is_refused_briefly() {
    assert!(refusal(&" ".repeat(32 << 20)).contains("at most 32 MiB"));
    let nested = refusal(&format!("look = {}", "[".repeat(100_000)));
    assert!(nested.starts_with("level.toml:4: ") && nested.len() < 300);
    assert!(refusal(&format!("{} = 1", "k".repeat(100_000))).len() < 300);
}

#[test]
fn a_missing_file_or_name_is_an_error() {
    let mut world = world();
    let message = world.load_scene("no/such.toml").unwrap_err().to_string();
    assert!(message.starts_with("no/such.toml: cannot read"));
    let scene = world.load_scene_str("camp", CAMP).unwrap();
    let message = |name| scene.entity::<Unit>(name).unwrap_err().to_string();
    assert!(message("cheif").ends_with("did you mean `chief`?"));
    assert!(message("hut").contains("is a `Rock`"));
    assert!(message("guards").ends_with("`guards[0]` to `guards[3]`"));
}

#[test]
fn a_mangled_scene_loads_whole_or_not_at_all() {
    let words = [
        "0",
        "-1",
        "1e30",
        "[]",
        "{}",
        "''",
        "[1, 2, 3]",
        "{ random = [1, 9] }",
        "true",
    ];
    let mut rng = Rng::new(1);
    let mut loaded = 0;
    let mut below = |end: usize| rng.range(0, end as u32) as usize;
    for _ in 0..1_500 {
        let mut lines: Vec<String> = CAMP.lines().map(str::to_owned).collect();
        let at = below(lines.len());
        let other = below(lines.len());
        let len = lines[at].len();
        let key = lines[at].find('=').map_or(0, |at| at + 1);
        match below(4) {
            0 => lines.swap(at, other),
            1 => lines[at].truncate(below(len)),
            2 => lines[at].insert(below(len), char::from(below(128) as u8)),
            _ => lines[at].replace_range(key.., words[below(words.len())]),
        }
        let mut world = world();
        let empty = world.hash();
        match world.load_scene_str("test", &lines.join("\n")) {
            Ok(_) => loaded += 1,
            Err(error) => assert!(world.is_empty() && world.hash() == empty, "{error}"),
        }
    }
    assert!((100..1_400).contains(&loaded), "{loaded}");
}
