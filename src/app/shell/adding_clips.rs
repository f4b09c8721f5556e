//! Adding clips to the open rig, and taking them away. Each change reads the rig again.

use std::path::{Path, PathBuf};

use super::reading::absolute_path;
use super::window::Window;
use crate::app::document::Document;
use crate::formats::LoadSettings;
use crate::text::counted;

impl Window {
    /// Adds the clips of files and folders. Of several, one that cannot be used is passed over with a notice.
    pub fn add_clip_files(&mut self, paths: &[PathBuf]) {
        let paths: Vec<PathBuf> = paths.iter().map(|path| absolute_path(path)).collect();
        let mut load = self.open.document.wanted_load.clone();
        for path in &paths {
            if !load.clip_files.contains(path) {
                load.clip_files.push(path.clone());
            }
        }
        self.reload_sparing(load, if paths.len() > 1 { &paths } else { &[] });
    }

    /// One file is opened, unless it holds only clips. Several files, or a folder, are added as clips.
    pub fn take_dropped(&mut self, paths: Vec<PathBuf>) {
        match &paths[..] {
            [file] if !file.is_dir() => self.open_or_add(absolute_path(file)),
            _ => self.add_clip_files(&paths),
        }
    }

    pub fn toggle_test_clips(&mut self) {
        let document = &self.open.document;
        if document.file.has_unasked_test_clips() {
            self.status.news = "The test clips stay until another clip moves this rig".into();
            return;
        }
        let load = document.wanted_load.clone();
        self.reload_with(LoadSettings { test_clips: !load.test_clips, ..load });
    }

    pub fn use_bone_map(&mut self, path: &Path) {
        let load = self.open.document.wanted_load.clone();
        self.reload_with(LoadSettings { bone_map: Some(absolute_path(path)), bone_pairs: Vec::new(), ..load });
    }

    pub fn remove_added_clips(&mut self) {
        let mut load = self.open.document.wanted_load.clone();
        load.clip_files.clear();
        load.test_clips = false;
        load.bone_map = None;
        load.bone_pairs.clear();
        self.reload_with(load);
    }
}

/// What the status bar says of a rig that has been read again.
pub(super) fn reload_news(before: &Document, after: &Document) -> String {
    match after.clips_added_since(before).as_slice() {
        [] => "Reloaded".to_owned(),
        [added] => format!("{}: {}", added.name(), added.summary(after.file.rig())),
        several => format!("Added the clips of {}; the bone map says how", counted(several.len(), "file")),
    }
}
