use tnx::prelude::*;

#[event]
struct Said {
    text: String,
}

fn main() {
    let _ = Said {
        text: String::new(),
    };
}
