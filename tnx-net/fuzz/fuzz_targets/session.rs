#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| tnx_net::session::fuzz_session(input));
