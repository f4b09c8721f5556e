//! The list of findings, and what a click on one shows.
//!
//! A finding is something legal in the rig that its author should know about.

use egui::{RichText, Ui};

use super::shading::Shading;
use super::state::{FindingIndex, RigView};
use crate::app::commands::Command;
use crate::app::context::Context;
use crate::app::selection::Item;
use crate::app::timeline::WorstMark;
use crate::app::ui::widgets::{millimetres, sentence};
use crate::rig::findings::{Finding, FindingKind};

/// In points.
const MESSAGE_FONT_SIZE: f32 = 12.0;

impl RigView {
    /// Draws a button for each finding: the faults in the weights, with the one that moves the skin farthest first,
    /// and then the others. A click selects or deselects that finding.
    pub(super) fn findings_list(&mut self, ui: &mut Ui, cx: &mut Context) {
        let document = cx.document;
        let of_weights = self.weight_findings.last().cloned();

        for (index, finding) in of_weights.iter().flat_map(|found| found.iter()).enumerate() {
            self.finding_button(ui, cx, FindingIndex::OfWeights(index), finding);
        }
        for (index, finding) in document.findings.iter().enumerate() {
            self.finding_button(ui, cx, FindingIndex::AtRest(index), finding);
        }
    }

    /// A mark for each fault in the weights whose worst frame is in the timeline's clip.
    pub(super) fn marks_of_findings(&self, cx: &Context) -> Vec<WorstMark> {
        let mut marks = Vec::new();
        for finding in self.weight_findings.last().into_iter().flat_map(|found| found.iter()) {
            if let (Some(seconds), Some(mm)) = (finding.seconds, finding.moved_mm)
                && finding.clip == cx.timeline.motion.clip_index()
            {
                let text = format!("{}, at its worst: {}", title_of(finding.kind), millimetres(mm));
                marks.push(WorstMark { seconds, text, colour: cx.colours.red });
            }
        }
        marks
    }

    fn finding_button(&mut self, ui: &mut Ui, cx: &mut Context, index: FindingIndex, finding: &Finding) {
        let mut text = egui::text::LayoutJob::default();
        let mut append = |part: RichText| {
            part.append_to(&mut text, ui.style(), egui::FontSelection::Default, egui::Align::BOTTOM);
        };
        if let Some(mm) = finding.moved_mm {
            append(RichText::new(format!("{}: {}\n", title_of(finding.kind), millimetres(mm))).strong());
        }
        append(RichText::new(sentence(&finding.message)).size(MESSAGE_FONT_SIZE));

        let is_selected = self.selected_finding == Some(index);
        let button =
            egui::Button::new(text).selected(is_selected).wrap().min_size(egui::vec2(ui.available_width(), 0.0));
        if !ui.add(button).on_hover_text("Select what this speaks of").clicked() {
            return;
        }
        if is_selected {
            self.selected_finding = None;
            cx.selection.selected = None;
        } else {
            self.selected_finding = Some(index);
            self.reveal(cx, finding);
        }
    }

    /// Shows what a finding speaks of: its worst frame, its vertices, and the weights of a bone that is to blame. A
    /// finding about units or the up axis opens the placing dialog.
    fn reveal(&mut self, cx: &mut Context, finding: &Finding) {
        let first_node = finding.nodes.first().map(|&bone| Item::Bone(bone));
        if matches!(finding.kind, FindingKind::StrayWeights | FindingKind::RootWeights) {
            cx.selection.selected = first_node;
            self.display.shading = Shading::Weight;
        } else if finding.moved_mm.is_some() {
            // A selected mesh's wires would hide the marks.
            cx.selection.selected = None;
        } else {
            cx.selection.selected = finding.mesh.map(Item::Mesh).or(first_node);
        }

        if let Some(seconds) = finding.seconds {
            cx.timeline.go_to(finding.clip, seconds);
        }
        if let Some(mesh) = finding.mesh.filter(|_| !finding.vertices.is_empty()) {
            cx.selection.hidden_meshes[mesh] = false;
            cx.command(Command::FrameSubject);
        }
        if matches!(finding.kind, FindingKind::Units | FindingKind::UpAxis) {
            cx.command(Command::SetPlacing);
        }
    }
}

/// The heading of a fault in the weights.
fn title_of(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::StrayWeights => "Stray weights",
        FindingKind::RootWeights => "Weights on the root",
        FindingKind::OpenSeams => "A seam opens",
        FindingKind::AsymmetricWeights => "Left and right differ",
        FindingKind::StretchedTriangles => "Triangles stretch",
        FindingKind::CollapsedTriangles => "Triangles collapse",
        _ => "Weights",
    }
}
