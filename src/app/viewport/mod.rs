//! The 3D view that every view draws into.

pub(super) mod camera;
mod gpu_cache;
mod guides;
pub(super) mod legend;
mod pick;
pub(super) mod renderer;

use egui::{Rect, Sense, Ui};

use self::camera::Camera;
pub(super) use self::pick::Pick;
use self::pick::{pick_bone, pick_surface};
use self::renderer::Picture;
use super::commands::Command;
use super::context::Context;
use super::selection::Item;
use super::ui::widgets::named;
use crate::app::scene::{Draw, Finish, Key, Scene};

/// A click in the 3D view that was not on a bone.
#[derive(Clone, Copy)]
pub(super) struct Click {
    /// `None` is a click on the background.
    pub surface: Option<Pick>,
}

pub(super) struct Viewport {
    pub shows_skeleton: bool,
    pub shows_wireframe: bool,
    pub shows_grid: bool,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { shows_skeleton: false, shows_wireframe: false, shows_grid: true }
    }
}

impl Viewport {
    #[deprecated(note = "use show_scene, which gives an Option<Click>")]
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, camera: &mut Camera, scene: Scene) -> Option<Option<Pick>> {
        self.show_scene(ui, cx, camera, scene).map(|click| click.surface)
    }

    /// Draws the scene. A click on a bone selects it, and any other click is returned.
    pub fn show_scene(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context,
        camera: &mut Camera,
        mut scene: Scene,
    ) -> Option<Click> {
        #[allow(deprecated)]
        for (position, text, colour) in std::mem::take(&mut scene.labels) {
            scene.add_label(position, text, colour);
        }
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(egui::Vec2::splat(1.0)), Sense::CLICK | Sense::DRAG);
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_label("3D view"));
        camera.follow(scene.followed);
        camera.steer(ui, &response);
        if response.double_clicked() {
            cx.command(Command::FrameSubject);
        }
        scene.draws.retain(|draw| draw.mesh.is_none_or(|mesh| !cx.selection.hidden_meshes[mesh]));
        let shows_skeleton = self.shows_skeleton || cx.rig.meshes.is_empty();
        let click = response.interact_pointer_pos().filter(|_| response.clicked()).and_then(|at| {
            match pick_bone(cx, &scene, camera, rect, at).filter(|_| shows_skeleton) {
                Some(bone) => {
                    cx.selection.selected = Some(Item::Bone(bone));
                    None
                }
                None => Some(Click { surface: pick_surface(cx, &scene, camera.eye(), camera.ray(rect, at)) }),
            }
        });

        self.add_wireframes(&mut scene, cx);
        guides::add_skeleton(&mut scene, cx, shows_skeleton);
        if self.shows_grid {
            guides::add_grid(&mut scene, cx, camera);
        }
        if let Some(failure) = renderer::FAILURE.get() {
            scene.legend = vec![Key::Text(format!(
                "The 3D view needs OpenGL 3.3 or ES 3.0. The figures and exports still work. {}",
                failure.lines().next().unwrap_or_default()
            ))];
        }
        let Scene { draws, marks, marks_on_top, point_labels, legend, .. } = scene;
        ui.painter().rect_filled(rect, 0, cx.colours.backdrop);
        ui.painter_at(rect).add(renderer::paint_callback(
            rect,
            Picture { camera: *camera, draws, marks, marks_on_top, hidden_nodes: cx.selection.hidden_nodes.clone() },
        ));
        legend::show_labels(ui, rect, &point_labels, camera.projector(rect));
        legend::show_legend(ui, rect, &legend);
        self.toolbar(ui, rect, cx);
        click
    }

    fn add_wireframes(&self, scene: &mut Scene, cx: &Context) {
        let edges = |draw: &Draw| {
            let is_selected = cx.selection.selected == Some(Item::Mesh(draw.mesh?));
            let colour = if is_selected {
                cx.colours.selected.gamma_multiply(0.35)
            } else {
                egui::Color32::from_black_alpha(90)
            };
            (is_selected || self.shows_wireframe).then(|| Draw {
                colour,
                finish: Finish::Edges,
                vertex_colours: None,
                texture: None,
                ..draw.clone()
            })
        };
        scene.draws.extend(scene.draws.iter().filter_map(edges).collect::<Vec<_>>());
        if let Some(Item::Mesh(_)) = cx.selection.selected {
            scene.legend.push(Key::Line(cx.colours.selected, "Selected mesh".into()));
        }
    }

    fn toolbar(&self, ui: &mut Ui, rect: Rect, cx: &mut Context) {
        let mut ui = ui.new_child(
            egui::UiBuilder::new().max_rect(rect.shrink(8.0)).layout(egui::Layout::right_to_left(egui::Align::Min)),
        );
        let buttons = [
            ("Whole rig", "Frame the whole rig (A)", false, Command::FrameRig),
            ("Frame", "Frame the subject (F)", false, Command::FrameSubject),
            ("Grid", "Show the ground grid (G)", self.shows_grid, Command::ToggleGrid),
            ("Wire", "Show the wireframe (W)", self.shows_wireframe, Command::ToggleWireframe),
            ("Skeleton", "Show the skeleton (B)", self.shows_skeleton, Command::ToggleSkeleton),
        ];
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.y, ui.spacing_mut().interact_size.y) =
            (3.0, 3.0, 0.0);
        for (label, name, is_on, command) in buttons {
            if named(ui.add(egui::Button::new(egui::RichText::new(label).small()).selected(is_on)), name).clicked() {
                cx.command(command);
            }
        }
    }
}
