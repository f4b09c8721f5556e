//! What is shown over the sample at first start: what the three techniques are for, and the ways to open a rig.

use std::path::PathBuf;

use egui::{ColorImage, RichText, Sense, TextureHandle, TextureOptions, Ui, vec2};

use super::menus::recent_files;
use crate::app::commands::Command;
use crate::app::context::Request;
use crate::app::ui::widgets::{self, with_accessible_name};
use crate::app::view_kind::ViewKind;

// In points.
const PICTURE_SIZE: egui::Vec2 = vec2(224.0, 168.0);
const GAP: f32 = 14.0;
const BUTTON_HEIGHT: f32 = 28.0;
/// As many as fit in one row.
const MOST_RECENT_FILES: usize = 4;

struct Technique {
    view: ViewKind,
    purpose: &'static str,
    /// `screenshots/remake` makes it.
    png: &'static [u8],
}

const TECHNIQUES: [Technique; 3] = [
    Technique {
        view: ViewKind::Sole,
        purpose: "A few points stand in for a foot, so that foot IK finds the bottom of the shoe.",
        png: include_bytes!("../../../assets/welcome/sole.png"),
    },
    Technique {
        view: ViewKind::Sections,
        purpose: "A skin is split to fit a GPU's bone limit, in as few draw calls as can be.",
        png: include_bytes!("../../../assets/welcome/sections.png"),
    },
    Technique {
        view: ViewKind::Cloth,
        purpose: "A coarse mesh is simulated, and a detailed garment is rebuilt from it.",
        png: include_bytes!("../../../assets/welcome/cloth.png"),
    },
];

pub(super) struct Welcome {
    /// By technique.
    pictures: [TextureHandle; 3],
    pub shows_at_every_start: bool,
}

impl Welcome {
    pub fn new(ctx: &egui::Context, shows_at_every_start: bool) -> Self {
        let pictures = TECHNIQUES.map(|technique| {
            let image = crate::formats::image::decode(technique.png).expect("the built-in pictures are PNG");
            let size = [image.width() as usize, image.height() as usize];
            let pixels = ColorImage::from_rgba_unmultiplied(size, image.as_raw());
            ctx.load_texture(technique.view.label(), pixels, TextureOptions::LINEAR)
        });
        Self { pictures, shows_at_every_start }
    }

    /// A click adds to `requests`. Returns whether it was closed without one.
    pub fn show(&mut self, ctx: &egui::Context, recent: &[PathBuf], requests: &mut Vec<Request>) -> bool {
        let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(20).corner_radius(10);
        let modal = egui::Modal::new(egui::Id::unique("welcome")).frame(frame).show(ctx, |ui| {
            ui.set_width(TECHNIQUES.len() as f32 * (PICTURE_SIZE.x + GAP) - GAP);
            ui.label(RichText::new("rigscope").size(24.0).strong());
            ui.label("Engines approximate a character in three ways. See each one move, measure it, and export it.");

            ui.add_space(8.0);
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                for (technique, picture) in TECHNIQUES.iter().zip(&self.pictures) {
                    if ui.vertical(|ui| show_technique(ui, technique, picture)).inner {
                        requests.push(Request::Command(Command::ShowView(technique.view)));
                    }
                }
            });

            ui.add_space(10.0);
            let is_closed = ui.horizontal(|ui| self.show_buttons(ui, requests)).inner;
            ui.add_space(4.0);
            ui.horizontal_wrapped(|ui| {
                ui.weak("Recent:");
                recent_files(ui, &recent[..recent.len().min(MOST_RECENT_FILES)], requests);
            });
            is_closed
        });
        modal.inner || modal.should_close()
    }

    /// Returns whether the button that closes it was clicked.
    fn show_buttons(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) -> bool {
        let size = vec2(140.0, BUTTON_HEIGHT);
        let open = egui::Button::new(RichText::new("Open a rig…").strong()).fill(ui.visuals().selection.bg_fill);
        if ui.add_sized(size, open).on_hover_text("glTF, GLB, VRM, FBX, OBJ or a project").clicked() {
            requests.push(Request::Command(Command::Open));
        }
        let is_closed = ui.add_sized(size, egui::Button::new("Try the sample")).clicked();

        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let tooltip = "Help > Welcome shows it at any time";
            widgets::toggle(ui, &mut self.shows_at_every_start, "Show this at every start", tooltip);
        });
        is_closed
    }
}

/// Returns whether the picture was clicked.
fn show_technique(ui: &mut Ui, technique: &Technique, picture: &TextureHandle) -> bool {
    ui.set_width(PICTURE_SIZE.x);
    let image = egui::Image::new((picture.id(), PICTURE_SIZE)).corner_radius(6).sense(Sense::click());
    let response = ui.add(image).on_hover_cursor(egui::CursorIcon::PointingHand);
    if response.hovered() {
        ui.painter().rect_stroke(response.rect, 6, ui.visuals().selection.stroke, egui::StrokeKind::Outside);
    }

    ui.label(RichText::new(technique.view.label()).size(16.0).strong());
    ui.add(egui::Label::new(technique.purpose).wrap());
    with_accessible_name(response, &format!("Open the {} view", technique.view.label())).clicked()
}
