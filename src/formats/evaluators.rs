//! The sole evaluators: source files that a game includes to evaluate a sole file.

use std::path::Path;

use super::files;
use super::output::{self, Content};
use crate::warning::FileWarning;
use crate::{Result, Warning};

/// Each evaluator's file name and source.
const EVALUATORS: [(&str, &str); 2] = [
    ("RigscopeSole.cs", include_str!("../../assets/unity/RigscopeSole.cs")),
    ("rigscope-sole.mjs", include_str!("../../assets/three/rigscope-sole.mjs")),
];

/// Saves the evaluators beside a sole file. An existing file with different contents may have been edited, so it is
/// left alone, with a warning.
pub(crate) fn save_evaluators(sole_file: &Path) -> Result<Vec<Warning>> {
    let mut warnings = Vec::new();
    for (name, source) in EVALUATORS {
        let target = sole_file.with_file_name(name);
        if !target.exists() {
            output::write(&target, Content::Other, source.as_bytes())?;
        } else if files::read(&target)? != source.as_bytes() {
            warnings.push(FileWarning::EvaluatorKept { file: name }.into());
        }
    }
    Ok(warnings)
}
