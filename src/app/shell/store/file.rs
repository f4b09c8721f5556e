//! The settings file: `rigscope.settings`, version 1. Several windows may share it.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::settings::Settings;
use crate::Result;
use crate::formats::output::{self, Content};
use crate::formats::{files, pretty_json};
use crate::warning::ProgramWarning;

const FORMAT: &str = "rigscope.settings";
const VERSION: u64 = 1;

/// The file's contents. The names of this type and of `RigMemory` appear in serde's message about a damaged file, so
/// renaming either changes that notice.
#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u64,
    #[serde(flatten)]
    settings: Settings,
}

/// What reading the file gave.
#[derive(Default)]
pub(super) struct Found {
    pub settings: Settings,
    /// Whether writing the file would lose something.
    pub must_be_kept: bool,
    pub notice: Option<ProgramWarning>,
}

/// The settings file: in `RIGSCOPE_CONFIG_DIR`, or the system's folder for settings.
pub(in crate::app::shell) fn settings_file() -> Option<PathBuf> {
    let folder = match std::env::var_os("RIGSCOPE_CONFIG_DIR") {
        Some(folder) => PathBuf::from(folder),
        None => dirs::config_dir()?.join("rigscope"),
    };
    Some(folder.join("settings.json"))
}

/// Reads the file. A missing file gives the defaults. So does a file that is damaged, unreadable or from a later
/// version, with a notice.
pub(super) fn read(path: &Path) -> Found {
    if !path.exists() {
        return Found::default();
    }
    let bytes = files::read(path).unwrap_or_default();
    let (text, _, has_replaced_bytes) = encoding_rs::UTF_8.decode(&bytes);

    if let Some(version) = stated_version(&text)
        && version > VERSION
    {
        let notice = ProgramWarning::SettingsFromLaterVersion { file: path.to_owned(), version };
        return Found { must_be_kept: true, notice: Some(notice), ..Found::default() };
    }

    match serde_json::from_str::<Stored>(&text) {
        Ok(Stored { settings, .. }) => {
            let notice = has_replaced_bytes.then(|| ProgramWarning::SettingsNotUtf8 { file: path.to_owned() });
            Found { settings, must_be_kept: false, notice }
        }
        Err(damage) => set_aside(path, &damage),
    }
}

/// The file's settings, if they can be read. Unlike [`read`], it leaves a damaged file where it is.
pub(super) fn peek(path: &Path) -> Option<Settings> {
    let bytes = files::read(path).ok()?;
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    let stored: Stored = serde_json::from_str(&text).ok()?;
    (stored.version <= VERSION).then_some(stored.settings)
}

/// Reads the file, and writes what `change` makes of its settings, unless the file must be kept. No other window writes
/// it in between. Returns any notice from reading it.
pub(super) fn update(path: &Path, change: impl FnOnce(Settings) -> Settings) -> Result<Option<ProgramWarning>> {
    if let Some(folder) = path.parent() {
        // If the folder cannot be made, the write says so.
        let _ = std::fs::create_dir_all(folder);
    }
    // The file itself is replaced by each write, so another file holds the lock. A file system that has no locks is
    // written without.
    let lock_file = File::create(path.with_extension("lock"));
    if let Ok(lock_file) = &lock_file {
        let _ = lock_file.lock();
    }

    let found = read(path);
    if !found.must_be_kept {
        let stored = Stored { format: FORMAT.into(), version: VERSION, settings: change(found.settings) };
        output::write(path, Content::Other, pretty_json(&stored).as_bytes())?;
    }
    Ok(found.notice)
}

/// The version that a settings file states, whatever else it holds.
fn stated_version(text: &str) -> Option<u64> {
    let json: serde_json::Value = serde_json::from_str(text).ok()?;
    json["version"].as_u64()
}

/// Renames a damaged file to `settings.damaged-N.json`. If it cannot be renamed, it must be kept where it is.
fn set_aside(path: &Path, damage: &serde_json::Error) -> Found {
    /// The search for a free name gives up after this many.
    const MAX_DAMAGED_FILES: u32 = 999;

    let mut names = (1..=MAX_DAMAGED_FILES).map(|number| path.with_extension(format!("damaged-{number}.json")));
    // With no free name the path is empty, and so the rename fails.
    let free_name = names.find(|name| !name.exists()).unwrap_or_default();
    let is_renamed = std::fs::rename(path, &free_name).is_ok();

    let kept_as = if is_renamed { free_name } else { path.to_owned() };
    let notice = ProgramWarning::SettingsDamaged { reason: damage.to_string(), kept_as };
    Found { settings: Settings::default(), must_be_kept: !is_renamed, notice: Some(notice) }
}
