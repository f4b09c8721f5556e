//! `rigscope sample`.

use super::Outcome;
use super::arguments::SampleArguments;
use super::destination::deliver;
use super::output::say;
use crate::Result;
use crate::formats::SAMPLE_GLB;
use crate::formats::output::Content;
use crate::text::counted;

pub(super) fn run(arguments: &SampleArguments) -> Result<Outcome> {
    if let Some(target) = &arguments.output {
        deliver(target, Content::Glb, [], SAMPLE_GLB)?;
    }
    say(&format!("The built-in mannequin: a GLB of {}", counted(SAMPLE_GLB.len(), "byte")));
    Ok(Outcome::Done)
}
