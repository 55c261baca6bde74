use std::time::Duration;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use tnx_net::transport::{CloseReason, Endpoint};
use tnx_net::trust::{
    Admission, Credential, Fingerprint, Identity, Refusal, ServerCheck, TokenKey, printable,
    random_secret, secrets_match,
};

use crate::net::{Net, address};

/// Connects over a simulated link, and gives the reason if the server failed its check.
fn refusal(identity: &Identity, check: &ServerCheck) -> Option<String> {
    let mut net = Net::new(identity, 1);
    net.dial(address(2, 1), "rtt=10", check);
    net.run(0.2);
    match &net.clients[0].side.closed[..] {
        [] if net.server.connected.len() == 1 => None,
        [(_, CloseReason::ServerCheck(why))] if net.server.connected.is_empty() => {
            Some(why.clone())
        }
        [(_, why @ CloseReason::Restarted)] => Some(why.to_string()),
        other => panic!("{other:?}"),
    }
}

fn identities() -> [Identity; 2] {
    [(); 2].map(|()| Identity::generate().unwrap())
}

#[test]
fn a_pin_accepts_only_its_server() {
    let [ours, other] = identities();
    let check = ServerCheck::pinned(
        ours.fingerprint()
            .to_string()
            .to_uppercase()
            .parse()
            .unwrap(),
    );
    assert_eq!(refusal(&ours, &check), None);
    let expected = format!(
        "its fingerprint is {}, and {} was expected",
        other.fingerprint(),
        ours.fingerprint()
    );
    assert_eq!(refusal(&other, &check), Some(expected));
    assert!("abc".parse::<Fingerprint>().is_err());
}

#[test]
fn the_default_trusts_the_first_local_server_and_no_public_one() {
    let [first, other] = identities();
    let check = ServerCheck::default();
    assert_eq!(refusal(&first, &check), None);
    assert!(refusal(&other, &check.clone()).is_some_and(|why| why.contains("restarted")));
    assert_eq!(refusal(&first, &check), None);
    // An endpoint has no socket, so nothing is sent to these.
    let dial = |to: &str| Endpoint::client(to.parse().unwrap(), &check, Duration::ZERO, None).err();
    for local in ["127.0.0.1:1", "192.168.1.2:1", "[::1]:1", "[fd00::1]:1"] {
        assert!(dial(local).is_none(), "{local}");
    }
    for public in ["203.0.113.5:1", "[2001:db8::1]:1", "[::ffff:203.0.113.5]:1"] {
        assert!(
            dial(public).unwrap().to_string().contains("fingerprint"),
            "{public}"
        );
    }
}

#[test]
fn an_authority_vouches_for_one_name_and_for_a_time() {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let authority = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
    let issue = |last_year| {
        let key = KeyPair::generate().unwrap();
        let mut params = CertificateParams::new(["game.example".to_owned()]).unwrap();
        params.not_after = rcgen::date_time_ymd(last_year, 1, 1);
        let certificate = params.signed_by(&key, &authority).unwrap();
        Identity::from_pem(certificate.pem().as_bytes(), key.serialize_pem().as_bytes()).unwrap()
    };
    let check = |name| ServerCheck::authority(authority.pem().as_bytes(), name).unwrap();
    assert_eq!(refusal(&issue(4000), &check("game.example")), None);
    assert!(
        refusal(&issue(4000), &check("other.example"))
            .unwrap()
            .contains("other.example")
    );
    assert!(
        refusal(&issue(2001), &check("game.example"))
            .unwrap()
            .contains("expired")
    );
    assert!(refusal(&Identity::generate().unwrap(), &check("game.example")).is_some());
}

#[test]
fn an_identity_file_is_made_once_and_bad_files_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b, junk, missing] =
        ["a.pem", "b.pem", "junk.pem", "missing.pem"].map(|name| folder.path().join(name));
    let load = |path| Identity::load_or_generate(path).map(|identity| identity.fingerprint());
    assert_eq!(load(&a).unwrap(), load(&a).unwrap());
    assert_ne!(load(&a).unwrap(), load(&b).unwrap());
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&a.metadata().unwrap()) & 0o077,
        0
    );
    std::fs::write(&junk, "precious").unwrap();
    assert!(
        load(&junk)
            .unwrap_err()
            .to_string()
            .ends_with("junk.pem: there is no PEM certificate")
    );
    assert_eq!(std::fs::read(&junk).unwrap(), b"precious");
    let error = |key| Identity::from_pem_files(&a, key).unwrap_err().to_string();
    assert!(error(&b).contains("cannot be used together"));
    assert!(error(&missing).contains("missing.pem"));
}

#[test]
fn a_password_must_match_whole() {
    let admission = Admission::Password("sesame".into());
    let check = |text: &str| admission.check(&Credential::Password(text.into()), None);
    assert_eq!(check("sesame"), Ok(None));
    for wrong in ["", "sesam", "sesame\0", "Sesame"] {
        assert_eq!(check(wrong), Err(Refusal::WrongPassword));
    }
    assert_eq!(
        admission.check(&Credential::None, None),
        Err(Refusal::PasswordNeeded)
    );
    assert_eq!(Admission::Open.check(&Credential::None, None), Ok(None));
    assert!(
        !format!("{admission:?}{:?}", Credential::Password("sesame".into())).contains("sesame")
    );
    assert!(!secrets_match(&random_secret(), &random_secret()));
}

#[test]
fn a_token_names_its_subject_until_it_expires_and_cannot_be_altered() {
    let key = TokenKey::new(b"0123456789abcdef").unwrap();
    let token = key.issue("ada.l", 1000).unwrap();
    // As `openssl dgst -sha256 -hmac` signs it.
    assert_eq!(
        token,
        "tnx1.1000.ada.l.d5680556877a02930bfc5f98d412a742d3958ed7f461523ee7a3b36b5a0884b1"
    );
    let admission = Admission::Token(key);
    let check = |token: &str, time| admission.check(&Credential::Token(token.into()), time);
    assert_eq!(check(&token, Some(999)), Ok(Some("ada.l".into())));
    assert_eq!(check(&token, Some(1000)), Err(Refusal::ExpiredToken));
    assert_eq!(check(&token, None), Err(Refusal::ExpiredToken));
    for at in 0..token.len() {
        let mut bytes = token.clone().into_bytes();
        bytes[at] ^= 1;
        assert_eq!(
            check(str::from_utf8(&bytes).unwrap(), Some(0)),
            Err(Refusal::InvalidToken)
        );
    }
    let foreign = TokenKey::new(&random_secret())
        .unwrap()
        .issue("ada.l", 1000)
        .unwrap();
    assert_eq!(check(&foreign, Some(0)), Err(Refusal::InvalidToken));
    assert_eq!(
        admission.check(&Credential::None, None),
        Err(Refusal::TokenNeeded)
    );
    assert!(TokenKey::new(b"short").is_err());
}

#[test]
fn credentials_round_trip_and_leave_what_follows() {
    for credential in [
        Credential::None,
        Credential::Password("pä".into()),
        Credential::Token("t".repeat(512)),
    ] {
        let mut bytes = postcard::to_extend(&credential, Vec::new()).unwrap();
        bytes.push(42);
        assert_eq!(
            postcard::take_from_bytes(&bytes),
            Ok((credential, &[42][..]))
        );
    }
}

#[test]
fn a_peers_text_cannot_steer_a_terminal() {
    assert_eq!(printable("Zoë 日本 {} %s"), "Zoë 日本 {} %s");
    assert_eq!(
        printable("a\r\n\x1b[2J\u{9b}\u{202e}"),
        r"a\r\n\u{1b}[2J\u{9b}\u{202e}"
    );
    assert_eq!(printable(&"é".repeat(5000)), "é".repeat(1024) + "…");
}
