//! The window that shows which bone of a clip's file moves which bone of the rig, and lets a person correct that.
//!
//! It shows the file of the clip that is playing. Each correction reads the rig again, and the clip plays on.

use egui::{RichText, Ui};

use crate::app::commands::Command;
use crate::app::context::{Context, Export, Purpose, Request};
use crate::app::selection::Item;
use crate::app::ui::widgets::{self, Choice, with_accessible_name};
use crate::formats::files::file_name;
use crate::formats::output::{self, Content};
use crate::formats::{AddedClips, LoadSettings, bone_map};
use crate::rig::BonePair;
use crate::text::{listed, printable};

// In points.
const DEFAULT_SIZE: egui::Vec2 = egui::vec2(400.0, 500.0);
/// It leaves the banner in sight.
const DEFAULT_OFFSET: egui::Vec2 = egui::vec2(8.0, 72.0);
const ROW_HEIGHT: f32 = 20.0;

const NO_BONE: &str = "(none)";

#[derive(Default)]
pub(super) struct BoneMapWindow {
    pub is_open: bool,
    search: String,
}

impl BoneMapWindow {
    pub fn show(&mut self, ctx: &egui::Context, cx: &mut Context) {
        let mut is_open = self.is_open;
        let window = egui::Window::new("Bone map")
            .open(&mut is_open)
            .default_size(DEFAULT_SIZE)
            .default_pos(ctx.content_rect().min + DEFAULT_OFFSET);
        window.show(ctx, |ui| self.contents(ui, cx));
        self.is_open = is_open;
    }

    fn contents(&mut self, ui: &mut Ui, cx: &mut Context) {
        let document = cx.document;
        let Some(added) = choose_file(ui, cx, document.file.added_clips()) else {
            widgets::note(ui, "No clips have been added to this rig.");
            if widgets::button(ui, "Add clips…", "Add the clips of one or more files") {
                cx.command(Command::AddClips);
            }
            return;
        };

        ui.label(widgets::sentence(&added.summary(cx.rig)));
        if !added.unmatched().is_empty() {
            let message = format!("these bones of the clips move nothing: {}", listed(added.unmatched()));
            widgets::callout(ui, ui.visuals().warn_fg_color, &message);
        }
        file_buttons(ui, cx, added);

        const PROMPT: &str = "Search the bone map";
        let field = egui::TextEdit::singleline(&mut self.search).hint_text(PROMPT).desired_width(f32::INFINITY);
        with_accessible_name(ui.add(field), PROMPT);
        self.table(ui, cx, added);
    }

    fn table(&self, ui: &mut Ui, cx: &mut Context, added: &AddedClips) {
        let skeleton = &cx.rig.skeleton;
        let search = self.search.trim().to_lowercase();
        let is_found = |&bone: &usize| {
            [skeleton.nodes[bone].name.as_str(), added.source_reference(bone)]
                .iter()
                .any(|name| name.to_lowercase().contains(&search))
        };
        let bones: Vec<usize> = skeleton.bones().filter(is_found).collect();

        let mut choices = vec![Choice::new("", NO_BONE)];
        for &bone in &added.source_bones {
            choices.push(Choice::new(added.source_references[bone].as_str(), &added.source_references[bone]));
        }

        ui.columns(2, |columns| {
            columns[0].weak("The rig's bone");
            columns[1].weak("is moved by the clip's");
        });
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, bones.len(), |ui, rows| {
            for &bone in &bones[rows] {
                ui.push_id(bone, |ui| row(ui, cx, bone, added.source_reference(bone), &choices));
            }
        });
    }
}

/// Draws the list of the files of clips, and returns the one that is shown. Choosing another plays its first clip.
fn choose_file<'a>(ui: &mut Ui, cx: &mut Context, files: &'a [AddedClips]) -> Option<&'a AddedClips> {
    let playing = cx.timeline.motion.clip_index();
    let holds_playing = |added: &AddedClips| playing.is_some_and(|clip| added.clips().contains(&clip));
    let mut shown = files.iter().position(holds_playing).unwrap_or(0);
    files.get(shown)?;

    let choices: Vec<Choice<usize>> = (0..files.len()).map(|index| Choice::new(index, files[index].name())).collect();
    if widgets::drop_down_row(ui, "Clips from", "The file whose bones are shown", &mut shown, &choices) {
        cx.timeline.go_to_start_of(Some(files[shown].clips().start));
    }
    Some(&files[shown])
}

fn file_buttons(ui: &mut Ui, cx: &mut Context, added: &AddedClips) {
    let load = &cx.document.wanted_load;
    let is_corrected = load.bone_map.is_some() || !load.bone_pairs.is_empty();
    let uncorrected = LoadSettings { bone_map: None, bone_pairs: Vec::new(), ..load.clone() };
    let map_name = load.bone_map.as_deref().map(file_name);

    ui.horizontal(|ui| {
        if widgets::button(ui, "Save the map…", "Save this table, for --bone-map") {
            cx.export(bone_map_export(added.bone_map(cx.rig)));
        }
        if widgets::button(ui, "Open a map…", "Use a saved bone map, in place of any corrections") {
            cx.requests.push(Request::ChoosePath(Purpose::OpenBoneMap));
        }
        if is_corrected && widgets::button(ui, "Reset the map", "Drop every correction, and any opened map") {
            cx.requests.push(Request::Load(uncorrected));
        }
        if let Some(name) = map_name {
            ui.add(egui::Label::new(RichText::new(printable(&name)).weak()).truncate());
        }
    });
}

/// Unlike other exports, it may replace a file that the rig was opened with: the bone map itself.
fn bone_map_export(rows: Vec<BonePair>) -> Export {
    Export::new("Save the bone map", "bones.json", move |_, path| {
        output::write(path, Content::Other, bone_map::write(&rows).as_bytes())?;
        Ok(Vec::new())
    })
}

fn row<'a>(ui: &mut Ui, cx: &mut Context, bone: usize, clip_bone: &'a str, choices: &[Choice<&'a str>]) {
    let rig_bone = cx.rig.skeleton.reference(bone);
    let is_corrected = cx.document.wanted_load.bone_pairs.iter().any(|pair| pair.rig == rig_bone);
    let mut label = RichText::new(printable(&cx.rig.skeleton.distinct_label(bone)));
    if is_corrected {
        label = RichText::new(format!("{} (corrected)", label.text())).strong();
    } else if clip_bone.is_empty() {
        label = label.weak();
    }

    let mut chosen = clip_bone;
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    ui.columns(2, |columns| {
        let name = egui::Button::selectable(cx.selection.bone() == Some(bone), label).truncate();
        if columns[0].add(name).on_hover_text("Select this bone").clicked() {
            cx.selection.selected = Some(Item::Bone(bone));
        }
        let width = columns[1].available_width();
        let list = widgets::drop_down(&mut columns[1], "clip bone", width, &mut chosen, choices);
        with_accessible_name(list, &format!("What moves {}", printable(&rig_bone)));
    });

    if chosen != clip_bone {
        let mut load = cx.document.wanted_load.clone();
        load.bone_pairs.retain(|pair| pair.rig != rig_bone);
        load.bone_pairs.push(BonePair::new(rig_bone, chosen));
        cx.requests.push(Request::Load(load));
    }
}
