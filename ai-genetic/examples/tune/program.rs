//! The tuned program: a line of genes in, a line of scores out.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use ai_genetic::Direction;
use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::arguments::Arguments;
use crate::session::{Evaluator, Question, Tell};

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

    /// Sends a line, and gives the objectives and then the constraints of the answer.
    pub fn ask(&mut self, question: &str) -> Result<Vec<f64>> {
        let name = self.arguments.command[0].display();
        let running = match &mut self.running {
            Some(running) => running,
            none => none.insert(
                Running::start(self.arguments).with_context(|| format!("cannot start `{name}`"))?,
            ),
        };
        running.ask(question, self.arguments).map_err(|cause| anyhow!("`{name}` {cause}"))
    }

    /// Asks the program to exit, without waiting for it.
    pub fn close_input(&mut self) {
        if let Some(running) = &mut self.running {
            running.child.stdin = None;
        }
    }
}

impl Evaluator for Program<'_> {
    fn evaluate(&mut self, questions: &[Question], tell: Tell<'_>) -> Result<()> {
        for question in questions {
            tell(question.id, &self.ask(&question.line)?)?;
        }
        Ok(())
    }
}

/// The numbers of an answer. A lone `nan` stands for all of them.
fn parse(line: &str, arguments: &Arguments) -> Result<Vec<f64>> {
    let length = arguments.answer_length();
    let numbers = match line.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>() {
        Ok(numbers) if numbers.len() == length => numbers,
        Ok(numbers) if numbers.len() == 1 && numbers[0].is_nan() => vec![f64::NAN; length],
        _ if length == 1 => bail!("printed {}, which is not one number", quoted(line)),
        _ => bail!("printed {}, which is not {length} numbers with spaces between", quoted(line)),
    };
    for (&number, objective) in numbers.iter().zip(&arguments.objectives) {
        let minimised = objective.direction == Direction::Minimise;
        let unbeatable = if minimised { f64::NEG_INFINITY } else { f64::INFINITY };
        ensure!(number != unbeatable, "printed {}, which nothing can beat", quoted(line));
    }
    Ok(numbers)
}

/// Passes on each line that is not blank, so that the main thread can wait with a timeout.
fn forward(output: ChildStdout, lines: &SyncSender<Line>) {
    let mut output = BufReader::new(output);
    let mut bytes = Vec::new();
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
        let mut child = command.spawn()?;
        let (sender, lines) = sync_channel(1);
        let output = child.stdout.take().context("it has no output")?;
        std::thread::spawn(move || forward(output, &sender));
        Ok(Self { child, lines, answered: false })
    }

    fn ask(&mut self, question: &str, arguments: &Arguments) -> Result<Vec<f64>> {
        // An extra line would be taken as the next genome's score, and shift all the later ones.
        if let Ok((line, _)) = self.lines.try_recv() {
            bail!("printed {} unasked; it must print one line for each genome", quoted(&line));
        }
        let input = self.child.stdin.as_mut().context("has no input")?;
        // If it has died, what it printed and how it ended say more than a broken pipe.
        let sent = input.write_all(question.as_bytes()).is_ok();
        let (line, more) = self.answer(sent)?;
        ensure!(line.len() <= MAX_LINE, "printed a line of over {MAX_LINE} bytes");
        let numbers = parse(&line, arguments)?;
        ensure!(!more, "printed more unasked; it must print one line for each genome");
        ensure!(sent, "stopped reading its input");
        self.answered = true;
        Ok(numbers)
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

    /// Waits up to two seconds for the program to exit.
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
