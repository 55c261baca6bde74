use tnx::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Aim;

#[input]
struct Controls {
    aim: Aim,
}

fn main() {}
