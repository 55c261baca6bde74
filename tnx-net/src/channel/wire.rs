//! Pieces of the channel's codecs, which say what is wrong with their input.

use tnx_core::{Data, netcode, varint};

/// What is wrong with bytes that a peer sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed message: {0}")]
pub struct Malformed(pub &'static str);

pub(super) const CUT_SHORT: Malformed = Malformed("it is cut short");
const MAX_NUMBER_BYTES: usize = 10;

/// It fails with [`CUT_SHORT`] only if more bytes could complete the number.
pub(crate) fn take_number<T: TryFrom<u64>>(bytes: &mut &[u8]) -> Result<T, Malformed> {
    let is_cut = bytes.len() < MAX_NUMBER_BYTES && bytes.iter().all(|byte| byte & 0x80 != 0);
    varint::get(bytes).ok_or(match is_cut {
        true => CUT_SHORT,
        false => Malformed("a number is too large"),
    })
}

pub(crate) fn take_bytes<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8], Malformed> {
    varint::get_bytes(bytes).ok_or(CUT_SHORT)
}

pub(crate) fn decode_data<T: Data>(bytes: &[u8]) -> Result<T, Malformed> {
    netcode::from_bytes(bytes).ok_or(Malformed("it is not a value of its type"))
}
