use std::panic::catch_unwind;

use tnx_core::{
    Fixed32, Vec3,
    lanes::{
        Isa, Lane, LaneTask, Mask, Simd, Varying, Word, blank, dispatch, ops, primitive_methods::*,
    },
};

use crate::samples::samples;

struct CheckWords;

impl LaneTask for CheckWords {
    type Output = usize;

    fn run<I: Isa>(self) -> usize {
        let lanes = |word: Word<I>| {
            (0..I::LANES)
                .map(|lane| word.lane(lane))
                .collect::<Vec<_>>()
        };
        assert!(lanes(Word::iota()).into_iter().eq(0..I::LANES as u32));

        let full = (1 << I::LANES) - 1;
        for (a, b) in samples::<(u32, u32)>().into_iter().take(200) {
            let x = Mask::<I>::from_bits(a);
            let y = Mask::from_bits(b);
            assert_eq!(
                [x & y, x | y, x ^ y, !x].map(Mask::bits),
                [a & b, a | b, a ^ b, !a].map(|bits| bits & full)
            );
            assert_eq!((x.any(), x.is_full()), (a & full != 0, a & full == full));
            let chosen = lanes(Word::select(x, Word::splat(1), Word::splat(0)));
            assert!(
                chosen
                    .into_iter()
                    .eq((0..I::LANES).map(|lane| a >> lane & 1))
            );
        }

        let mut memory = [99; 17];
        Word::<I>::iota().store(&mut memory);
        assert_eq!(memory[I::LANES - 1..=I::LANES], [I::LANES as u32 - 1, 99]);
        assert!(catch_unwind(|| Word::<I>::load(&[0; 16][..I::LANES - 1]).lane(0)).is_err());
        assert!(catch_unwind(|| Word::<I>::iota().store(&mut [0; 16][..I::LANES - 1])).is_err());
        assert!(catch_unwind(|| Word::<I>::iota().lane(I::LANES)).is_err());
        I::LANES
    }
}

#[test]
fn words_and_masks_keep_lane_order_and_stay_in_bounds() {
    for simd in Simd::supported() {
        let lanes = match simd {
            Simd::Scalar => 1,
            Simd::Avx2 | Simd::Neon => 8,
            _ => 16,
        };
        assert_eq!(dispatch(simd, CheckWords), lanes, "{simd}");
    }
}

#[test]
fn an_instruction_set_that_the_cpu_lacks_is_refused() {
    let foreign = if cfg!(target_arch = "aarch64") {
        Simd::Avx2
    } else {
        Simd::Neon
    };
    assert!(!foreign.is_supported());
    assert!(catch_unwind(|| dispatch(foreign, CheckWords)).is_err());
    assert!(Simd::supported().contains(&Simd::best()));
    assert_eq!(Simd::best() == Simd::Neon, cfg!(target_arch = "aarch64"));
}

#[test]
fn instruction_sets_parse_by_name() {
    for simd in [Simd::Scalar, Simd::Avx2, Simd::Avx512, Simd::Neon] {
        assert_eq!(simd.to_string().parse(), Ok(simd));
    }
    let error = "sse".parse::<Simd>().unwrap_err().to_string();
    assert_eq!(
        error,
        "\"sse\" is not an instruction set: use scalar, avx2, avx512 or neon"
    );
}

#[test]
fn gathers_clamp_to_the_table() {
    const TABLE: [u32; 5] = [10, 11, 12, 13, 14];
    every_form!(samples(), |at: u32| -> [u32; 2] {
        Varying([Varying(Word::gather(&TABLE, at.0)), Varying(Word::gather(&[], at.0))])
    } plain { [TABLE[at.min(4) as usize], 0] });
}

type Nested = (
    bool,
    i8,
    Option<(u64, [Vec3; 2])>,
    (),
    [u16; 0],
    Option<Option<bool>>,
);

#[test]
fn nested_values_select_compare_and_splat_as_wholes() {
    every_form!(samples(), |a: Nested, b: Nested, first: bool| -> (Nested, bool) {
        let chosen = Varying::select(first.0, a, b);
        for lane in 0..I::LANES {
            assert_eq!(Varying::splat(a.lane(lane)).equals(a).bits() >> lane & 1, 1);
        }
        Varying((Varying::from_fn(|lane| chosen.lane(lane)), Varying(chosen.equals(b))))
    } plain { if first { (a, a == b) } else { (b, true) } });
}

#[test]
fn any_words_load_as_the_value_that_from_words_gives() {
    every_form!(samples(), |words: [u32; Nested::WORDS]| -> Nested { Varying::load(|at| words[at].0) } plain { Nested::from_words(0, &mut |at| words[at]) });
}

#[test]
fn words_are_laid_out_in_order() {
    let mut words = [9; 8];
    (-1i8, 0x2_0000_0001u64, Some(true), None::<u32>).to_words(1, &mut |at, word| words[at] = word);
    assert_eq!(words, [9, u32::MAX, 1, 2, 1, 1, 0, 0]);
}

#[test]
fn options_match_std_and_change_only_in_running_lanes() {
    every_form!(samples(), |a: Option<Fixed32>, b: Fixed32, running: bool| -> ([Fixed32; 2], [Option<Fixed32>; 2], bool) {
        let mut a = a;
        let all = Mask::all();
        let none = blank::<Option<Fixed32>>();
        let unwrapped = none.__wide_unwrap(a.is_some().0, &mut a);
        let values = [none.__wide_unwrap_or(all, &mut a, b), Varying::select(a.is_some().0, unwrapped, b)];
        let taken = none.__wide_take(running.0, &mut a);
        let either = Option::__widefn_or(all, taken, bool::__widefn_then_some(all, running, b));
        Varying((Varying(values), Varying([a, either]), none.__wide_is_none(all, &mut a)))
    } plain {
        let left = a.filter(|_| !running);
        ([a.unwrap_or(b); 2], [left, a.or(running.then_some(b))], left.is_none())
    });
    let unwrap_none = || {
        in_lanes!([(None,)], |a: Option<u8>| -> u8 {
            Option::__widefn_unwrap(Mask::all(), a)
        })
    };
    assert!(catch_unwind(unwrap_none).is_err());
}

#[test]
fn arrays_are_indexed_only_by_running_lanes() {
    macro_rules! check {
        ($len:literal, $at:expr) => {
            let inputs: Vec<_> = samples().into_iter().enumerate()
                .map(|(case, (array, at, running))| (array, $at(case, at), running))
                .collect();
            every_form!(inputs, |array: [u32; $len], at: usize, running: bool| -> [u32; $len] {
                let mut array = array;
                let len = blank::<[u32; $len]>().__wide_len(Mask::all(), &mut array);
                let exec = running.0 & ops::lt(Mask::all(), at, len).0;
                let flipped = !ops::index(exec, array, at);
                ops::set_index(exec, &mut array, at, flipped);
                array
            } plain {
                std::array::from_fn(|n| if running && n == at { !array[n] } else { array[n] })
            });
        };
    }
    check!(3, |_, at: usize| at & 0x1_0000_0003);
    check!(12, |case, at: usize| if case % 32 < 16 {
        at % 14
    } else {
        case / 32 % 14
    });
}

#[test]
fn a_running_lane_that_is_out_of_range_panics() {
    let panic = catch_unwind(|| {
        in_lanes!([(1,), (1 << 32,)], |at: usize| -> u8 {
            ops::index(Mask::all(), Varying::splat([1, 2]), at)
        })
    });
    let message = panic.unwrap_err().downcast::<String>().unwrap();
    assert_eq!(
        *message,
        "index out of bounds: the len is 2 but the index is 4294967296"
    );
}
