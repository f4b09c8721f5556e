//! The rigs on disk that are timed.

use std::path::PathBuf;

use rigscope::formats::{LoadSettings, RigFile};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/mannequin.glb");

pub struct TimedRig {
    /// The file's name.
    pub name: String,
    pub path: PathBuf,
}

impl TimedRig {
    fn new(path: PathBuf) -> Self {
        Self { name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), path }
    }

    pub fn open(&self) -> RigFile {
        RigFile::open(&self.path, &LoadSettings::default()).unwrap()
    }
}

/// The sample, and those that `RIGSCOPE_RIGS` lists.
pub fn timed_rigs() -> Vec<TimedRig> {
    let mut rigs = vec![TimedRig::new(SAMPLE.into())];
    if let Some(list) = std::env::var_os("RIGSCOPE_RIGS") {
        rigs.extend(std::env::split_paths(&list).map(TimedRig::new));
    }
    rigs
}
