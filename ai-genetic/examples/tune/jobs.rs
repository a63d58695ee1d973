//! Several copies of the program at once, each served by a thread.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::channel;

use anyhow::{Context, Result};

use crate::arguments::Arguments;
use crate::program::Program;
use crate::session::{Evaluator, Question, Tell};

/// As many copies as `--jobs` asks for. Each starts when it is first needed.
pub struct Jobs<'a>(Vec<Program<'a>>);

impl<'a> Jobs<'a> {
    pub fn new(arguments: &'a Arguments) -> Self {
        Self((0..arguments.jobs).map(|_| Program::new(arguments)).collect())
    }
}

impl Evaluator for Jobs<'_> {
    fn evaluate(&mut self, questions: &[Question], tell: Tell<'_>) -> Result<()> {
        if let [only] = &mut self.0[..] {
            return only.evaluate(questions, tell);
        }
        let next = &AtomicUsize::new(0);
        let hand_out_no_more = || next.store(questions.len(), Ordering::Relaxed);
        std::thread::scope(|scope| {
            let (sender, answers) = channel();
            for program in self.0.iter_mut().take(questions.len()) {
                let sender = sender.clone();
                let serve = move || {
                    while let Some(question) = questions.get(next.fetch_add(1, Ordering::Relaxed)) {
                        let answer = program.ask(&question.line);
                        if answer.is_err() {
                            hand_out_no_more();
                        }
                        _ = sender.send((question.id, answer));
                    }
                };
                std::thread::Builder::new()
                    .spawn_scoped(scope, serve)
                    .context("too many --jobs")?;
            }
            drop(sender);
            // After a failure, the answers that are under way are still collected.
            let mut outcome = Ok(());
            for (id, answer) in answers {
                outcome = outcome.and(answer.and_then(|numbers| tell(id, &numbers)));
                if outcome.is_err() {
                    hand_out_no_more();
                }
            }
            outcome
        })
    }
}

impl Drop for Jobs<'_> {
    /// Asks every copy to end before it waits for any.
    fn drop(&mut self) {
        for program in &mut self.0 {
            program.close_input();
        }
    }
}
