//! The short text by which friends find a host, and make sure of it.

use std::fmt;
use std::num::NonZero;
use std::str::FromStr;
use std::sync::LazyLock;

use data_encoding::{Encoding, Specification};
use ring::pbkdf2;
use serde_derive::{Deserialize, Serialize};

use super::identity::Fingerprint;
use crate::error::{Result, TransportError, invalid};

/// Each try at a certificate that has someone else's code costs this many hashes.
const ROUNDS: NonZero<u32> = NonZero::new(1024).unwrap();

/// Crockford's base 32, which forgives case and the letters that look like digits.
static BASE32: LazyLock<Encoding> = LazyLock::new(|| {
    let mut letters = Specification::new();
    letters.symbols.push_str("0123456789ABCDEFGHJKMNPQRSTVWXYZ");
    letters
        .translate
        .from
        .push_str("abcdefghjkmnpqrstvwxyzOoIiLl");
    letters
        .translate
        .to
        .push_str("ABCDEFGHJKMNPQRSTVWXYZ001111");
    letters.encoding().expect("it has 32 distinct symbols")
});

/// Sixty bits of a slow hash of a server's certificate, written as in `7K3M-Q0XD-94TB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Code([u8; 8]);

impl Code {
    /// That of the server with this certificate.
    pub fn of(fingerprint: Fingerprint) -> Self {
        let mut bytes = [0; 8];
        pbkdf2::derive(
            pbkdf2::PBKDF2_HMAC_SHA256,
            ROUNDS,
            b"tnx join code",
            &fingerprint.0,
            &mut bytes,
        );
        bytes[7] &= 0xf0;
        Self(bytes)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = BASE32.encode(&self.0);
        write!(formatter, "{}-{}-{}", &text[..4], &text[4..8], &text[8..12])
    }
}

impl FromStr for Code {
    type Err = TransportError;

    fn from_str(text: &str) -> Result<Self> {
        // A chat program may have made the hyphens dashes.
        let groups = text.split(|it: char| it.is_whitespace() || "-‐‑–—".contains(it));
        let groups =
            Some(Vec::from_iter(groups)).filter(|all| all.iter().all(|it| it.len() % 4 == 0));
        let bytes = groups.and_then(|all| BASE32.decode((all.concat() + "0").as_bytes()).ok());
        (bytes.and_then(|bytes| bytes.try_into().ok()).map(Self))
            .ok_or_else(|| invalid("a code is 12 letters and digits, as in 7K3M-Q0XD-94TB"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_however_it_is_typed_and_no_host_name_of_another_shape_is_one() {
        let code = Code::of(Fingerprint([7; 32]));
        assert_eq!(code.to_string().parse::<Code>().unwrap(), code);
        assert_ne!(code, Code::of(Fingerprint([8; 32])));
        for typed in [
            "7K1M-Q0XD-94TB",
            " 7klm qoxd 94tb\r\n",
            "7KIMQOXD94TB",
            "7K1M–Q0XD–94TB",
        ] {
            assert_eq!(typed.parse::<Code>().unwrap().to_string(), "7K1M-Q0XD-94TB");
        }
        for other in [
            "",
            "living-room-pc",
            "192.168.1.20",
            "7K1M-Q0XD",
            "7K1M-Q0XD-94TB-AAAA",
        ] {
            assert!(other.parse::<Code>().is_err(), "{other}");
        }
    }
}
