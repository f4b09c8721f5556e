//! Everything that belongs to one open rig, and is replaced when another opens.

use std::collections::HashMap;
use std::sync::Arc;

use super::outliner::Outliner;
use super::watcher::Watcher;
use crate::app::document::Document;
use crate::app::selection::Selection;
use crate::app::timeline::Timeline;
use crate::app::view_kind::ViewKind;
use crate::app::viewport::camera::Camera;
use crate::app::views::Views;

pub(super) struct OpenRig {
    pub document: Arc<Document>,
    pub timeline: Timeline,
    pub selection: Selection,
    pub views: Views,
    /// Each view keeps its own camera, once it has something to frame.
    pub cameras: HashMap<ViewKind, Camera>,
    pub outliner: Outliner,
    pub watcher: Watcher,
}

impl OpenRig {
    pub fn new(ctx: &egui::Context, document: Arc<Document>, views: Views) -> Self {
        let rig = document.file.rig();
        Self {
            timeline: Timeline::new(rig),
            selection: Selection::new(rig),
            views,
            cameras: HashMap::new(),
            outliner: Outliner::default(),
            watcher: Watcher::new(ctx, document.watched_files()),
            document,
        }
    }

    /// Switches to `document`, which is the same rig read again. The settings and the cameras are kept, and so are the
    /// timeline's position and the selection if they still fit the rig.
    pub fn reload(&mut self, ctx: &egui::Context, document: Arc<Document>) {
        let rig = Arc::clone(document.file.rig());
        let fresh = Self::new(ctx, document, self.views.restarted());
        let old = std::mem::replace(self, fresh);

        self.timeline = old.timeline.continued_in(&rig);
        // A rig that has been turned upright is framed afresh.
        if rig.skeleton.up_axis == old.document.file.rig().skeleton.up_axis {
            self.cameras = old.cameras;
        }
        self.outliner = old.outliner;
        if old.selection.suits(&rig) {
            self.selection = old.selection;
        }

        // Whoever adds clips wants to see one.
        if let Some(added) = self.document.clips_added_since(&old.document).first() {
            self.timeline.go_to_start_of(Some(added.clips().start));
        }
    }
}
