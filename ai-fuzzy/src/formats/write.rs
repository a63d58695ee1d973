//! Writing FLL.

use crate::{Defuzzifier, Engine, Shape, Variable};

/// Free text as one line that starts no comment.
fn one_line(text: &str) -> String {
    text.replace('#', "＃").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn heading(lines: &mut Vec<String>, section: &str, name: &str, description: &str) {
    lines.push(format!("{section}: {}", one_line(name)).trim_end().into());
    if !description.trim().is_empty() {
        lines.push(format!("  description: {}", one_line(description)));
    }
}

fn variable(lines: &mut Vec<String>, section: &str, variable: &Variable, more: &[String]) {
    let Variable { name, description, range: [low, high], clamp, enabled, sets } = variable;
    heading(lines, section, name, description);
    lines.extend([
        format!("  enabled: {enabled}"),
        format!("  range: {low} {high}"),
        format!("  lock-range: {clamp}"),
    ]);
    lines.extend_from_slice(more);
    for set in sets {
        let (kind, mut numbers) = set.shape.to_numbers();
        numbers.extend(Some(set.height).filter(|&height| height != 1.0));
        let words = match &set.shape {
            Shape::Function(text) => one_line(text),
            _ => numbers.iter().map(f32::to_string).collect::<Vec<_>>().join(" "),
        };
        lines.push(format!("  term: {} {kind} {words}", set.name));
    }
}

impl Engine {
    /// The engine as FLL, which [`from_fll`](Self::from_fll) reads back exactly.
    pub fn to_fll(&self) -> String {
        let (model, lines) = (self.model(), &mut Vec::new());
        heading(lines, "Engine", &model.name, &model.description);
        model.inputs.iter().for_each(|input| variable(lines, "InputVariable", input, &[]));
        for output in &model.outputs {
            // fuzzylite needs an aggregation and a resolution for the defuzzifiers that sample.
            let (aggregation, detail) = match output.defuzzifier {
                Defuzzifier::WeightedAverage | Defuzzifier::WeightedSum => {
                    (output.aggregation, " Automatic")
                }
                Defuzzifier::AverageOfMaxima => (Some(output.aggregator()), ""),
                _ => (Some(output.aggregator()), " 1000"),
            };
            let more = [
                format!(
                    "  aggregation: {}",
                    aggregation.map_or("none".into(), |norm| format!("{norm:?}"))
                ),
                format!("  defuzzifier: {:?}{detail}", output.defuzzifier),
                format!(
                    "  default: {}",
                    output.default.map_or("nan".into(), |value| value.to_string())
                ),
                format!("  lock-previous: {}", output.hold),
            ];
            variable(lines, "OutputVariable", &output.variable, &more);
        }
        for block in &model.blocks {
            heading(lines, "RuleBlock", &block.name, &block.description);
            lines.extend([
                format!("  enabled: {}", block.enabled),
                format!("  conjunction: {:?}", block.and),
                format!("  disjunction: {:?}", block.or),
                format!("  implication: {:?}", block.implication),
                "  activation: General".into(),
            ]);
            lines.extend(block.rules.iter().map(|rule| format!("  rule: {rule}")));
        }
        lines.join("\n") + "\n"
    }
}
