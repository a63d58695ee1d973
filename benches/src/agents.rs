//! AgentSpeak programs to time, and the toy world that they run in.

#[path = "../../ai-bdi/examples/world/toy.rs"]
mod toy;

use std::fmt::Write;
use std::path::Path;

use ai_bdi::{Program, Settings, Society};
use anyhow::Result;
pub use toy::World;

/// Agents, and how many of the timed operations they make between them.
#[derive(Clone, Debug)]
pub struct Cast {
    /// Each agent's name and program.
    pub scripts: Vec<(String, String)>,
    /// Subgoals, messages or queries.
    pub operations: u32,
}

impl Cast {
    fn of(operations: u32, scripts: &[(&str, &str)]) -> Self {
        let scripts = scripts.iter().map(|(name, text)| (name.to_string(), text.to_string()));
        Self { scripts: scripts.collect(), operations }
    }

    /// One agent for each file, named by its stem.
    pub fn load(operations: u32, paths: &[impl AsRef<Path>]) -> Result<Self> {
        let script = |path: &Path| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            Ok((name, crate::read(path)?.1))
        };
        let scripts = paths.iter().map(|path| script(path.as_ref())).collect::<Result<_>>()?;
        Ok(Self { scripts, operations })
    }

    /// A goal that calls itself.
    pub fn goals() -> Self {
        let text =
            "!down(50000).\n+!down(K) : K > 0 <- !down(K - 1).\n+!down(K) <- .print(left, K).\n";
        Self::of(50_000, &[("counter", text)])
    }

    /// Two agents that pass a goal back and forth.
    pub fn messages() -> Self {
        let first = "!turn(5000).\n+!turn(K) : K > 0 <- .send(west, achieve, turn(K)).\n\
                     +!turn(K) <- .print(left, K).\n";
        Self::of(
            10_000,
            &[("east", first), ("west", "+!turn(K) <- .send(east, achieve, turn(K - 1)).\n")],
        )
    }

    /// A rule, with arithmetic, asked of a hundred beliefs.
    pub fn queries() -> Self {
        let mut text = String::new();
        for place in 0..100 {
            let _ =
                writeln!(text, "post({},{},{}).", place * 29 % 100, place * 53 % 100, place % 4);
        }
        text += "reach(X,Y,U,V) :- (U-X)*(U-X) + (V-Y)*(V-Y) < 800.\n\
                 manned(X,Y,U,V) :- post(U,V,Men) & Men > 0 & reach(X,Y,U,V).\n\
                 !sweep(0,0).\n\
                 +!sweep(X,Sum) : X < 100 <- .findall(at(U,V), manned(X,40,U,V), All); \
                 .length(All,Count); !sweep(X+1,Sum+Count).\n\
                 +!sweep(X,Sum) <- .print(found, Sum).\n";
        Self::of(100, &[("guard", &text)])
    }

    /// The agents, before their first cycle.
    pub fn society(&self) -> Result<Society> {
        let mut society = Society::new(0, Settings::default())?;
        for (name, text) in &self.scripts {
            society.add(name, &Program::parse(&format!("{name}.asl"), text)?)?;
        }
        Ok(society)
    }
}

/// Gives each agent a cycle a round, as the `run` example does, until all are idle.
pub fn play(mut society: Society) -> World {
    let mut world = World::default();
    while world.round(&mut society) {}
    world
}
