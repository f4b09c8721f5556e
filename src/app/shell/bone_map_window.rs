//! The window that shows which bone of a clip's file moves which bone of the rig, and lets a person correct that.
//!
//! It shows the file of the clip that is playing. Each correction reads the rig again, and the clip plays on.

use egui::{RichText, Ui};

use crate::app::commands::Command;
use crate::app::context::{Context, Export, Purpose, Request};
use crate::app::selection::Item;
use crate::app::ui::widgets::{self, Choice, Heading, SortKey, TableRows, with_accessible_name};
use crate::formats::files::file_name;
use crate::formats::output::{self, Content};
use crate::formats::{AddedClips, LoadSettings, bone_map};
use crate::rig::BonePair;
use crate::text::{listed, printable};

// In points.
const DEFAULT_SIZE: egui::Vec2 = egui::vec2(400.0, 500.0);
/// It leaves the banner in sight.
const DEFAULT_OFFSET: egui::Vec2 = egui::vec2(8.0, 72.0);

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
            .open(widgets::closing_on_escape(ctx, &mut is_open))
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

        let height = ui.available_height();
        let mut rows = BoneRows { cx, added, bones: &bones, choices: &choices };
        let clicked = widgets::sortable_table(ui, "bone map", &mut rows, height);
        if let Some(cell) = clicked {
            cx.selection.selected = Some(Item::Bone(bones[cell.row]));
        }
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

#[derive(Clone, Copy)]
enum Field {
    RigBone,
    ClipBone,
}

struct BoneRows<'a, 'cx> {
    cx: &'a mut Context<'cx>,
    added: &'a AddedClips,
    bones: &'a [usize],
    choices: &'a [Choice<&'a str>],
}

impl TableRows for BoneRows<'_, '_> {
    type Field = Field;
    const FIELDS: &'static [Field] = &[Field::RigBone, Field::ClipBone];
    const ROW_HEIGHT: f32 = 22.0;

    fn heading(field: Field) -> Heading {
        let (title, tooltip) = match field {
            Field::RigBone => ("The rig's bone", "A click on a name selects that bone"),
            Field::ClipBone => ("is moved by the clip's", "Choose another to correct it"),
        };
        Heading { title, tooltip, figure_width: None }
    }

    fn count(&self) -> usize {
        self.bones.len()
    }

    fn sort_key(&self, row: usize, field: Field) -> SortKey {
        match field {
            Field::RigBone => SortKey::name(&self.cx.rig.skeleton.label(self.bones[row])),
            Field::ClipBone => SortKey::name(self.added.source_reference(self.bones[row])),
        }
    }

    fn is_selected(&self, row: usize) -> bool {
        self.cx.selection.bone() == Some(self.bones[row])
    }

    fn show_cell(&mut self, ui: &mut Ui, row: usize, field: Field) {
        let bone = self.bones[row];
        match field {
            Field::RigBone => self.show_name(ui, bone),
            Field::ClipBone => self.show_source_list(ui, bone),
        }
    }
}

impl BoneRows<'_, '_> {
    fn show_name(&self, ui: &mut Ui, bone: usize) {
        let skeleton = &self.cx.rig.skeleton;
        let reference = skeleton.reference(bone);
        let name = printable(&skeleton.distinct_label(bone));
        let text = if self.cx.document.wanted_load.bone_pairs.iter().any(|pair| pair.rig == reference) {
            RichText::new(format!("{name} (corrected)")).strong()
        } else if self.added.source_reference(bone).is_empty() {
            RichText::new(name).weak()
        } else {
            RichText::new(name)
        };
        ui.add(egui::Label::new(text).truncate());
    }

    fn show_source_list(&mut self, ui: &mut Ui, bone: usize) {
        let rig_bone = self.cx.rig.skeleton.reference(bone);
        let clip_bone = self.added.source_reference(bone);
        let mut chosen = clip_bone;
        let list = widgets::drop_down(ui, &rig_bone, ui.available_width(), &mut chosen, self.choices);
        with_accessible_name(list, &format!("What moves {}", printable(&rig_bone)));

        if chosen != clip_bone {
            let mut load = self.cx.document.wanted_load.clone();
            load.bone_pairs.retain(|pair| pair.rig != rig_bone);
            load.bone_pairs.push(BonePair::new(rig_bone, chosen));
            self.cx.requests.push(Request::Load(load));
        }
    }
}
