//! A machine as a Mermaid state diagram.

use super::{Machine, Target};
use crate::Name;

impl<S: Name, E: Name, G: Name> Machine<S, E, G> {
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
                let (from, to, label) =
                    (state.name.index(), to.index(), text(&transition.conditions()));
                lines.push(format!("    s{from} --> s{to}: {note}{label}"));
            }
        }
        lines.join("\n") + "\n"
    }

    fn draw_children(&self, parent: Option<S>, depth: usize, lines: &mut Vec<String>) {
        let indent = "    ".repeat(depth);
        for state in self.states.iter().filter(|state| state.parent == parent) {
            let (id, history) = (state.name.index(), if state.history { " (history)" } else { "" });
            lines.push(format!("{indent}state \"{}{history}\" as s{id}", text(state.name.name())));
            if let Some(first) = self.node(state.name).first_child {
                lines.push(format!("{indent}state s{id} {{"));
                self.draw_children(Some(state.name), depth + 1, lines);
                lines.push(format!("{indent}    [*] --> s{}", first.index()));
                lines.push(format!("{indent}}}"));
            }
        }
    }
}

/// Writes whatever Mermaid could take for syntax as a character code.
fn text(text: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || " _.,".contains(c);
    text.chars().map(|c| if plain(c) { c.into() } else { format!("#{};", c as u32) }).collect()
}
