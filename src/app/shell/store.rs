//! What is remembered between runs: `rigscope.settings`, version 1.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::app::views::Choices;
use crate::formats::unicode::decode_text;
use crate::formats::{LoadSettings, files, pretty_json};
use crate::warning::ProgramWarning;

const FORMAT: &str = "rigscope.settings";
const VERSION: u64 = 1;

/// As many as fit in a menu that is read at a glance.
const MAX_RECENT_FILES: usize = 10;

/// What is remembered for one rig.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct RigMemory {
    /// Empty for the sample.
    pub path: String,
    pub load: LoadSettings,
    /// The views' settings.
    pub choices: Choices,
}

impl RigMemory {
    fn is_at_defaults(&self) -> bool {
        self.load == LoadSettings::default() && self.choices == Choices::default()
    }
}

/// Everything that is remembered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Settings {
    /// `None` follows the system.
    pub light_theme: Option<bool>,
    /// The files opened last, newest first.
    pub recent: Vec<PathBuf>,
    pub rigs: Vec<RigMemory>,
}

/// The settings file's contents. The names of this type and of `RigMemory` appear in serde's message about a damaged
/// file, so renaming either changes that notice.
#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u64,
    #[serde(flatten)]
    settings: Settings,
}

/// The settings, and the file that they are kept in. The default store keeps nothing.
#[derive(Default)]
pub(super) struct Store {
    pub settings: Settings,
    /// `None` when nothing may be written.
    file: Option<PathBuf>,
    /// The settings as they were last read or written.
    last_saved: Settings,
}

/// A store as it was found at start-up.
pub(super) struct LoadedStore {
    pub store: Store,
    /// Why the saved settings are not used, if they are not.
    pub notice: Option<ProgramWarning>,
}

/// The settings file: in `RIGSCOPE_CONFIG_DIR`, or the system's folder for settings.
pub(super) fn settings_file() -> Option<PathBuf> {
    let folder = match std::env::var_os("RIGSCOPE_CONFIG_DIR") {
        Some(folder) => PathBuf::from(folder),
        None => dirs::config_dir()?.join("rigscope"),
    };
    Some(folder.join("settings.json"))
}

impl Store {
    fn new(file: Option<PathBuf>, settings: Settings) -> Self {
        Self { last_saved: settings.clone(), settings, file }
    }

    /// Reads `file`. A missing file gives the defaults. So does a file that is damaged, unreadable or from a later
    /// version, with a notice; such a file is never written over.
    pub fn load(file: Option<PathBuf>) -> LoadedStore {
        let path = match file {
            Some(path) if path.exists() => path,
            _ => return LoadedStore { store: Self::new(file, Settings::default()), notice: None },
        };
        let bytes = files::read(&path).unwrap_or_default();
        let text = decode_text(&bytes);

        if let Some(version) = stated_version(&text)
            && version > VERSION
        {
            let notice = ProgramWarning::SettingsFromLaterVersion { file: path, version };
            return LoadedStore { store: Self::default(), notice: Some(notice) };
        }

        match serde_json::from_str::<Stored>(&text) {
            Ok(stored) => LoadedStore { store: Self::new(Some(path), stored.settings), notice: None },
            Err(damage) => set_aside(path, &damage),
        }
    }

    /// What is remembered for a rig, or the defaults. `None` is the sample.
    pub fn recall(&self, rig: Option<&Path>) -> RigMemory {
        let path = stored_path(rig);
        let known = self.settings.rigs.iter().find(|known| known.path == path);
        known.cloned().unwrap_or_default()
    }

    /// Replaces what is remembered for a rig; `None` is the sample. A rig gets no entry until one of its settings
    /// differs from the default.
    pub fn remember(&mut self, rig: Option<&Path>, load: &LoadSettings, choices: Choices) {
        let mut load = load.clone();
        load.clip_files.retain(|path| fits_json(path));
        let memory = RigMemory { path: stored_path(rig), load, choices };

        let rigs = &mut self.settings.rigs;
        if let Some(known) = rigs.iter_mut().find(|known| known.path == memory.path) {
            *known = memory;
        } else if !memory.is_at_defaults() {
            rigs.push(memory);
        }
    }

    /// Puts a file first in the recent list.
    pub fn add_recent(&mut self, path: &Path) {
        let recent = &mut self.settings.recent;
        recent.retain(|known| known != path);
        if fits_json(path) {
            recent.insert(0, path.to_owned());
        }
        recent.truncate(MAX_RECENT_FILES);
    }

    /// The settings to write, if they have changed and the store has a file. They count as saved from this call on,
    /// even if the write then fails.
    pub fn take_changes(&mut self) -> Option<Changes> {
        if self.settings == self.last_saved {
            return None;
        }
        let file = self.file.clone()?;
        let before = std::mem::replace(&mut self.last_saved, self.settings.clone());
        Some(Changes { file, before, after: self.settings.clone() })
    }
}

/// Settings that wait to be written.
pub(super) struct Changes {
    file: PathBuf,
    /// This window's settings as they were last read or written.
    before: Settings,
    after: Settings,
}

impl Changes {
    /// Writes the file. What another window has saved for other rigs is kept.
    pub fn write(mut self) -> Result<()> {
        for saved_rig in rigs_on_disk(&self.file) {
            self.merge(saved_rig);
        }

        if let Some(folder) = self.file.parent() {
            // If the folder cannot be made, the write says so.
            let _ = std::fs::create_dir_all(folder);
        }
        let stored = Stored { format: FORMAT.into(), version: VERSION, settings: self.after };
        files::write(&self.file, pretty_json(&stored).as_bytes())
    }

    /// Merges one rig's entry from the file into the settings to write. The file's entry wins, unless this window has
    /// changed that rig's settings since it last read or wrote them.
    fn merge(&mut self, saved_rig: RigMemory) {
        let Some(own) = self.after.rigs.iter_mut().find(|own| own.path == saved_rig.path) else {
            self.after.rigs.push(saved_rig);
            return;
        };
        let is_unchanged_here = self.before.rigs.contains(own);
        if is_unchanged_here {
            *own = saved_rig;
        }
    }
}

/// The rigs' entries in the settings file. The list is empty if the file cannot be read.
fn rigs_on_disk(file: &Path) -> Vec<RigMemory> {
    let Ok(bytes) = files::read(file) else { return Vec::new() };
    let Ok(stored) = serde_json::from_slice::<Stored>(&bytes) else { return Vec::new() };
    stored.settings.rigs
}

/// The version that a settings file states, whatever else it holds.
fn stated_version(text: &str) -> Option<u64> {
    let json: serde_json::Value = serde_json::from_str(text).ok()?;
    json["version"].as_u64()
}

/// Renames a damaged file to `settings.damaged-N.json`, and returns a store with the defaults. If the file cannot be
/// renamed, that store writes nothing.
fn set_aside(path: PathBuf, damage: &serde_json::Error) -> LoadedStore {
    /// The search for a free name gives up after this many.
    const MAX_DAMAGED_FILES: u32 = 999;

    let mut names = (1..=MAX_DAMAGED_FILES).map(|number| path.with_extension(format!("damaged-{number}.json")));
    // With no free name the path is empty, and so the rename fails.
    let free_name = names.find(|name| !name.exists()).unwrap_or_default();
    let is_renamed = std::fs::rename(&path, &free_name).is_ok();

    let kept_as = if is_renamed { free_name } else { path.clone() };
    let notice = ProgramWarning::SettingsDamaged { reason: damage.to_string(), kept_as };
    let store = if is_renamed { Store::new(Some(path), Settings::default()) } else { Store::default() };
    LoadedStore { store, notice: Some(notice) }
}

/// The text that a rig is remembered under, which is empty for the sample.
fn stored_path(rig: Option<&Path>) -> String {
    match rig {
        Some(path) => path.to_string_lossy().into_owned(),
        None => String::new(),
    }
}

/// Whether a path is valid Unicode. JSON cannot hold any other path, and one such path would spoil the whole file.
fn fits_json(path: &Path) -> bool {
    path.to_str().is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::Size;
    use crate::sole::Method;

    #[test]
    fn version_one_settings_open_whole() {
        let version_one = include_str!("../../../tests/fixtures/settings-v1.json");
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        std::fs::write(&path, version_one).unwrap();

        let LoadedStore { store, notice } = Store::load(Some(path.clone()));

        assert_eq!(notice, None);
        let hero = store.recall(Some(Path::new("hero.glb")));
        assert_eq!(hero.load.size, Size::Height(1.75));
        assert_eq!(hero.choices.sole.settings.method, Method::Fitted);
        assert_eq!(hero.choices.sections.palette, Some(12));

        let on_disk: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let written_again = serde_json::to_value(&store.settings).unwrap();
        assert_eq!(written_again["rigs"], on_disk["rigs"]);
    }

    #[test]
    fn damaged_settings_are_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        std::fs::write(&path, "{ \"rigs\": [").unwrap();

        let LoadedStore { store, notice } = Store::load(Some(path.clone()));

        assert!(store.settings.rigs.is_empty());
        assert!(matches!(notice, Some(ProgramWarning::SettingsDamaged { .. })));
        assert!(path.with_extension("damaged-1.json").exists());
    }
}
