//! The methods of `Option` and `bool` that take a closure or a message, as the `match` or `if` that
//! each stands for.

use syn::{Expr, ExprMethodCall, Pat, ReturnType};

use super::analysis::jumps;

/// The parameters and the body of a closure that can be pasted where it is called.
fn closure(expr: &Expr) -> Option<(Vec<&Pat>, &Expr)> {
    let Expr::Closure(closure) = expr else {
        return None;
    };
    let is_plain = closure.capture.is_none()
        && matches!(closure.output, ReturnType::Default)
        && !closure
            .inputs
            .iter()
            .any(|input| matches!(input, Pat::Type(_)))
        && !jumps(&*closure.body);
    is_plain.then(|| (closure.inputs.iter().collect(), &*closure.body))
}

/// `call` without its closure, if it is one of these methods. Arrays and iterators have `map` and
/// `filter` too, so those count only if the receiver `is_option` for sure.
pub(super) fn desugar(call: &ExprMethodCall, is_option: bool) -> Option<Expr> {
    let subject = &call.receiver;
    let name = call.method.to_string();
    let some = code!(::core::option::Option::Some);
    let none = code!(::core::option::Option::None);
    let last = call.args.last()?;
    if name == "expect" && call.args.len() == 1 {
        let fail = code_at!(call.method.span() => ::core::panic!("{}", #last));
        return syn::parse2(code!(match (#subject) { #some(__held) => __held, #none => #fail }))
            .ok();
    }
    let (inputs, body) = closure(last)?;
    let choice = match (name.as_str(), &inputs[..], call.args.len()) {
        ("then", [], 1) => code!(if (#subject) { #some(#body) } else { #none }),
        ("unwrap_or_else", [], 1) => {
            code!(match (#subject) { #some(__held) => __held, #none => (#body) })
        }
        ("is_some_and", [held], 1) => {
            code!(match (#subject) { #some(#held) => (#body), #none => false })
        }
        ("is_none_or", [held], 1) => {
            code!(match (#subject) { #some(#held) => (#body), #none => true })
        }
        ("and_then", [held], 1) => {
            code!(match (#subject) { #some(#held) => (#body), #none => #none })
        }
        ("map", [held], 1) if is_option => {
            code!(match (#subject) { #some(#held) => #some(#body), #none => #none })
        }
        ("filter", [held], 1) if is_option => {
            code!(match (#subject) { #some(__held) if { let #held = __held; #body } => #some(__held), _ => #none })
        }
        ("map_or", [held], 2) => {
            let otherwise = &call.args[0];
            code!(match (#subject, #otherwise) { (#some(#held), _) => (#body), (#none, __other) => __other })
        }
        _ => return None,
    };
    syn::parse2(choice).ok()
}
