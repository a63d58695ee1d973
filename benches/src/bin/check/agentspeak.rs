//! AgentSpeak programs, against what Jason printed for them or its source says that it prints.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use benches::agents::{Cast, World};

fn listing(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Each case must print the same when it is saved and loaded before every round, too.
pub fn cases(data: &Path) -> Result<usize> {
    let mut cases = listing(&data.join("agentspeak/cases"))?;
    cases.extend(listing(&data.join("agentspeak/from-source"))?);
    for case in &cases {
        let mut files = listing(case)?;
        files.retain(|file| file.extension().is_some_and(|extension| extension == "asl"));
        let (name, expected) = benches::read(&case.join("expected.txt"))?;
        let mut ends = Vec::new();
        for saves in [false, true] {
            let (mut society, mut world) = (Cast::load(0, &files)?.society()?, World::default());
            let mut rounds = 0;
            while world.round(&mut society) {
                rounds += 1;
                ensure!(rounds < 100_000, "{name}: the agents never rest");
                if saves {
                    society = serde_json::from_str(&serde_json::to_string(&society)?)?;
                }
            }
            let (agrees, printed) =
                (world.printed.iter().eq(expected.lines()), world.printed.join("\n"));
            ensure!(agrees, "{name} differs from what we print (with saves: {saves}):\n{printed}");
            ends.push(serde_json::to_string(&society)?);
        }
        ensure!(ends[0] == ends[1], "{name}: saving changes the final state");
    }
    ensure!(!cases.is_empty(), "there are no cases");
    Ok(cases.len())
}
