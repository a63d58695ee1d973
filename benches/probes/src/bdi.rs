//! Agents that use every part of the interpreter, chance and `math` included.

use ai_bdi::{Host, Program, Settings, Society};

struct Listener(u64);

impl Listener {
    fn hear(&mut self, text: &str) {
        self.0 = text.bytes().fold(self.0, crate::stir);
    }
}

impl Host for Listener {
    fn print(&mut self, _: &str, text: &str) {
        self.hear(text);
    }
}

pub fn hash() -> anyhow::Result<u64> {
    let program =
        Program::parse("trader.asl", include_str!("../../../ai-bdi/tests/fixtures/trader.asl"))?;
    let (mut society, mut listener) = (Society::new(7, Settings::default())?, Listener(1));
    for name in ["ann", "bob", "a_trader_from_afar"] {
        society.add(name, &program)?;
    }
    for _ in 0..2000 {
        society.step(&mut listener, 3);
        society.advance(5);
    }
    for mind in society.agents().filter_map(|agent| society.explain(agent)) {
        listener.hear(&mind.to_string());
    }
    Ok(listener.0)
}
