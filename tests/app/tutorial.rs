//! The tutorial's steps add up to the example that is compiled.

#[test]
fn the_tutorial_is_its_example() {
    let page = include_str!("../../docs/tutorial.md");
    let blocks = page.split("```rust").skip(1).map(|rest| {
        let code = rest.split_once('\n').unwrap().1;
        code.split_once("```").unwrap().0
    });
    let mut steps: Vec<&str> = blocks.collect();
    steps[0] = steps[0].split_once("\nfn main").unwrap().0;
    let example = include_str!("../../examples/tutorial/main.rs");
    assert_eq!(steps.join("\n"), example.split_once("\n\n").unwrap().1);
}
