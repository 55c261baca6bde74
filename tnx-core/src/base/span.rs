//! `tracing` spans for code that runs many times a tick.

use tracing::span::EnteredSpan;

/// Enters a span at the TRACE level. While no subscriber wants that level, it costs a load and a
/// branch: all else is out of line.
macro_rules! span {
    ($($span:tt)*) => {
        $crate::base::span::Entered::when_traced(|| tracing::trace_span!($($span)*))
    };
}

pub(crate) use span;

/// Leaves its span when it is dropped.
pub(crate) struct Entered(#[expect(dead_code)] Option<Box<EnteredSpan>>);

impl Entered {
    #[inline(always)]
    pub fn when_traced(span: impl FnOnce() -> tracing::Span) -> Self {
        Self(tracing::level_enabled!(tracing::Level::TRACE).then(|| enter(span)))
    }
}

#[cold]
#[inline(never)]
fn enter(span: impl FnOnce() -> tracing::Span) -> Box<EnteredSpan> {
    Box::new(span().entered())
}
