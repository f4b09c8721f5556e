//! The 3D view that every view draws into.

pub(super) mod camera;
mod gizmo;
mod grid;
mod hover;
mod legend;
mod pick;
mod pointer;
pub(super) mod renderer;
mod scale_bar;
mod skeleton;
mod steering;
mod switches;
mod toolbar;

use egui::{Color32, Pos2, Rect, Response, Sense, Ui, vec2};
use glam::Vec3;

use self::camera::{Anchor, Camera, Followed};
use self::hover::{Hovered, SurfaceFinder};
pub(super) use self::pick::Pick;
use self::pick::{pick_bone, pick_surface};
pub(super) use self::pointer::{Pointer, share_along};
use self::renderer::{Dimming, Floor, Lit, Picture};
use self::steering::Steering;
pub(super) use self::switches::Switches;
use super::commands::Command;
use super::context::Context;
use super::scene::{Draw, Finish, LegendEntry, Scene};
use super::selection::Item;
use super::ui::theme::WIREFRAME;

/// In points: from the viewport's top right corner to the middle of the axes, which lie under the toolbar.
const GIZMO_OFFSET: egui::Vec2 = vec2(-gizmo::RADIUS - 8.0, gizmo::RADIUS + 36.0);
/// Faint, so that the mesh shows between its edges.
const SELECTED_WIREFRAME_OPACITY: f32 = 0.35;

/// A click in the 3D view that was not on a bone.
#[derive(Clone, Copy)]
pub(super) struct Click {
    /// `None` is a click on the background.
    pub surface: Option<Pick>,
}

/// What a person did in the 3D view in one frame.
pub(super) struct Input {
    pub click: Option<Click>,
    pub pointer: Pointer,
}

#[derive(Default)]
pub(super) struct Viewport {
    pub switches: Switches,
    surface_finder: SurfaceFinder,
    /// The place on the rig that was under the pointer in the last frame.
    hovered_position: Option<Vec3>,
}

impl Viewport {
    /// Draws the scene over the rest of `ui`, and lets the pointer steer the camera.
    /// A click on a bone selects it, and any other click is returned.
    pub fn show_scene(&mut self, ui: &mut Ui, cx: &mut Context, camera: &mut Camera, mut scene: Scene) -> Input {
        let size = ui.available_size().max(egui::Vec2::splat(1.0));
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "3D view"));

        camera.follow(self.switches.follows.then(|| followed(camera.anchor, cx, &scene)));
        let navigation = self.switches.navigation;
        let steering = Steering { navigation, has_tool: scene.has_tool, hovered_position: self.hovered_position };
        steering.steer(ui, &response, camera);

        // Hidden meshes are removed before the pointer is handled, so that it passes through them.
        scene.draws.retain(|draw| draw.mesh.is_none_or(|mesh| !cx.selection.hidden_meshes[mesh]));
        let hovered = self.find_hovered(cx, &scene, camera, &response);
        let mut click = None;
        if let Some(pointer) = response.interact_pointer_pos()
            && response.clicked()
            && !scene.has_tool
        {
            click = self.click(cx, &scene, camera, rect, pointer);
            if response.double_clicked() {
                cx.command(Command::FrameSelection);
            }
        }

        let lit = hovered.as_ref().map(|hovered| hovered.lit).or(cx.selection.hovered.map(Lit::Item));
        let picture = self.picture_of(&mut scene, cx, camera, lit);
        ui.painter_at(rect).add(renderer::paint_callback(rect, picture));

        let pointer = Pointer::new(ui, &response, *camera);
        if !self.switches.is_bare {
            self.show_overlays(ui, rect, cx, camera, &scene);
        }
        if let Some(hovered) = hovered {
            legend::show_hovered_name(ui, rect, &hovered);
        }
        Input { click, pointer }
    }

    /// Whether the whole skeleton is drawn: on request, or when the rig has no mesh to show.
    fn shows_all_bones(&self, cx: &Context) -> bool {
        self.switches.shows_skeleton || self.switches.is_x_ray || cx.rig.meshes.is_empty()
    }

    fn bone_at(&self, cx: &Context, scene: &Scene, camera: &Camera, rect: Rect, pointer: Pos2) -> Option<usize> {
        if self.shows_all_bones(cx) { pick_bone(cx, scene, camera.projector(rect), pointer) } else { None }
    }

    /// Nothing is hovered during a drag or playback, when it would only flicker.
    fn find_hovered(&mut self, cx: &mut Context, scene: &Scene, camera: &Camera, view: &Response) -> Option<Hovered> {
        self.hovered_position = None;
        let pointer = view.hover_pos()?;
        if view.dragged() || cx.timeline.is_playing || scene.has_tool || self.switches.is_bare {
            return None;
        }

        if let Some(bone) = self.bone_at(cx, scene, camera, view.rect, pointer) {
            self.hovered_position = Some(scene.pose.position(bone));
            return Some(Hovered::bone(cx, bone, pointer));
        }
        let pick = self.surface_finder.find(cx, scene, camera.ray_through(view.rect, pointer))?;
        self.hovered_position = Some(pick.position);
        Some(Hovered::surface(cx, scene, pick, pointer))
    }

    /// Handles a click at `pointer`. If the skeleton is shown and a bone is there, it selects the bone and returns
    /// `None`. Otherwise it returns the click, with the surface that was hit.
    fn click(&self, cx: &mut Context, scene: &Scene, camera: &Camera, rect: Rect, pointer: Pos2) -> Option<Click> {
        if let Some(bone) = self.bone_at(cx, scene, camera, rect, pointer) {
            cx.selection.selected = Some(Item::Bone(bone));
            return None;
        }
        let ray = camera.ray_through(rect, pointer);
        Some(Click { surface: pick_surface(&scene.draws, &cx.selection.hidden_nodes, ray) })
    }

    /// Adds what the switches ask for to the scene, and takes from it all that is drawn in 3D.
    fn picture_of(&self, scene: &mut Scene, cx: &Context, camera: &Camera, lit: Option<Lit>) -> Picture {
        let switches = &self.switches;
        // A heat map stays as it is, to be read against its legend.
        if switches.is_x_ray {
            for draw in scene.draws.iter_mut().filter(|draw| draw.finish == Finish::Lit) {
                draw.finish = Finish::SeeThrough;
            }
        }
        self.add_wireframes(scene, cx);

        let hovered_bone = match lit {
            Some(Lit::Item(Item::Bone(bone))) if self.shows_all_bones(cx) || cx.selection.hovered.is_some() => {
                Some(bone)
            }
            _ => None,
        };
        skeleton::add_skeleton(scene, cx, self.shows_all_bones(cx), hovered_bone);

        let ground = scene.ground.unwrap_or_else(|| grid::floor_at_rest(cx.rig));
        if switches.shows_grid {
            grid::add_grid(scene, cx, camera, ground);
        }

        let floor = if switches.is_plain { None } else { Floor::seen_by(camera, ground, cx.colours) };
        Picture {
            camera: *camera,
            backdrop: cx.colours.backdrop,
            dimming: Dimming::of(camera, ground, floor.is_some()),
            floor,
            is_smoothed: !switches.is_plain,
            is_moving: cx.timeline.is_playing || cx.workers.ctx.dragged_id().is_some(),
            draws: std::mem::take(&mut scene.draws),
            marks: std::mem::take(&mut scene.marks),
            marks_on_top: std::mem::take(&mut scene.marks_on_top),
            hidden_nodes: cx.selection.hidden_nodes.clone(),
            lit,
        }
    }

    /// Draws the labels, the legend and the controls that lie over the picture.
    fn show_overlays(&self, ui: &mut Ui, rect: Rect, cx: &mut Context, camera: &mut Camera, scene: &Scene) {
        legend::show_labels(ui, rect, &scene.labels, camera.projector(rect));
        match renderer::failure() {
            Some(failure) => legend::show_legend(ui, rect, cx, &[failure_notice(failure)]),
            None if self.switches.shows_legend => legend::show_legend(ui, rect, cx, &scene.legend),
            None => {}
        }
        if camera.is_orthographic() {
            scale_bar::show_scale_bar(ui, rect, cx, camera);
        }
        toolbar::show_toolbar(ui, rect, cx, &self.switches, camera);

        let painted_from = *camera;
        gizmo::show_gizmo(ui, rect.right_top() + GIZMO_OFFSET, cx, camera);
        if *camera != painted_from {
            ui.ctx().request_repaint();
        }
    }

    /// Adds a draw of edges for each mesh that has a wireframe, and a line of the legend for a selected mesh.
    fn add_wireframes(&self, scene: &mut Scene, cx: &Context) {
        let mut wireframes = Vec::new();
        for draw in &scene.draws {
            if let Some(colour) = self.wireframe_colour(draw, cx) {
                let finish = Finish::Edges;
                wireframes.push(Draw { colour, finish, vertex_colours: None, texture: None, ..draw.clone() });
            }
        }
        scene.draws.extend(wireframes);

        if let Some(Item::Mesh(_)) = cx.selection.selected {
            scene.legend.push(LegendEntry::line(cx.colours.selected, "Selected mesh"));
        }
    }

    /// The colour of a draw's wireframe, if it has one. The selected mesh always has a wireframe, and the rig's other
    /// meshes have one on request.
    fn wireframe_colour(&self, draw: &Draw, cx: &Context) -> Option<Color32> {
        let mesh = draw.mesh?;
        if cx.selection.selected == Some(Item::Mesh(mesh)) {
            Some(cx.colours.selected.gamma_multiply(SELECTED_WIREFRAME_OPACITY))
        } else if self.switches.shows_wireframe {
            Some(WIREFRAME)
        } else {
            None
        }
    }
}

/// Where the camera's anchor is. The body stands in for one that the scene does not have.
fn followed(anchor: Anchor, cx: &mut Context, scene: &Scene) -> Followed {
    let position = match anchor {
        Anchor::Subject => scene.followed,
        Anchor::Node(node) if node < cx.rig.skeleton.nodes.len() => Some(scene.pose.position(node)),
        Anchor::Node(_) | Anchor::Body => None,
    };
    if let Some(position) = position {
        return Followed { anchor, position };
    }

    let centre = &cx.document.body_centre;
    Followed { anchor: Anchor::Body, position: cx.timeline.travel(centre).steady(centre.in_pose(&scene.pose)) }
}

/// The legend's only entry when the renderer has failed. It ends with the first line of the driver's message.
fn failure_notice(failure: &str) -> LegendEntry {
    let first_line = failure.lines().next().unwrap_or_default();
    LegendEntry::text(format!(
        "The 3D view needs OpenGL 3.3 or ES 3.0. The figures and exports still work. {first_line}"
    ))
}
