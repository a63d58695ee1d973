//! Writing a tree as text.

use super::{Kind, Slot, children};
use crate::{Blackboard, Leaf};

/// The text of a whole tree, with one line for each child of a composite.
pub(super) fn write<A: Leaf, G: Leaf, B: Blackboard>(slots: &[Slot<A, G, B>]) -> String {
    node(slots, 0, "") + "\n"
}

fn node<A: Leaf, G: Leaf, B: Blackboard>(
    slots: &[Slot<A, G, B>],
    at: usize,
    indent: &str,
) -> String {
    let Slot { kind, weight, .. } = slots[at];
    let mut items = Vec::from_iter(kind.arguments());
    if kind.is_composite() {
        let inner = format!("{indent}    ");
        let lines =
            children(slots, at).map(|child| format!("{inner}{},\n", node(slots, child, &inner)));
        items.push(format!("[\n{}{indent}]", String::from_iter(lines)));
    } else if let Some(child) = children(slots, at).next() {
        let label = if matches!(kind, Kind::Subtree(_)) { "body: " } else { "" };
        items.push(format!("{label}{}", node(slots, child, indent)));
    }
    let text = format!("{}({})", kind.keyword(), items.join(", "));
    match weight {
        Some(weight) => format!("({weight:?}, {text})"),
        None => text,
    }
}
