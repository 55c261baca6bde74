use tnx_core::{Fixed32, Fixed64, Unit32, fx};

use crate::samples::{CASES, Source, samples};

fn bits(text: &str) -> Option<i32> {
    text.parse().ok().map(Fixed32::to_bits)
}

#[test]
fn literals_are_exact_constants() {
    const LITERALS: [Fixed32; 7] = [
        fx!(1.5),
        fx!(-50),
        fx!(1e3),
        fx!(1_000.25),
        fx!(25E-2),
        fx!(2.),
        fx!(-131072),
    ];
    assert_eq!(
        LITERALS.map(Fixed32::to_num::<f64>),
        [1.5, -50.0, 1e3, 1000.25, 0.25, 2.0, -131072.0]
    );
}

#[test]
fn printed_values_parse_back() {
    for (a, b, c) in samples::<(Fixed32, Unit32, Fixed64)>() {
        assert_eq!(a.to_string().parse(), Ok(a));
        assert_eq!(b.to_string().parse(), Ok(b));
        assert_eq!(c.to_string().parse(), Ok(c));
    }
    assert_eq!(
        format!("{} {:?} {:6.2}", fx!(0.1), fx!(-3), fx!(1.5)),
        "0.1 -3   1.50"
    );
}

#[test]
fn parsing_gives_the_nearest_step() {
    let mut source = Source(2);
    for _ in 0..CASES {
        let sign = ["", "-", "+"][source.bits() as usize % 3];
        let whole = source.bits() >> (13 + source.bits() % 19);
        let fraction = source.bits() >> (source.bits() % 32);
        let exponent = (source.bits() % 13) as i32 - 8;
        let text = format!("{sign}{whole}.{fraction:010}e{exponent}");
        let digits = whole as i128 * 10i128.pow(10) + fraction as i128;
        let numerator = digits << 14;
        let denominator = 10i128.pow((10 - exponent) as u32);
        let below = numerator / denominator;
        let twice_left = numerator % denominator * 2;
        let size = below + i128::from(twice_left + below % 2 > denominator);
        let nearest = if sign == "-" { -size } else { size };
        assert_eq!(bits(&text), i32::try_from(nearest).ok(), "{text}");
    }
}

#[test]
fn ties_go_to_even_unless_any_later_digit_breaks_them() {
    assert_eq!(bits("0.000030517578125"), Some(0));
    assert_eq!(bits("0.000091552734375"), Some(2));
    assert_eq!(bits("-0.000091552734375"), Some(-2));
    assert_eq!(
        bits(&format!("0.000030517578125{}1", "0".repeat(500))),
        Some(1)
    );
}

#[test]
fn huge_exponents_and_long_text_are_read_exactly() {
    let nines = "9".repeat(100);
    let zeros = "0".repeat(10_000);
    assert_eq!(bits(&format!("0e{nines}")), Some(0));
    assert_eq!(bits(&format!("7e-{nines}")), Some(0));
    assert_eq!(bits(&format!("7e{nines}")), None);
    assert_eq!(bits(&nines), None);
    assert_eq!(bits(&format!("3{zeros}e-10000")), Some(3 << 14));
    assert_eq!(bits(&format!("0.{zeros}3e10001")), Some(3 << 14));
}

#[test]
fn errors_say_what_is_expected() {
    for text in [
        "", "-", ".", "e3", "1e", "1.2.3", "0x10", "1f32", " 1", "_1", "--1", "NaN", "١",
    ] {
        let error = text.parse::<Fixed32>().unwrap_err().to_string();
        assert!(
            error.starts_with("expected a decimal number"),
            "{text}: {error}"
        );
    }
    for text in ["131072", "131071.99997", "-131072.0001"] {
        assert_eq!(
            text.parse::<Fixed32>().unwrap_err().to_string(),
            "the number is out of range: a Fixed32 holds -131072 to 131071.99994"
        );
    }
}
