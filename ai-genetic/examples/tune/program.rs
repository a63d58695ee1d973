//! The tuned program: a line of numbers in, a line with one number out.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use ai_genetic::Candidate;
use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::arguments::Arguments;
use crate::session::{Evaluator, Tell};

/// The longest answer, in bytes.
const MAX_LINE: usize = 4096;

/// The program. It is started when the first score is wanted, and ended when this is dropped.
pub struct Program<'a> {
    arguments: &'a Arguments,
    running: Option<Running>,
}

/// A line of output, and whether more had been printed behind it.
type Line = (String, bool);

struct Running {
    child: Child,
    lines: Receiver<Line>,
    answered: bool,
}

impl<'a> Program<'a> {
    pub fn new(arguments: &'a Arguments) -> Self {
        Self { arguments, running: None }
    }

    /// Asks for one candidate's score.
    pub fn score(&mut self, candidate: &Candidate<Vec<f64>>) -> Result<f64> {
        let name = self.arguments.command[0].display();
        let running = match &mut self.running {
            Some(running) => running,
            none => none.insert(
                Running::start(self.arguments).with_context(|| format!("cannot start `{name}`"))?,
            ),
        };
        let seed = self.arguments.trial_seed.then(|| (candidate.seed as u32).to_string());
        let words =
            Vec::from_iter(seed.into_iter().chain(candidate.genome.iter().map(f64::to_string)));
        running.ask(&(words.join(" ") + "\n")).map_err(|cause| anyhow!("`{name}` {cause}"))
    }
}

impl Evaluator for Program<'_> {
    fn evaluate(&mut self, candidates: &[Candidate<Vec<f64>>], tell: Tell<'_>) -> Result<()> {
        candidates.iter().try_for_each(|candidate| tell(candidate.id, self.score(candidate)?))
    }
}

/// Passes on each line that is not blank, so that the main thread can wait with a timeout.
fn forward(output: ChildStdout, lines: &SyncSender<Line>) {
    let (mut output, mut bytes) = (BufReader::new(output), Vec::new());
    while let Ok(1..) = output.by_ref().take(MAX_LINE as u64 + 1).read_until(b'\n', &mut bytes) {
        let text = String::from_utf8_lossy(&bytes);
        let line =
            if bytes.len() > MAX_LINE { &text } else { text.trim_matches('\u{feff}').trim() };
        let more = !output.buffer().trim_ascii().is_empty();
        if !line.is_empty() && lines.send((line.into(), more)).is_err() {
            return;
        }
        bytes.clear();
    }
}

fn quoted(line: &str) -> String {
    let start = String::from_iter(line.chars().take(60));
    format!("{start:?}{}", if start.len() < line.len() { "…" } else { "" })
}

impl Running {
    fn start(arguments: &Arguments) -> Result<Self> {
        let mut command = Command::new(&arguments.command[0]);
        command.args(&arguments.command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let (mut child, (sender, lines)) = (command.spawn()?, sync_channel(1));
        let output = child.stdout.take().context("it has no output")?;
        std::thread::spawn(move || forward(output, &sender));
        Ok(Self { child, lines, answered: false })
    }

    fn ask(&mut self, question: &str) -> Result<f64> {
        // A spare line would pass for the next genome's score, and so on for all the rest.
        if let Ok((line, _)) = self.lines.try_recv() {
            bail!("printed {} unasked; it must print one number for each line", quoted(&line));
        }
        let input = self.child.stdin.as_mut().context("has no input")?;
        // If it has died, what it printed and how it ended say more than a broken pipe.
        let sent = input.write_all(question.as_bytes()).is_ok();
        let (line, more) = self.answer(sent)?;
        ensure!(line.len() <= MAX_LINE, "printed a line of over {MAX_LINE} bytes");
        let score = line
            .parse()
            .map_err(|_| anyhow!("printed {}, which is not one number", quoted(&line)))?;
        ensure!(!more, "printed more unasked; it must print one number for each line");
        ensure!(sent, "stopped reading its input");
        ensure!(score != f64::NEG_INFINITY, "printed {}, which nothing can beat", quoted(&line));
        self.answered = true;
        Ok(score)
    }

    fn answer(&mut self, sent: bool) -> Result<Line> {
        for seconds in 1u64.. {
            // A process that it started may hold its output open after it has gone.
            let gone = !sent || seconds > 1 && self.child.try_wait()?.is_some();
            match self.lines.recv_timeout(Duration::from_secs(1)) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) if !gone => {}
                Err(_) => break,
            }
            if seconds == 10 && !self.answered {
                eprintln!("still waiting for a first answer: does the program flush each line?");
            }
        }
        match self.wait_briefly() {
            Some(status) => bail!("ended without answering ({status})"),
            None => bail!("closed its input or output without answering"),
        }
    }

    /// Gives it two seconds to end.
    fn wait_briefly(&mut self) -> Option<ExitStatus> {
        (0..400).find_map(|_| {
            std::thread::sleep(Duration::from_millis(5));
            self.child.try_wait().ok().flatten()
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // The end of its input asks it to stop.
        drop(self.child.stdin.take());
        if self.wait_briefly().is_none() && self.child.kill().is_ok() {
            _ = self.child.wait();
        }
    }
}
