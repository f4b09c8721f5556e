//! Which rigs a batch covers, and where each one's sole goes.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::formats::files::{file_stem, has_extension};
use crate::formats::folders::rigs_under;
use crate::formats::output::real_path;
use crate::problem::{FileProblem, ProgramProblem};
use crate::warning::SoleWarning;
use crate::{Error, Result, Warning};

/// One rig to bake.
#[derive(Clone, Debug)]
pub struct BakeTask {
    rig: PathBuf,
    output: Option<PathBuf>,
    /// Whether the batch was given a folder to write into, rather than a file.
    writes_into_folder: bool,
    /// Whether the rig was found by searching a folder, and not named itself.
    pub(super) was_found: bool,
}

impl BakeTask {
    /// The rig's file.
    pub fn rig(&self) -> &Path {
        &self.rig
    }

    /// Where its sole goes, if it is to be written.
    pub fn output(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// Makes the output's folder, if the batch was given one. A failure shows when the file is written.
    pub(super) fn make_output_folder(&self) {
        if self.writes_into_folder
            && let Some(folder) = self.output().and_then(Path::parent)
        {
            let _ = fs::create_dir_all(folder);
        }
    }
}

/// The rigs of a batch, each with an output of its own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BatchPlan {
    /// One for each rig, in the order of the inputs, or why the batch cannot be baked.
    pub tasks: Result<Vec<BakeTask>>,
    /// A warning for each output that was numbered because its name was taken. If the planning failed, these are
    /// the warnings from before the failure.
    pub warnings: Vec<Warning>,
}

impl BatchPlan {
    /// Plans a batch without writing anything. Each input is a rig, or a folder to search for rigs.
    ///
    /// `output` is a file, for a single rig, or a folder. In a folder, `hero.glb` becomes `hero.sole.json`, under
    /// the same subfolder that the rig was found in.
    pub fn new(inputs: &[PathBuf], output: Option<&Path>) -> Self {
        let mut warnings = Vec::new();
        let tasks = plan_tasks(inputs, output, &mut warnings);
        Self { tasks, warnings }
    }
}

/// Finds the rigs and gives each its output. Fails if a folder cannot be searched or has no rigs, if several rigs would
/// share one output file, or if an output would replace a rig.
fn plan_tasks(inputs: &[PathBuf], output: Option<&Path>, warnings: &mut Vec<Warning>) -> Result<Vec<BakeTask>> {
    let rigs = distinct_rigs(inputs)?;
    let is_batch = rigs.len() > 1 || inputs.iter().any(|input| input.is_dir());

    let mut folder = None;
    if let Some(output) = output {
        if names_folder(output) || (is_batch && could_be_new_folder(output)) {
            folder = Some(OutputFolder::new(output));
        } else if rigs.len() > 1 {
            return Err(Error::from(ProgramProblem::ManyRigsOneOutput { rig_count: rigs.len() }).in_file(output));
        }
    }

    let real_rig_paths: HashSet<&PathBuf> = rigs.iter().map(|rig| &rig.real_path).collect();
    let named_paths: HashSet<&PathBuf> = inputs.iter().collect();
    let mut tasks = Vec::new();
    for rig in &rigs {
        let target = match &mut folder {
            Some(folder) => Some(folder.reserve_output(rig, warnings)),
            None => output.map(Path::to_owned),
        };
        if let Some(target) = &target
            && real_rig_paths.contains(&real_path(target))
        {
            return Err(Error::from(FileProblem::WouldReplaceSource).in_file(target));
        }
        let writes_into_folder = folder.is_some();
        let was_found = !named_paths.contains(&rig.path);
        tasks.push(BakeTask { rig: rig.path.clone(), output: target, writes_into_folder, was_found });
    }
    Ok(tasks)
}

/// A rig that an input named, or that was found in an input's folder.
struct FoundRig {
    path: PathBuf,
    real_path: PathBuf,
    /// From the searched folder down to the rig; empty for a rig that was named itself.
    subfolder: PathBuf,
}

/// The rigs that the inputs name or contain. Each rig is listed once, however many inputs or links lead to it.
fn distinct_rigs(inputs: &[PathBuf]) -> Result<Vec<FoundRig>> {
    let mut rigs = Vec::new();
    let mut seen_real_paths = HashSet::new();
    for input in inputs {
        let paths = if input.is_dir() { rigs_under(input)? } else { vec![input.clone()] };
        for path in paths {
            let real_path = real_path(&path);
            let is_new = seen_real_paths.insert(real_path.clone());
            if is_new {
                let from_input = path.strip_prefix(input).ok();
                let subfolder = from_input.and_then(Path::parent).map(Path::to_owned).unwrap_or_default();
                rigs.push(FoundRig { path, real_path, subfolder });
            }
        }
    }
    Ok(rigs)
}

/// Whether `output` is an existing folder, or ends with a path separator.
fn names_folder(output: &Path) -> bool {
    output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator)
}

/// Whether `output` could be a folder that is yet to be made: it does not exist, and does not end in `.json`.
fn could_be_new_folder(output: &Path) -> bool {
    !output.exists() && !has_extension(output, "json")
}

/// Hands out paths in a folder, none of them twice.
struct OutputFolder<'a> {
    path: &'a Path,
    /// The paths handed out so far, in lower case, since some file systems ignore case.
    reserved: HashSet<String>,
}

impl<'a> OutputFolder<'a> {
    fn new(path: &'a Path) -> Self {
        Self { path, reserved: HashSet::new() }
    }

    /// Reserves and returns the rig's output, `NAME.sole.json`. If another rig has that path, the output is
    /// `NAME-2.sole.json` or the next free number, with a warning.
    fn reserve_output(&mut self, rig: &FoundRig, warnings: &mut Vec<Warning>) -> PathBuf {
        let folder = self.path.join(&rig.subfolder);
        let stem = file_stem(&rig.path);

        let mut output = folder.join(format!("{stem}.sole.json"));
        let mut number = 1;
        while !self.try_reserve(&output) {
            number += 1;
            output = folder.join(format!("{stem}-{number}.sole.json"));
        }

        if number > 1 {
            warnings.push(SoleWarning::OutputRenamed { rig: rig.path.clone(), output: output.clone() }.into());
        }
        output
    }

    /// Reserves a path. Returns false if it was reserved already.
    fn try_reserve(&mut self, output: &Path) -> bool {
        self.reserved.insert(output.to_string_lossy().to_lowercase())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;

    #[test]
    fn namesakes_are_numbered_whatever_their_case_and_a_repeated_rig_counts_once() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path();
        let first = folder.join("hero.glb");
        let namesake = folder.join("Hero.fbx");

        let plan = BatchPlan::new(&[first.clone(), namesake.clone(), first], Some(folder));

        let numbered = folder.join("Hero-2.sole.json");
        let outputs: Vec<PathBuf> = plan.tasks.unwrap().into_iter().filter_map(|task| task.output).collect();
        assert_eq!(outputs, [folder.join("hero.sole.json"), numbered.clone()]);
        assert_eq!(plan.warnings, [SoleWarning::OutputRenamed { rig: namesake, output: numbered }.into()]);
    }

    #[test]
    fn an_output_keeps_the_subfolder_that_its_rig_was_found_in() {
        let scratch = tempfile::tempdir().unwrap();
        let cast = scratch.path().join("cast");
        fs::create_dir_all(cast.join("animals")).unwrap();
        fs::write(cast.join("animals/fox.glb"), "").unwrap();
        let soles = scratch.path().join("soles");

        let tasks = BatchPlan::new(&[cast], Some(&soles)).tasks.unwrap();

        assert_eq!(tasks[0].output(), Some(soles.join("animals/fox.sole.json").as_path()));
        assert!(!soles.exists());
    }

    #[test]
    fn two_rigs_cannot_share_one_file() {
        let rigs = [PathBuf::from("hero.glb"), PathBuf::from("fox.glb")];

        let error = BatchPlan::new(&rigs, Some(Path::new("soles.json"))).tasks.unwrap_err();

        assert_eq!(*error.problem(), Problem::Program(ProgramProblem::ManyRigsOneOutput { rig_count: 2 }));
    }
}
