//! The Cloth view's 3D scene. Widths of lines and marks are in points.
//!
//! A **fault** is an unbound vertex or a flipped triangle. A vertex's **construction** is the points that it is
//! rebuilt from, which include a **helper point** a short way along its normal, and another along its tangent.

use std::sync::Arc;

use egui::Color32;
use glam::Vec3;

use super::display::Display;
use super::labels::{heat_map_title, heat_map_value};
use super::painting::{Painting, Tool};
use super::results::{HeatColours, PINNED_COLOUR, ShownFrame};
use crate::app::context::Context;
use crate::app::scene::{Draw, Finish, LegendEntry, Mark, Scene, Shape, Surface};
use crate::app::ui::theme::{Colours, DARK};
use crate::app::ui::widgets::HeatKey;
use crate::cloth::study::heat::HeatMap;
use crate::cloth::study::measure::{Measure, Mode};
use crate::rig::Pose;

/// Tells a click on the garment from one on the body.
pub(super) const GARMENT_TAG: usize = 0;

/// The simulated mesh runs through the middle of the folds, so it is drawn nearer to the camera, by this share of the
/// rig's height.
const SIM_MESH_LIFT: f32 = 0.012;
/// The most marks for each kind of fault. More would only slow the drawing.
const MOST_FAULT_MARKS: usize = 5000;
/// A picked vertex's arrows reach this many times as far as its helper points.
const HELPER_ARROW_REACH: f32 = 4.0;

const ARROW_WIDTH: f32 = 1.6;
const INSIDE_BODY_WIDTH: f32 = 3.0;
const TRIANGLE_LINE_WIDTH: f32 = 2.2;
const OFFSET_LINE_WIDTH: f32 = 2.5;
const PIN_WIDTH: f32 = 5.0;
const FAULT_WIDTH: f32 = 7.0;
const CONSTRUCTION_POINT_WIDTH: f32 = 8.0;

/// A scene of the rig's meshes other than the garment's.
pub(super) fn body_scene(cx: &Context, pose: &Arc<Pose>, garment_meshes: &[usize]) -> Scene {
    let mut scene = Scene::new(pose);
    for mesh in 0..cx.rig.meshes.len() {
        if !garment_meshes.contains(&mesh) {
            scene.draws.push(cx.document.draw_in_colour(mesh, pose, cx.colours.clay));
        }
    }
    scene
}

/// A scene of the body and the rebuilt garment. It shows the construction of the picked vertex if that is bound, and
/// otherwise arrows for the normals and tangents.
pub(super) fn garment_scene(
    cx: &Context,
    shown: &ShownFrame,
    display: &Display,
    picked: Option<usize>,
    painting: &Painting,
) -> Scene {
    let study = shown.binding.study();

    // The body is drawn in the pose that the cloth was rebuilt for, so the two never part.
    let scene = body_scene(cx, &shown.pose, study.garment_meshes());
    let mut overlay = Overlay { scene, shown, colours: cx.colours };
    let is_painting = painting.tool != Tool::None;
    let fresh_paint = painting.colours.as_ref().filter(|_| is_painting);
    overlay.add_render_mesh(fresh_paint.or(shown.heat.as_ref()));
    overlay.add_sim_mesh();
    overlay.add_pins();
    if is_painting {
        overlay.add_brush(painting);
        overlay.scene.has_tool = true;
        return overlay.scene;
    }
    overlay.add_faults();
    overlay.add_places_inside_body();

    let is_bound = |vertex: usize| study.map().entries().get(vertex).is_some_and(|entry| entry.is_bound());
    match picked {
        Some(vertex) if is_bound(vertex) => overlay.add_construction(vertex),
        _ => overlay.add_directions(display),
    }
    overlay.scene
}

/// A scene that is being built from one frame. Each part adds its own entries to the legend.
struct Overlay<'a> {
    scene: Scene,
    shown: &'a ShownFrame,
    colours: &'static Colours,
}

impl Overlay<'_> {
    fn add_render_mesh(&mut self, heat: Option<&HeatColours>) {
        let shown = self.shown;
        let surface = Surface {
            positions: Arc::clone(&shown.positions),
            normals: Arc::clone(&shown.normals),
            influences: None,
            triangles: Arc::clone(&shown.binding.render_triangles),
        };
        let mut draw = Draw::new(surface, self.colours.cloth);
        draw.mesh = shown.binding.study().garment_meshes().first().copied();
        draw.tag = Some(GARMENT_TAG);

        if let Some(heat) = heat {
            self.scene.draws.push(draw.painted(&heat.colours));
            let key = HeatKey::of(heat.range, |value| heat_map_value(heat.heat_map, value));
            self.scene.legend.push(LegendEntry::heat(heat_map_title(heat.heat_map), key));
            if heat.heat_map == HeatMap::MaxDistance {
                self.scene.legend.push(LegendEntry::fill(PINNED_COLOUR, "Zero"));
            }
        } else if let Some(region_colours) = &shown.region_colours {
            self.scene.draws.push(Draw { finish: Finish::Lit, ..draw.painted(region_colours) });
            self.scene.legend.push(LegendEntry::fill(self.colours.cloth, "Cloth, rebuilt"));
            self.scene.legend.push(LegendEntry::fill(self.colours.tight, "On its bones"));
        } else {
            self.scene.draws.push(draw);
            self.scene.legend.push(LegendEntry::fill(self.colours.cloth, "Rebuilt render mesh"));
        }
    }

    /// The light theme's own is too like the heat ramp's start.
    fn selected_colour(&self) -> Color32 {
        if self.shown.heat.is_some() { DARK.selected } else { self.colours.selected }
    }

    fn add_sim_mesh(&mut self) {
        let ShownFrame { binding, frame, .. } = self.shown;
        // A dark line would be lost in the heat ramp's dark start.
        let ink = if self.shown.heat.is_some() { DARK.ink } else { self.colours.ink };
        let faint_ink = ink.gamma_multiply(0.75);

        let mut draw = Draw::edges(frame.sim_positions.clone(), &binding.sim_triangles, faint_ink);
        draw.lift = SIM_MESH_LIFT * binding.study().rig().height() * frame.actor_scaling.of_pose;
        self.scene.draws.push(draw);
        self.scene.legend.push(LegendEntry::line(self.colours.ink, "Simulated mesh"));
    }

    /// Marks each unbound vertex with a cross, and the middle of each flipped triangle with a ring.
    fn add_faults(&mut self) {
        let ShownFrame { binding, frame, positions, .. } = self.shown;

        let unbound: Vec<Vec3> = binding.unbound_vertices.iter().map(|&vertex| positions[vertex]).collect();
        self.add_fault_marks(&unbound, Shape::Cross, "Unbound vertices");

        let mut flipped = Vec::with_capacity(frame.flipped_triangles.len());
        for &triangle in &frame.flipped_triangles {
            let corners = binding.render_triangles[triangle as usize];
            let corner_sum: Vec3 = corners.iter().map(|&vertex| positions[vertex as usize]).sum();
            flipped.push(corner_sum / 3.0);
        }
        self.add_fault_marks(&flipped, Shape::Ring, "Flipped triangles");
    }

    fn add_fault_marks(&mut self, places: &[Vec3], shape: Shape, name: &str) {
        if places.is_empty() {
            return;
        }
        for &place in places.iter().take(MOST_FAULT_MARKS) {
            self.scene.marks.push(Mark::point(place, shape, self.colours.red, FAULT_WIDTH));
        }
        self.scene.legend.push(LegendEntry::point(shape, self.colours.red, name));
    }

    /// Marks the simulated vertices that are pinned to the rig.
    fn add_pins(&mut self) {
        let colour = self.selected_colour();
        for pin in self.shown.binding.study().garment().pins() {
            let position = self.shown.frame.sim_positions[pin as usize];
            self.scene.marks.push(Mark::point(position, Shape::Round, colour, PIN_WIDTH));
        }
        self.scene.legend.push(LegendEntry::point(Shape::Round, colour, "Pinned"));
    }

    /// Marks the simulated cloth's vertices that are well inside the body. The body hides them, so they are drawn over
    /// it.
    fn add_places_inside_body(&mut self) {
        const LEAST_DEPTH_MM: f32 = 5.0;

        let Some(depths) = self.shown.frame.measures.get(Measure::Depth) else { return };
        if depths.summary.worst < LEAST_DEPTH_MM {
            return;
        }
        let colour = self.colours.red;
        let inside = self.shown.positions.iter().zip(&depths.values).filter(|&(_, &depth)| depth >= LEAST_DEPTH_MM);
        for (&position, _) in inside.take(MOST_FAULT_MARKS) {
            self.scene.marks_on_top.push(Mark::point(position, Shape::Round, colour, INSIDE_BODY_WIDTH));
        }
        self.scene.legend.push(LegendEntry::point(
            Shape::Round,
            colour,
            format!("Over {LEAST_DEPTH_MM} mm inside the body"),
        ));
    }

    /// Draws a ring of the brush's size round the place under the pointer.
    fn add_brush(&mut self, painting: &Painting) {
        if let Some(spot) = painting.hovered
            && matches!(painting.tool, Tool::Brush | Tool::Smooth)
        {
            let mm_per_unit = self.shown.binding.study().rig().mm_per_unit();
            let radius = painting.radius_mm / mm_per_unit * self.shown.frame.actor_scaling.of_pose;
            self.scene.marks_on_top.extend(Mark::circle(spot.shown, spot.toward_eye, radius, self.colours.ink));
        }
    }

    /// Arrows for the normals and the tangents that are asked for: the true ones, and then the rebuilt ones.
    fn add_directions(&mut self, display: &Display) {
        let colours = self.colours;
        let rebuilt = &self.shown.frame.rebuilt;
        let truth = &self.shown.frame.truth;
        let shows_true_normals = display.shows_truth && display.shows_normals;
        let shows_true_tangents = display.shows_truth && display.shows_tangents;

        match self.shown.frame.mode() {
            Mode::Skinned => {
                if shows_true_normals {
                    self.add_arrows(
                        display,
                        &truth.positions,
                        &truth.normals,
                        colours.green,
                        "The skinned surface's normals",
                    );
                }
                if shows_true_tangents {
                    self.add_arrows(
                        display,
                        &truth.positions,
                        &truth.tangents,
                        colours.purple,
                        "The skinned surface's tangents",
                    );
                }
            }
            Mode::Simulated => {
                if shows_true_normals {
                    let name = "The surface's normals";
                    self.add_arrows(display, &rebuilt.positions, &truth.normals, colours.green, name);
                }
            }
        }

        if display.shows_normals {
            self.add_arrows(display, &rebuilt.positions, &rebuilt.normals, colours.blue, "Rebuilt normals");
        }
        if display.shows_tangents {
            self.add_arrows(display, &rebuilt.positions, &rebuilt.tangents, colours.orange, "Rebuilt tangents");
        }
    }

    /// One arrow at each of an even sample of the render vertices.
    fn add_arrows(&mut self, display: &Display, positions: &[Vec3], directions: &[Vec3], colour: Color32, name: &str) {
        let ShownFrame { binding, frame, .. } = self.shown;
        let length = display.arrow_length_per_cent / 100.0 * binding.arrow_scale * frame.actor_scaling.of_pose;

        for &vertex in binding.arrow_vertices.iter().take(display.arrow_count) {
            let tail = positions[vertex as usize];
            let tip = tail + directions[vertex as usize] * length;
            self.scene.marks.extend(Mark::arrow(tail, tip, colour, ARROW_WIDTH));
        }
        self.scene.legend.push(LegendEntry::line(colour, name));
    }

    /// How a bound vertex is rebuilt: its triangle, the point on it, the offset, and the two helper points.
    fn add_construction(&mut self, vertex: usize) {
        let ShownFrame { binding, frame, .. } = self.shown;
        let colours = self.colours;
        let built = binding.study().map().construction(vertex, &frame.sim_positions, frame.actor_scaling.of_heights);

        self.add_triangle(built.corners);
        self.add_helper_arrow(built.position, built.normal_helper, colours.blue);
        self.add_helper_arrow(built.position, built.tangent_helper, colours.orange);

        self.scene.marks_on_top.push(Mark::line(built.on_triangle, built.position, colours.red, OFFSET_LINE_WIDTH));
        self.scene.legend.push(LegendEntry::line(colours.red, "Offset along the blended normal"));

        self.add_construction_point(built.on_triangle, self.selected_colour(), "Point on the triangle");
        self.add_construction_point(built.normal_helper, colours.blue, "Normal's helper point");
        self.add_construction_point(built.tangent_helper, colours.orange, "Tangent's helper point");
        self.add_construction_point(built.position, colours.red, "Rebuilt vertex");
    }

    fn add_triangle(&mut self, corners: [Vec3; 3]) {
        let colour = self.selected_colour();
        for (index, corner) in corners.into_iter().enumerate() {
            let next_corner = corners[(index + 1) % 3];
            self.scene.marks_on_top.push(Mark::line(corner, next_corner, colour, TRIANGLE_LINE_WIDTH));
            self.scene.add_label(corner, format!("p{index}"), colour);
        }
        self.scene.legend.push(LegendEntry::line(colour, "The vertex's triangle"));
    }

    /// Draws an arrow from a vertex through its helper point, lengthened so that it can be seen.
    fn add_helper_arrow(&mut self, position: Vec3, helper: Vec3, colour: Color32) {
        let tip = position + (helper - position) * HELPER_ARROW_REACH;
        self.scene.marks_on_top.extend(Mark::arrow(position, tip, colour, ARROW_WIDTH));
    }

    fn add_construction_point(&mut self, position: Vec3, colour: Color32, name: &str) {
        self.scene.marks_on_top.push(Mark::point(position, Shape::Round, colour, CONSTRUCTION_POINT_WIDTH));
        self.scene.legend.push(LegendEntry::point(Shape::Round, colour, name));
    }
}
