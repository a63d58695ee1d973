//! What all the agents of a society read.

use crate::intention::Frame;
use crate::plan::{Plan, Step};
use crate::{Program, Settings};

#[derive(Clone, Debug)]
pub(crate) struct Shared {
    pub settings: Settings,
    pub programs: Vec<Program>,
    pub now: u64,
}

impl Shared {
    /// A plan of one of the programs.
    #[inline]
    pub fn program_plan(&self, program: u32, plan: u32) -> &Plan {
        &self.programs[program as usize].0.plans[plan as usize]
    }

    /// The plan that a frame runs.
    #[inline]
    pub fn plan<'f>(&'f self, frame: &'f Frame) -> &'f Plan {
        match frame.learned_plan() {
            Some(plan) => plan,
            None => self.program_plan(frame.program, frame.plan),
        }
    }

    /// The step that a frame is at, unless its plan has ended.
    #[inline]
    pub fn step<'f>(&'f self, frame: &'f Frame) -> Option<&'f Step> {
        self.plan(frame).steps.get(frame.step as usize)
    }
}
