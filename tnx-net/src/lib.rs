//! The netcode of tnx: rollback sessions over QUIC.
