//! Each file under `cases` makes one mistake, and the `.stderr` beside it is what its author sees.
//! `TRYBUILD=overwrite cargo test -p tnx-ui` records them anew.

use std::fs;

#[test]
fn each_mistake_gives_its_recorded_message() {
    trybuild::TestCases::new().compile_fail("cases/*/*.rs");
}

#[test]
fn each_recorded_message_is_one_error_in_the_users_own_file() {
    let topics = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/cases")).unwrap();
    let files = topics.flat_map(|topic| fs::read_dir(topic.unwrap().path()).unwrap());
    let paths = files.map(|file| file.unwrap().path());
    for case in paths.filter(|path| path.extension().is_some_and(|end| end == "rs")) {
        let message = fs::read_to_string(case.with_extension("stderr")).unwrap();
        let headings = message
            .lines()
            .filter(|line| line.starts_with("error") || line.starts_with("warning"));
        assert_eq!(headings.count(), 1, "{case:?} cascades");
        let place = message.lines().nth(1).unwrap();
        assert!(place.contains("--> cases/"), "{case:?} points elsewhere");
        for unstable in ["$RUST", "$CARGO", "other types implement"] {
            assert!(!message.contains(unstable), "{case:?} holds {unstable}");
        }
    }
}
