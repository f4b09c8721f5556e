//! Lists of tick boxes, such as the one that chooses the clips to measure.

use egui::{TextWrapMode, Ui};

use crate::app::ui::widgets;
use crate::rig::Rig;

/// Draws a tick box for each clip. `only_clips` lists the ticked ones, or is `None` when every clip is ticked.
pub(super) fn show_clip_controls(ui: &mut Ui, rig: &Rig, only_clips: &mut Option<Vec<String>>) {
    let labels: Vec<String> = rig.clips.iter().map(|clip| clip.label()).collect();
    let names: Vec<&str> = labels.iter().map(String::as_str).collect();
    let mut is_measured = vec![false; names.len()];
    for clip in rig.clips_matching(only_clips.as_deref()) {
        is_measured[clip] = true;
    }

    if names.is_empty() {
        widgets::note(ui, "The rig has no clips. The File menu can add some from another file.");
    }
    let has_changed = show_tick_list(ui, &names, &mut is_measured, "Measure this clip");
    if !has_changed {
        return;
    }

    if is_measured.contains(&false) {
        let measured = (0..names.len()).filter(|&clip| is_measured[clip]);
        *only_clips = Some(measured.map(|clip| pattern_for_clip(rig, clip)).collect());
    } else {
        *only_clips = None;
    }
}

/// Draws a tick box for each mesh. `left_out` has the names or patterns of those that are not ticked.
pub(super) fn show_mesh_controls(ui: &mut Ui, rig: &Rig, left_out: &mut Vec<String>, tooltip: &str) {
    let labels: Vec<&str> = rig.meshes.iter().map(|mesh| mesh.label()).collect();
    let mut ticks: Vec<bool> = rig.meshes.iter().map(|mesh| !mesh.matches_any(left_out)).collect();

    if show_tick_list(ui, &labels, &mut ticks, tooltip) {
        let unticked = (0..labels.len()).filter(|&mesh| !ticks[mesh]);
        *left_out = unticked.map(|mesh| labels[mesh].to_owned()).collect();
    }
}

/// The text that picks this clip alone: its name or, if that also matches another clip, `#` and its index.
fn pattern_for_clip(rig: &Rig, clip: usize) -> String {
    let name = rig.clips[clip].name();
    let matches_another = (0..rig.clips.len()).any(|other| other != clip && rig.names_clip(name, other));
    if matches_another { format!("#{clip}") } else { name.to_owned() }
}

/// Draws All and None buttons, and under them a tick box for each name. Returns whether a button or a box was clicked.
fn show_tick_list(ui: &mut Ui, names: &[&str], ticks: &mut [bool], tooltip: &str) -> bool {
    debug_assert_eq!(names.len(), ticks.len());
    let mut has_changed = false;
    ui.horizontal(|ui| {
        if widgets::button(ui, "All", "Set every tick") {
            ticks.fill(true);
            has_changed = true;
        }
        if widgets::button(ui, "None", "Set every tick") {
            ticks.fill(false);
            has_changed = true;
        }
    });

    ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
    for (name, tick) in names.iter().zip(ticks) {
        if widgets::toggle(ui, tick, name, tooltip) {
            has_changed = true;
        }
    }
    has_changed
}
