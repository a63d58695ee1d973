//! Exporting a machine as a Mermaid state diagram.

use super::{Machine, State, Target};
use crate::{Blackboard, Name};

impl<S: Name, E: Name, G: Name, B: Blackboard> Machine<S, E, G, B> {
    /// The machine as the text of a Mermaid `stateDiagram-v2`, which many editors and sites draw.
    pub fn to_mermaid(&self) -> String {
        let mut lines = vec!["stateDiagram-v2".to_owned()];
        self.draw_children(None, 1, &mut lines);
        lines.push(format!("    [*] --> s{}", self.states[0].name.index()));
        for state in &self.states {
            for transition in &state.transitions {
                let (to, note) = match transition.target {
                    Target::To(to) => (to, ""),
                    Target::Push(to) => (to, "push "),
                    Target::Pop => (state.name, "pop "),
                    Target::Stay => (state.name, "stay "),
                };
                let label = escape(&transition.conditions());
                lines.push(format!(
                    "    s{} --> s{}: {note}{label}",
                    state.name.index(),
                    to.index()
                ));
            }
        }
        lines.join("\n") + "\n"
    }

    fn draw_children(&self, parent: Option<S>, depth: usize, lines: &mut Vec<String>) {
        let indent = "    ".repeat(depth);
        let are_regions = parent.is_some_and(|parent| self.node(parent).parallel);
        for (index, state) in self.states.iter().filter(|state| state.parent == parent).enumerate()
        {
            if are_regions && index > 0 {
                lines.push(format!("{indent}--"));
            }
            let id = state.name.index();
            let history = match state {
                State { deep_history: true, .. } => " (deep history)",
                State { history: true, .. } => " (history)",
                _ => "",
            };
            lines
                .push(format!("{indent}state \"{}{history}\" as s{id}", escape(state.name.name())));
            if let Some(first) = self.node(state.name).children.first() {
                lines.push(format!("{indent}state s{id} {{"));
                self.draw_children(Some(state.name), depth + 1, lines);
                if !state.parallel {
                    lines.push(format!("{indent}    [*] --> s{}", first.index()));
                }
                lines.push(format!("{indent}}}"));
            }
        }
    }
}

/// Writes every character that Mermaid could read as syntax as a character code.
fn escape(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " _.,".contains(c);
    text.chars().map(|c| if is_plain(c) { c.into() } else { format!("#{};", c as u32) }).collect()
}
