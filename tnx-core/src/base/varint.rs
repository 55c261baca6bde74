//! Numbers in as few bytes as they need: seven bits a byte, lowest first. The top bit says that more
//! follow.

/// Appends a number.
pub fn put(mut number: u64, bytes: &mut Vec<u8>) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Takes a number off the front, unless it is cut off or too large for a `T`.
pub fn get<T: TryFrom<u64>>(bytes: &mut &[u8]) -> Option<T> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = bytes.split_off_first()?;
        number |= u128::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return u64::try_from(number).ok()?.try_into().ok();
        }
    }
    None
}

/// Appends a run of bytes after its length.
pub fn put_bytes(run: &[u8], bytes: &mut Vec<u8>) {
    put(run.len() as u64, bytes);
    bytes.extend_from_slice(run);
}

/// Takes what [`put_bytes`] wrote.
pub fn get_bytes<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let len = get(bytes)?;
    bytes.split_off(..len)
}

/// Puts the sign in the lowest bit, so that small steps either way are small numbers.
pub fn fold(number: i32) -> u32 {
    (number << 1 ^ number >> 31) as u32
}

/// Undoes [`fold`].
pub fn unfold(folded: u32) -> i32 {
    (folded >> 1) as i32 ^ -((folded & 1) as i32)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_past_64_bits_is_refused() {
        let mut bytes = Vec::new();
        super::put(u64::MAX, &mut bytes);
        assert_eq!(super::get(&mut &bytes[..]), Some(u64::MAX));
        bytes[9] = 2;
        assert_eq!(super::get::<u64>(&mut &bytes[..]), None);
    }
}
