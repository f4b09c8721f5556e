//! The command line. It also starts the window.

mod arguments;
mod cloth;
mod info;
mod output;
mod pose;
mod sample;
mod sections;
mod sole;
mod sole_batch;
mod table;
mod window;

use std::process::ExitCode;

use clap::Parser;

use self::arguments::{Arguments, Command};

/// How a command ended. Wrong usage, status 2, ends the process while the arguments are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Done = 0,
    Failed = 1,
    OverMaxError = 3,
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        Self::from(outcome as u8)
    }
}

/// Runs the program on the process's own arguments.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match &arguments.command {
        None => window::open(arguments.rig.as_deref(), &arguments.load),
        Some(Command::Info(arguments)) => info::run(arguments),
        Some(Command::Pose(arguments)) => pose::run(arguments),
        Some(Command::Sole(arguments)) => sole::run(arguments),
        Some(Command::Sections(arguments)) => sections::run(arguments),
        Some(Command::Cloth(arguments)) => cloth::run(arguments),
        Some(Command::Sample(arguments)) => sample::run(arguments),
        Some(Command::Screenshot(arguments)) => window::screenshot(arguments),
    };

    match outcome {
        Ok(outcome) => outcome.into(),
        Err(error) => {
            output::error(&error);
            Outcome::Failed.into()
        }
    }
}
