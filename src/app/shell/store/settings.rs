//! What is remembered between runs.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::window_memory::WindowMemory;
use crate::app::views::Choices;
use crate::formats::LoadSettings;

/// As many as fit in a menu that is read at a glance.
const MAX_RECENT_FILES: usize = 10;

/// What is remembered for one rig.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(in crate::app::shell) struct RigMemory {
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
pub(in crate::app::shell) struct Settings {
    /// `None` follows the system.
    pub light_theme: Option<bool>,
    /// The files opened last, newest first.
    pub recent: Vec<PathBuf>,
    pub rigs: Vec<RigMemory>,
    pub window: WindowMemory,
}

impl Settings {
    pub(super) fn find_rig(&self, path: &str) -> Option<&RigMemory> {
        self.rigs.iter().find(|known| known.path == path)
    }

    /// A rig's entry, or the defaults.
    pub(super) fn rig(&self, path: &str) -> RigMemory {
        self.find_rig(path).cloned().unwrap_or_else(|| RigMemory { path: path.to_owned(), ..RigMemory::default() })
    }

    /// Replaces a rig's entry. A rig gets none until one of its settings differs from the default.
    pub(super) fn set_rig(&mut self, memory: RigMemory) {
        if let Some(known) = self.rigs.iter_mut().find(|known| known.path == memory.path) {
            *known = memory;
        } else if !memory.is_at_defaults() {
            self.rigs.push(memory);
        }
    }

    /// Puts a file first in the recent list.
    pub(super) fn add_recent(&mut self, path: &Path) {
        self.recent.retain(|known| known != path);
        self.recent.insert(0, path.to_owned());
        self.recent.truncate(MAX_RECENT_FILES);
    }
}
