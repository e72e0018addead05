use super::Code;

/// A request that the engine refused, with the reason and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    code: Code,
    message: Box<str>,
}

/// The result of a callback, or of a request to the engine.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[doc(hidden)]
impl Error {
    /// An error with [`Code::Refused`].
    pub fn new(message: impl Into<Box<str>>) -> Self {
        Self::coded(Code::Refused, message)
    }

    pub fn coded(code: Code, message: impl Into<Box<str>>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn code(&self) -> Code {
        self.code
    }

    pub fn message(&self) -> &str {
        &self.message
    }
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        Self::new(message)
    }
}

/// Returns an [`Error`] with a formatted message. A variant of [`Code`] and a colon may come first.
macro_rules! refuse {
    ($code:ident: $($message:tt)*) => {
        return Err($crate::base::Error::coded($crate::base::Code::$code, format!($($message)*)).into())
    };
    ($($message:tt)*) => { $crate::base::refuse!(Refused: $($message)*) };
}
pub(crate) use refuse;
