//! The Sole view's choice of feet, meshes and clips.

use egui::Ui;

use super::SoleView;
use crate::app::context::Context;
use crate::app::selection::Item;
use crate::app::ui::widgets::{self, named};
use crate::sole::FootChoice;
use crate::text::{number_namesakes, printable};

impl SoleView {
    pub(super) fn feet_controls(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (skeleton, subject) = (&cx.rig.skeleton, &mut self.choices.subject);
        // The first edit turns the found feet into a list of the person's own.
        let found = self.prepared.last().filter(|_| subject.find_feet).map(|prepared| {
            prepared
                .baker
                .feet
                .iter()
                .map(|foot| FootChoice::new(&foot.root.name, skeleton.reference(foot.root.node)))
                .collect()
        });
        let before: Vec<FootChoice> = found.unwrap_or_else(|| subject.feet.clone());
        let mut feet = before.clone();
        let selected = cx.selection.selected.map(|item| match item {
            Item::Bone(node) => skeleton.reference(node),
            Item::Mesh(mesh) => skeleton.reference(cx.rig.meshes[mesh].node),
        });
        feet.retain_mut(|foot| {
            let controls = |ui: &mut Ui| {
                named(
                    ui.add(egui::TextEdit::singleline(&mut foot.name).desired_width(76.0)),
                    "The foot's name in the export",
                );
                foot.name.retain(|c| c != '=');
                let is_removed = widgets::button(ui, "Remove", "Bake no sole for this foot");
                if let Some(bone) = selected.as_ref().filter(|&bone| {
                    *bone != foot.bone && widgets::button(ui, "Use selected", "Root this foot at the selected bone")
                }) {
                    foot.bone.clone_from(bone);
                }
                ui.add(egui::Label::new(printable(&foot.bone)).truncate());
                !is_removed
            };
            ui.horizontal(controls).inner
        });
        ui.horizontal(|ui| {
            let add = ui
                .add_enabled(selected.is_some(), egui::Button::new("Add the selected bone"))
                .on_hover_text("Make it the root of a new foot")
                .on_disabled_hover_text("Select a bone first");
            if let Some(bone) = selected.filter(|_| add.clicked()) {
                feet.push(FootChoice::new(bone.replace('=', "-"), bone));
                number_namesakes(feet.iter_mut().map(|foot| &mut foot.name));
            }
            if feet != before {
                (subject.find_feet, subject.feet) = (false, feet);
            }
            if !subject.find_feet
                && widgets::button(ui, "Find feet again", "Go back to the feet that are found with no help")
            {
                (subject.find_feet, subject.feet) = (true, Vec::new());
            }
        });
    }

    pub(super) fn mesh_controls(&mut self, ui: &mut Ui, cx: &Context) {
        let subject = &mut self.choices.subject;
        let mut is_used: Vec<bool> = cx.rig.meshes.iter().map(|mesh| !subject.excludes(mesh)).collect();
        if tick_list(ui, cx.rig.meshes.iter().map(|mesh| mesh.label.as_str()), &mut is_used, "Measure this mesh") {
            subject.excluded_meshes = cx
                .rig
                .meshes
                .iter()
                .zip(is_used)
                .filter(|(_, is_used)| !is_used)
                .map(|(mesh, _)| mesh.label.clone())
                .collect();
        }
    }

    pub(super) fn clip_controls(&mut self, ui: &mut Ui, cx: &Context) {
        let (subject, clips) = (&mut self.choices.subject, &cx.rig.clips);
        let mut is_used = vec![false; clips.len()];
        subject.chosen_clips(cx.rig).for_each(|clip| is_used[clip] = true);
        if clips.is_empty() {
            widgets::note(ui, "The rig has no clips. The File menu can add some from another file.");
        }
        if tick_list(ui, clips.iter().map(|clip| clip.name.as_str()), &mut is_used, "Measure this clip") {
            // A name that would also match another clip is replaced by the clip's index.
            let is_unique = |clip: usize| {
                (0..clips.len())
                    .all(|other| other == clip || !crate::sole::Subject::names_clip(&clips[clip].name, cx.rig, other))
            };
            let pattern = |clip: usize| if is_unique(clip) { clips[clip].name.clone() } else { format!("#{clip}") };
            subject.only_clips =
                is_used.contains(&false).then(|| (0..clips.len()).filter(|&clip| is_used[clip]).map(pattern).collect());
        }
    }
}

/// Returns whether any tick changed.
fn tick_list<'a>(ui: &mut Ui, names: impl Iterator<Item = &'a str>, ticks: &mut [bool], tooltip: &str) -> bool {
    let all = ui
        .horizontal(|ui| {
            [("All", true), ("None", false)]
                .map(|(label, tick)| widgets::button(ui, label, "Set every tick").then_some(tick))
        })
        .inner
        .into_iter()
        .flatten()
        .next();
    all.into_iter().for_each(|tick| ticks.fill(tick));
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    names.zip(ticks).fold(all.is_some(), |changed, (name, tick)| widgets::toggle(ui, tick, name, tooltip) || changed)
}
