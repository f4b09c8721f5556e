//! What is remembered of the window itself, whatever rig is open.

use serde::{Deserialize, Serialize};

use crate::app::navigation::Navigation;
use crate::app::ui::widgets::OpenFolds;

/// Lengths are in points, and `None` until a person has changed them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(in crate::app::shell) struct WindowMemory {
    pub size: Option<WindowSize>,
    pub panels: PanelSizes,
    pub folds: OpenFolds,
    pub navigation: Navigation,
    /// Whether the 3D view's shadow and smoothing are off.
    pub is_plain: bool,
    /// `None` until the welcome has been seen.
    pub shows_welcome: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::app::shell) struct WindowSize {
    pub width: f32,
    pub height: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(in crate::app::shell) struct PanelSizes {
    pub outliner_width: Option<f32>,
    pub controls_width: Option<f32>,
    pub timeline_height: Option<f32>,
}
