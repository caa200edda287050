//! Keeps what the grader, the machine or confinement did from costing a student points.

use super::{Fault, Finding, Stretch, Verdict, screen};
use crate::language::{Diagnosis, Obstacle};
use crate::run::{RunError, Turn};
use crate::submission::Source;

/// What stopped a failed run, unless the program did: going by the finding's error, and else by what the program
/// wrote to standard error. The finding comes back with the obstacle as its fault.
pub fn obstructed(finding: &Finding, turns: &[Turn], source: &Source) -> Option<Finding> {
    let diagnosed = finding.diagnosis.as_ref().and_then(|diagnosis| {
        let obstacle = Obstacle::of_system_error(&diagnosis.error, &source.files).or(diagnosis.obstacle.clone())?;
        Some((obstacle, diagnosis.clone()))
    });
    let reported = || {
        turns.iter().find_map(|turn| {
            screen(&turn.stderr).lines().find_map(|line| {
                let error = Stretch::start_of(line).text;
                Some((Obstacle::of_system_error(line, &source.files)?, Diagnosis { error, ..Diagnosis::default() }))
            })
        })
    };
    // A program that catches the error of a missing package, and gives up before it reads.
    let caught = || {
        let [only] = turns else { return None };
        let diagnosis = source.language.explain(&screen(&only.stderr), &source.files)?;
        Some((diagnosis.obstacle.clone().filter(|it| matches!(it, Obstacle::MissingPackage(_)))?, diagnosis))
    };
    let (obstacle, diagnosis) = diagnosed.or_else(reported).or_else(caught)?;
    Some(Finding { given: finding.given.clone(), diagnosis: Some(diagnosis), ..Fault::Obstructed(obstacle).into() })
}

impl Verdict {
    /// A failure stays one only if it is the program's own. `turns` are those of the run, if there was one.
    pub(super) fn blamed(self, turns: &[Turn], source: &Source) -> Self {
        let finding = self.finding.as_deref().filter(|_| !self.passed());
        finding.and_then(|finding| obstructed(finding, turns, source)).map_or(self, Self::review)
    }

    pub fn obstacle(&self) -> Option<&Obstacle> {
        if let Some(Fault::Obstructed(obstacle)) = self.fault() { Some(obstacle) } else { None }
    }

    /// Whether it would count against a program, and so must be confirmed.
    pub fn is_adverse(&self) -> bool {
        self.status == super::Status::Fail || self.obstacle().is_some()
    }

    /// The fault of the grader or the machine that it shows. No person can settle that, so there is no grade.
    pub fn breakdown(&self) -> Option<RunError> {
        match self.fault()? {
            Fault::Obstructed(Obstacle::DiskFull) => Some(RunError::DiskFull),
            Fault::Obstructed(Obstacle::LauncherCrashed) => Some(RunError::LauncherCrashed),
            // The grader's own limits are reported as such, so this is the kernel short of memory.
            Fault::Crashed { signal: Some(libc::SIGKILL) } => Some(RunError::Starved),
            _ => None,
        }
    }
}
