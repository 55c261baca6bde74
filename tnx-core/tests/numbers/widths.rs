//! Runs a function on lanes with every instruction set, and checks that they all agree.

use std::{fmt::Debug, marker::PhantomData};

use tnx_core::lanes::{Isa, Lane, LaneTask, Simd, Varying, Word, dispatch};

pub trait Kernel {
    type Input: Lane + Debug;
    type Output: Lane + Debug + PartialEq;

    fn run<I: Isa>(input: Varying<Self::Input, I>) -> Varying<Self::Output, I>;
}

/// The words of sixteen values, a column each.
type Block = Vec<[u32; 16]>;

struct Sweep<'a, K>(&'a Block, PhantomData<K>);

impl<K: Kernel> LaneTask for Sweep<'_, K> {
    type Output = Block;

    #[inline(always)]
    fn run<I: Isa>(self) -> Block {
        let mut columns = vec![[0; 16]; K::Output::WORDS];
        for first in (0..16).step_by(I::LANES) {
            let output = K::run::<I>(Varying::load(|at| Word::load(&self.0[at][first..])));
            output.zip(output, |at, word, _| {
                word.store(&mut columns[at][first..]);
                word
            });
        }
        columns
    }
}

/// Each input with its output, which has the same words at every width.
pub fn sweep<K: Kernel>(inputs: &[K::Input]) -> Vec<(K::Input, K::Output)> {
    assert!(!inputs.is_empty());
    let mut cases = Vec::new();
    for chunk in inputs.chunks(16) {
        let mut block = vec![[0; 16]; K::Input::WORDS];
        for (lane, input) in chunk.iter().cycle().take(16).enumerate() {
            input.to_words(0, &mut |at, word| block[at][lane] = word);
        }
        let run = |simd| dispatch(simd, Sweep::<K>(&block, PhantomData));
        let scalar = run(Simd::Scalar);
        for simd in Simd::supported().into_iter().skip(1) {
            assert_eq!(
                run(simd),
                scalar,
                "{simd} differs from scalar for {chunk:?}"
            );
        }
        for (lane, &input) in chunk.iter().enumerate() {
            let output = K::Output::from_words(0, &mut |at| scalar[at][lane]);
            output.to_words(0, &mut |at, word| {
                assert_eq!(
                    scalar[at][lane], word,
                    "a stray word in {output:?}, for {input:?}"
                );
            });
            cases.push((input, output));
        }
    }
    cases
}

/// Sweeps `inputs`, which are tuples, through a body on lanes of `I`.
macro_rules! in_lanes {
    ($inputs:expr, |$($name:ident: $type:ty),*| -> $output:ty $body:block) => {{
        struct Body;

        impl $crate::widths::Kernel for Body {
            type Input = ($($type,)*);
            type Output = $output;

            #[inline(always)]
            fn run<I: tnx_core::lanes::Isa>(
                input: tnx_core::lanes::Varying<Self::Input, I>,
            ) -> tnx_core::lanes::Varying<$output, I> {
                let ($($name,)*) = input.0;
                $body
            }
        }

        $crate::widths::sweep::<Body>(&$inputs)
    }};
}

/// As `in_lanes!`, and checks that the body, or a second one, gives the same on plain values.
macro_rules! every_form {
    ($inputs:expr, |$($name:ident: $type:ty),*| -> $output:ty $body:block) => {
        every_form!($inputs, |$($name: $type),*| -> $output $body plain $body)
    };
    ($inputs:expr, |$($name:ident: $type:ty),*| -> $output:ty $body:block plain $plain:block) => {{
        let cases = in_lanes!($inputs, |$($name: $type),*| -> $output $body);
        for &(input, output) in &cases {
            let ($($name,)*) = input;
            let plain: $output = $plain;
            assert_eq!(output, plain, "{} for {input:?}", stringify!($plain));
        }
        cases
    }};
}

/// Checks, on sampled inputs, that every form of a body equals a model.
macro_rules! equals_model {
    (|$($name:ident: $type:ty),*| -> $output:ty $body:block, $model:expr) => {
        let inputs = $crate::samples::samples();
        for (input, output) in every_form!(inputs, |$($name: $type),*| -> $output $body) {
            let ($($name,)*) = input;
            assert_eq!(output, $model, "{} for {input:?}", stringify!($body));
        }
    };
}

macro_rules! assert_within {
    ($actual:expr, $exact:expr, $bound:expr, $input:expr) => {{
        let actual = $actual as f64;
        let exact = $exact as f64;
        let bound = $bound as f64;
        assert!(
            (actual - exact).abs() <= bound,
            "{actual} is over {bound} from {exact}, for {:?}",
            $input
        );
    }};
}
