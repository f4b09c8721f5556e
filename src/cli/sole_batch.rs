//! Which rigs a `sole` command covers, and where each one's file goes.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::output;
use crate::formats::files::{file_name, file_stem, has_extension, refuse_to_replace};
use crate::{Error, ErrorKind, Result};

const RIG_EXTENSIONS: [&str; 4] = ["glb", "gltf", "vrm", "fbx"];

pub(super) struct Task {
    pub rig: PathBuf,
    pub output: Option<PathBuf>,
    writes_into_folder: bool,
}

impl Task {
    /// Makes the output's folder, if `-o` named one. A failure shows when the file is written.
    pub fn make_folder(&self) {
        if let Some(folder) = self.output.as_deref().and_then(Path::parent).filter(|_| self.writes_into_folder) {
            let _ = fs::create_dir_all(folder);
        }
    }
}

/// The rigs under a folder, in order. Hidden entries and links to folders are passed over.
fn search(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut found, mut pending) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = pending.pop() {
        let unreadable = |error: std::io::Error| {
            Error::new(ErrorKind::Io, format!("the folder cannot be read ({error})"), "Check its permissions.")
                .in_file(&folder)
        };
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            match entry.path() {
                path if file_name(&path).starts_with('.') => {}
                path if entry.file_type().is_ok_and(|kind| kind.is_dir()) => pending.push(path),
                path if RIG_EXTENSIONS.iter().any(|extension| has_extension(&path, extension)) => found.push(path),
                _ => {}
            }
        }
    }
    if found.is_empty() {
        return Err(Error::setting(
            "the folder holds no .glb, .gltf, .vrm or .fbx file",
            "Name the rigs themselves, or another folder.",
        )
        .in_file(folder));
    }
    found.sort();
    Ok(found)
}

/// Each rig once, with an output of its own: `hero.glb` in a folder becomes `hero.sole.json`, in
/// the subfolder that it was found in.
pub(super) fn plan(inputs: &[PathBuf], output: Option<&Path>) -> Result<Vec<Task>> {
    let (mut rigs, mut seen) = (Vec::new(), HashSet::new());
    for input in inputs {
        for rig in if input.is_dir() { search(input)? } else { vec![input.clone()] } {
            let subfolder = rig.strip_prefix(input).ok().and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
            if seen.insert(fs::canonicalize(&rig).unwrap_or_else(|_| rig.clone())) {
                rigs.push((rig, subfolder));
            }
        }
    }
    let is_batch = rigs.len() > 1 || inputs.iter().any(|input| input.is_dir());
    let names_folder = |output: &Path| output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator);
    let folder = output
        .filter(|&output| names_folder(output) || (is_batch && !output.exists() && !has_extension(output, "json")));
    if let Some(file) = output.filter(|_| folder.is_none() && rigs.len() > 1) {
        return Err(Error::setting(format!("{} rigs cannot be written to one file", rigs.len()), "Give -o a folder.")
            .in_file(file));
    }

    // Compared without case, since some file systems ignore it.
    let (mut taken, mut tasks) = (HashSet::new(), Vec::new());
    for (rig, subfolder) in &rigs {
        let in_folder = |folder: &Path| {
            let stems = [file_stem(rig)].into_iter().chain((2..).map(|number| format!("{}-{number}", file_stem(rig))));
            let mut targets = stems.map(|stem| folder.join(subfolder).join(format!("{stem}.sole.json"))).enumerate();
            let (tries, target) = targets.find(|(_, target)| taken.insert(target.to_string_lossy().to_lowercase()))?;
            if tries > 0 {
                output::warn(&format!(
                    "{} shares its name with another rig, so its output is {}",
                    rig.display(),
                    target.display()
                ));
            }
            Some(target)
        };
        let output = folder.and_then(in_folder).or(output.map(Path::to_owned));
        output.as_deref().map(|target| refuse_to_replace(target, rigs.iter().map(|(rig, _)| rig))).transpose()?;
        tasks.push(Task { rig: rig.clone(), output, writes_into_folder: folder.is_some() });
    }
    Ok(tasks)
}
