//! Prints each probe's number and hash, as `run.mjs` does for the wasm build.

fn main() -> anyhow::Result<()> {
    for index in 0..probes::probe_count() {
        let hash = probes::probe_hash(index);
        anyhow::ensure!(hash != 0, "probe {index} failed");
        println!("{index} {hash:016x}");
    }
    Ok(())
}
