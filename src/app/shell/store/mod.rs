//! One window's remembered settings. It writes only what it has changed, so that windows keep each other's settings.

mod file;
mod merge;
mod settings;
mod window_memory;

use std::path::{Path, PathBuf};

pub(super) use self::file::settings_file;
use self::merge::{merge_rig, merge_settings};
use self::settings::{RigMemory, Settings};
pub(super) use self::window_memory::{PanelSizes, WindowSize};
use crate::Result;
use crate::app::views::Choices;
use crate::formats::LoadSettings;
use crate::warning::ProgramWarning;

/// The settings, and the file that they are kept in. The default store keeps nothing.
///
/// Where a method takes a rig's path, `None` is the sample.
#[derive(Default)]
pub(super) struct Store {
    pub settings: Settings,
    /// `None` when nothing may be written.
    file: Option<PathBuf>,
    /// The settings as they were last read or written.
    last_saved: Settings,
    /// The files that have been opened since then, in order.
    newly_opened: Vec<PathBuf>,
}

/// A store as it was found at start-up.
pub(super) struct LoadedStore {
    pub store: Store,
    /// What was wrong with the saved settings, if anything.
    pub notice: Option<ProgramWarning>,
}

impl Store {
    /// Reads `file`. One that is damaged, unreadable or from a later version is never written over.
    pub fn load(file: Option<PathBuf>) -> LoadedStore {
        let found = file.as_deref().map(file::read).unwrap_or_default();
        let store = Self {
            file: if found.must_be_kept { None } else { file },
            last_saved: found.settings.clone(),
            settings: found.settings,
            newly_opened: Vec::new(),
        };
        LoadedStore { store, notice: found.notice }
    }

    /// What this window remembers for a rig, or the defaults.
    pub fn recall(&self, rig: Option<&Path>) -> RigMemory {
        self.settings.rig(&stored_path(rig))
    }

    /// The same, with what other windows have saved for that rig since. No write of this store may be under way.
    pub fn recall_latest(&self, rig: Option<&Path>) -> RigMemory {
        self.merged_with(&self.saved_settings(), &stored_path(rig))
    }

    /// Makes [`Self::recall_latest`] this window's own memory of a rig, for a rig that is being opened.
    pub fn catch_up(&mut self, rig: Option<&Path>) {
        let path = stored_path(rig);
        let saved = self.saved_settings();
        if let Some(saved_rig) = saved.find_rig(&path) {
            self.settings.set_rig(self.merged_with(&saved, &path));
            self.last_saved.set_rig(saved_rig.clone());
        }
    }

    pub fn remember_load(&mut self, rig: Option<&Path>, load: &LoadSettings) {
        let mut load = load.clone();
        load.clip_files.retain(|path| fits_json(path));
        load.bone_map.take_if(|path| !fits_json(path));
        self.settings.set_rig(RigMemory { load, ..self.recall(rig) });
    }

    pub fn remember_choices(&mut self, rig: Option<&Path>, choices: Choices) {
        self.settings.set_rig(RigMemory { choices, ..self.recall(rig) });
    }

    /// Puts a file first in the recent list.
    pub fn add_recent(&mut self, path: &Path) {
        if fits_json(path) {
            self.settings.add_recent(path);
            self.newly_opened.push(path.to_owned());
        }
    }

    /// The changes to write, if there are any and the store has a file. They count as saved from this call on, even if
    /// the write then fails.
    pub fn take_changes(&mut self) -> Option<Changes> {
        if self.settings == self.last_saved {
            return None;
        }
        let file = self.file.clone()?;
        let before = std::mem::replace(&mut self.last_saved, self.settings.clone());
        Some(Changes { file, before, after: self.settings.clone(), opened: std::mem::take(&mut self.newly_opened) })
    }

    fn saved_settings(&self) -> Settings {
        self.file.as_deref().and_then(file::peek).unwrap_or_default()
    }

    fn merged_with(&self, saved: &Settings, path: &str) -> RigMemory {
        merge_rig(&self.last_saved.rig(path), &self.settings.rig(path), saved.find_rig(path))
    }
}

/// Changes that wait to be written.
pub(super) struct Changes {
    file: PathBuf,
    /// This window's settings as they were last read or written.
    before: Settings,
    after: Settings,
    opened: Vec<PathBuf>,
}

impl Changes {
    /// Makes these changes to the file as it is now. Returns a notice if something was wrong with it.
    pub fn write(self) -> Result<Option<ProgramWarning>> {
        file::update(&self.file, |saved| {
            let mut merged = merge_settings(&self.before, &self.after, saved);
            for path in &self.opened {
                merged.add_recent(path);
            }
            merged
        })
    }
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
    use serde_json::Value;

    use super::*;
    use crate::cloth::Region;
    use crate::formats::Size;
    use crate::sole::Method;

    #[test]
    fn version_one_settings_open_whole() {
        let version_one = include_str!("../../../../tests/fixtures/settings-v1.json");
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        std::fs::write(&path, version_one).unwrap();

        let LoadedStore { store, notice } = Store::load(Some(path.clone()));

        assert_eq!(notice, None);
        let hero = store.recall(Some(Path::new("hero.glb")));
        assert_eq!(hero.load.size, Size::Height(1.75));
        assert_eq!(hero.choices.sole.settings.method, Method::Fitted);
        assert_eq!(hero.choices.sections.palette, Some(12));

        let on_disk: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let written_again = serde_json::to_value(&store.settings).unwrap();
        assert_holds_all_of(&written_again["rigs"], &on_disk["rigs"]);
        assert_eq!(hero.choices.cloth.region(), Region::All, "its pinned band should still be in use");
    }

    /// Asserts that `written` has every value of `stored`. Its objects may have more keys.
    fn assert_holds_all_of(written: &Value, stored: &Value) {
        match stored {
            Value::Object(fields) => {
                for (key, value) in fields {
                    assert_holds_all_of(written.get(key).expect(key), value);
                }
            }
            Value::Array(items) => {
                assert_eq!(written.as_array().unwrap().len(), items.len());
                for (index, item) in items.iter().enumerate() {
                    assert_holds_all_of(&written[index], item);
                }
            }
            _ => assert_eq!(written, stored),
        }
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

    #[test]
    fn two_windows_keep_each_others_settings_even_of_one_rig() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        let hero = Some(Path::new("hero.glb"));
        let mut first = Store::load(Some(path.clone())).store;
        let mut second = Store::load(Some(path.clone())).store;

        let mut fitted = Choices::default();
        fitted.sole.settings.method = Method::Fitted;
        first.remember_choices(hero, fitted);
        first.remember_load(hero, &LoadSettings { level_of_detail: Some(1), ..LoadSettings::default() });
        first.settings.light_theme = Some(true);
        first.add_recent(Path::new("hero.glb"));
        first.take_changes().unwrap().write().unwrap();
        assert_eq!(second.recall_latest(hero).load.level_of_detail, Some(1));

        let mut coarser = Choices::default();
        coarser.sole.settings.tolerance_mm = 2.0;
        second.remember_choices(hero, coarser);
        second.add_recent(Path::new("fox.glb"));
        second.take_changes().unwrap().write().unwrap();

        let later = Store::load(Some(path)).store;
        let memory = later.recall(hero);
        assert_eq!(memory.choices.sole.settings.method, Method::Fitted);
        assert_eq!(memory.choices.sole.settings.tolerance_mm, 2.0);
        assert_eq!(memory.load.level_of_detail, Some(1));
        assert_eq!(later.settings.light_theme, Some(true));
        assert_eq!(later.settings.recent, [Path::new("fox.glb"), Path::new("hero.glb")]);
    }

    #[test]
    fn settings_that_a_later_version_saved_meanwhile_are_not_written_over() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        let mut store = Store::load(Some(path.clone())).store;
        std::fs::write(&path, r#"{ "version": 2 }"#).unwrap();

        store.settings.light_theme = Some(true);
        let notice = store.take_changes().unwrap().write().unwrap();

        assert!(matches!(notice, Some(ProgramWarning::SettingsFromLaterVersion { version: 2, .. })));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), r#"{ "version": 2 }"#);
    }
}
