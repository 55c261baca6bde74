/// Why a client may not join.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// It showed no password.
    #[error("the server needs a password")]
    PasswordNeeded,
    /// It showed another password.
    #[error("the password is wrong")]
    WrongPassword,
    /// It showed no token.
    #[error("the server needs a join token")]
    TokenNeeded,
    /// Its token is damaged, or was signed with another key.
    #[error("the join token is not valid on this server")]
    InvalidToken,
    /// Its token is too old.
    #[error("the join token has expired")]
    ExpiredToken,
}
