//! What is remembered between runs: `rigscope.settings`, version 1.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::app::views::Choices;
use crate::formats::unicode::decode_text;
use crate::formats::{LoadSettings, files, pretty_json};

const VERSION: u64 = 1;
const MOST_RECENT: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct RigMemory {
    /// Empty for the sample.
    pub path: String,
    pub load: LoadSettings,
    pub choices: Choices,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Memory {
    /// `None` follows the system.
    pub light_theme: Option<bool>,
    pub recent: Vec<PathBuf>,
    pub rigs: Vec<RigMemory>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u64,
    #[serde(flatten)]
    memory: Memory,
}

#[derive(Default)]
pub(crate) struct Store {
    /// `None` when nothing may be written.
    file: Option<PathBuf>,
    pub memory: Memory,
    saved: Memory,
}

/// The settings file: in `RIGSCOPE_CONFIG_DIR`, or the system's folder for settings.
pub(crate) fn usual_file() -> Option<PathBuf> {
    let folder = std::env::var_os("RIGSCOPE_CONFIG_DIR")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::config_dir()?.join("rigscope")));
    Some(folder?.join("settings.json"))
}

fn key(rig: Option<&Path>) -> String {
    rig.map(|path| path.to_string_lossy().into_owned()).unwrap_or_default()
}

impl Store {
    /// Falls back to the defaults, with a notice. A file that cannot be used is never written over.
    pub fn open(file: Option<PathBuf>) -> (Self, Option<String>) {
        let Some(path) = file.clone().filter(|path| path.exists()) else {
            return (Self { file, ..Self::default() }, None);
        };
        let bytes = files::read(&path).unwrap_or_default();
        let text = decode_text(&bytes);
        if let Some(later) = serde_json::from_str::<serde_json::Value>(&text)
            .ok()
            .and_then(|stored| stored["version"].as_u64())
            .filter(|&version| version > VERSION)
        {
            return (
                Self::default(),
                Some(format!(
                    "{} is version {later}, from a later rigscope. The defaults are used, and nothing will be remembered.",
                    path.display()
                )),
            );
        }
        match serde_json::from_str::<Stored>(&text) {
            Ok(Stored { memory, .. }) => (Self { file, saved: memory.clone(), memory }, None),
            Err(error) => {
                let aside = (1..1000)
                    .map(|number| path.with_extension(format!("damaged-{number}.json")))
                    .find(|aside| !aside.exists())
                    .unwrap_or_default();
                let is_moved = std::fs::rename(&path, &aside).is_ok();
                let notice = format!(
                    "the saved settings are damaged ({error}), so the defaults are used. They are kept as {}.",
                    if is_moved { &aside } else { &path }.display()
                );
                (Self { file: file.filter(|_| is_moved), ..Self::default() }, Some(notice))
            }
        }
    }

    /// `None` is the sample.
    pub fn recall(&self, rig: Option<&Path>) -> RigMemory {
        self.memory.rigs.iter().find(|known| known.path == key(rig)).cloned().unwrap_or_default()
    }

    pub fn remember(&mut self, rig: Option<&Path>, load: &LoadSettings, choices: Choices) {
        // JSON cannot hold a path that is not Unicode, and one such path would spoil the whole file.
        let load = LoadSettings {
            clip_files: load.clip_files.iter().filter(|path| path.to_str().is_some()).cloned().collect(),
            ..load.clone()
        };
        let memory = RigMemory { path: key(rig), load, choices };
        match self.memory.rigs.iter_mut().find(|known| known.path == memory.path) {
            Some(known) => *known = memory,
            None => self
                .memory
                .rigs
                .extend((memory != RigMemory { path: key(rig), ..RigMemory::default() }).then_some(memory)),
        }
    }

    pub fn note_opened(&mut self, path: &Path) {
        self.memory.recent.retain(|known| known != path);
        self.memory.recent.splice(..0, path.to_str().map(PathBuf::from));
        self.memory.recent.truncate(MOST_RECENT);
    }

    /// The work of saving, if anything has changed. What another window has saved for other rigs is kept.
    pub fn take_changes(&mut self) -> Option<impl FnOnce() -> Result<()> + Send + use<>> {
        let file = self.file.clone().filter(|_| self.memory != self.saved)?;
        let (before, mut memory) = (std::mem::replace(&mut self.saved, self.memory.clone()), self.memory.clone());
        Some(move || {
            let on_disk = files::read(&file).ok().and_then(|bytes| serde_json::from_slice::<Stored>(&bytes).ok());
            for other in on_disk.into_iter().flat_map(|stored| stored.memory.rigs) {
                match memory.rigs.iter_mut().find(|own| own.path == other.path) {
                    Some(own) if before.rigs.contains(own) => *own = other,
                    Some(_) => {}
                    None => memory.rigs.push(other),
                }
            }
            // If the folder cannot be made, the write says so.
            let _ = file.parent().map(std::fs::create_dir_all);
            files::write(
                &file,
                pretty_json(&Stored { format: "rigscope.settings".into(), version: VERSION, memory }).as_bytes(),
            )
        })
    }
}
