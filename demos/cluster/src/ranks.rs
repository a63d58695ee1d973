//! The messages between ranks. They are JSON with no bare floating-point numbers, so different
//! machines agree on every bit.

use std::time::Duration;

use anyhow::{Result, anyhow};
use mpi::Rank;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::program::Program;
use crate::session::{Evaluator, Question, Tell};

/// A candidate to evaluate, or `None` to stop.
type Job = Option<Question>;
/// An id and the bits of its numbers, which may be NaN, or what went wrong.
type Answer = Result<(u64, Vec<u64>), String>;

fn send(world: &SimpleCommunicator, rank: Rank, message: &impl Serialize) -> Result<()> {
    world.process_at_rank(rank).send(&serde_json::to_vec(message)?[..]);
    Ok(())
}

/// Waits for a message. MPI's own wait spins, which would take a core from the tuned program.
fn receive<T: DeserializeOwned>(world: &SimpleCommunicator) -> Result<(T, Rank)> {
    let mut pause = Duration::from_micros(10);
    loop {
        if let Some((message, status)) = world.any_process().immediate_matched_probe() {
            let (bytes, _) = mpi::point_to_point::MatchedReceiveVec::matched_receive_vec::<u8>((
                message, status,
            ));
            return Ok((serde_json::from_slice(&bytes)?, status.source_rank()));
        }
        std::thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(2));
    }
}

/// Answers rank 0's jobs until it has no more.
pub fn serve(world: &SimpleCommunicator, mut program: Program<'_>) -> Result<()> {
    while let (Some(question), _) = receive::<Job>(world)? {
        let answer: Answer = match program.ask(&question.line) {
            Ok(numbers) => Ok((question.id, numbers.into_iter().map(f64::to_bits).collect())),
            Err(error) => Err(format!("{error:#}")),
        };
        send(world, 0, &answer)?;
    }
    Ok(())
}

/// The other ranks, as rank 0 sees them. They are told to stop when this is dropped.
pub struct Workers<'a>(pub &'a SimpleCommunicator);

impl Evaluator for Workers<'_> {
    fn evaluate(&mut self, questions: &[Question], tell: Tell<'_>) -> Result<()> {
        let world = self.0;
        let mut jobs = questions.iter();
        let mut busy = 0;
        let mut outcome = Ok(());
        for (rank, job) in (1..world.size()).zip(&mut jobs) {
            send(world, rank, &Some(job))?;
            busy += 1;
        }
        // After a failure no job goes out, but those under way are still collected.
        while busy > 0 {
            let (answer, rank) = receive::<Answer>(world)?;
            match jobs.next().filter(|_| outcome.is_ok() && answer.is_ok()) {
                Some(job) => send(world, rank, &Some(job))?,
                None => busy -= 1,
            }
            let answer = answer.map_err(|cause| anyhow!("on rank {rank}, {cause}"));
            outcome = outcome.and(answer.and_then(|(id, bits)| {
                tell(id, &Vec::from_iter(bits.into_iter().map(f64::from_bits)))
            }));
        }
        outcome
    }
}

impl Drop for Workers<'_> {
    fn drop(&mut self) {
        for rank in 1..self.0.size() {
            _ = send(self.0, rank, &Job::None);
        }
    }
}
