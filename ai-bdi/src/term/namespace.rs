//! Namespaces. A literal in a namespace has the name `namespace::functor`, so beliefs and plans are
//! indexed and matched as fast as those in the default namespace.

use super::{Op, Term};

pub(crate) const DEFAULT_NAMESPACE: &str = "default";

/// The namespace and the functor in a name.
pub(super) fn split(name: &str) -> (&str, &str) {
    let colon = name.bytes().position(|byte| byte == b':' || byte == b'\'');
    let parts = colon.and_then(|colon| Some((&name[..colon], name[colon..].strip_prefix("::")?)));
    parts.unwrap_or((DEFAULT_NAMESPACE, name))
}

impl Term {
    pub(crate) fn namespace(&self) -> &str {
        split(self.name()).0
    }

    /// The name without its namespace.
    pub(crate) fn functor(&self) -> &str {
        split(self.name()).1
    }

    /// The same literal in another namespace. Other terms stay as they are.
    pub(crate) fn in_namespace(&self, namespace: &str) -> Self {
        if self.key().is_none() || self.namespace() == namespace {
            return self.clone();
        }
        let name = match namespace {
            DEFAULT_NAMESPACE => Self::atom(self.functor()),
            _ => Self::atom(&format!("{namespace}::{}", self.functor())),
        };
        let args = self.args().iter().cloned().collect();
        Self::node(name, Op::Plain, self.is_negated(), args, self.annots().clone())
    }

    /// `namespace::literal`, where either may be a variable.
    pub(crate) fn scoped(namespace: Self, literal: Self) -> Self {
        match namespace.as_text() {
            Some(name) if !literal.is_pattern() => literal.in_namespace(name),
            _ => Self::operator(Op::Scoped, [namespace, literal.in_namespace(DEFAULT_NAMESPACE)]),
        }
    }
}
