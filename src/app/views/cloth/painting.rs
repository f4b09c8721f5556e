//! The tools that paint max distances in the 3D view.
//!
//! A **stroke** lasts from a press to its release. It is drawn at once, on a canvas of its own, and goes into the
//! choices when it ends. The canvas is shown until the garment has been bound again with that paint.

use egui::{Pos2, Ui};
use glam::Vec3;

use super::choices::ClothChoices;
use super::results::{HeatColours, HeatScale, ShownFrame};
use crate::app::ui::widgets::{self, Segment, Slider};
use crate::app::viewport::camera::Ray;
use crate::app::viewport::{Pointer, share_along};
use crate::cloth::paint::Paint;
use crate::cloth::study::canvas::{Brush, Canvas, Effect};
use crate::cloth::study::heat::{Heat, HeatMap};
use crate::geometry::nearest::{nearest_on_triangle, ray_meets_triangle};

/// A moving brush touches the garment this many radii apart, however fast the pointer moves.
const TOUCH_SPACING: f32 = 0.3;
/// A brush that jumps farther than this many radii has gone to another part, and leaves no trail.
const LONGEST_TRAIL: f32 = 8.0;
/// In points. A shorter drag is a click, and gives a gradient no direction.
const SHORTEST_GRADIENT: f32 = 8.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    None,
    Brush,
    Smooth,
    Fill,
    Gradient,
}

const TOOLS: [Segment<Tool>; 5] = [
    Segment::new(Tool::None, "Look", "Paint nothing. A drag orbits, and a click picks a vertex."),
    Segment::new(Tool::Brush, "Brush", "Paint how far the cloth may stray from its skinned place"),
    Segment::new(Tool::Smooth, "Smooth", "Even out the max distances under the brush"),
    Segment::new(Tool::Fill, "Fill", "Give a connected piece one max distance"),
    Segment::new(Tool::Gradient, "Gradient", "Drag from where the cloth is pinned to where it is freest"),
];

/// A place on the garment.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// The nearest render vertex.
    vertex: usize,
    pub shown: Vec3,
    /// The unit direction from there to the eye.
    pub toward_eye: Vec3,
    at_rest: Vec3,
}

/// The drag of a gradient, on screen.
#[derive(Clone, Copy)]
struct GradientStart {
    position: Pos2,
    /// The render vertex that it began on, if any.
    vertex: Option<usize>,
}

#[derive(Default)]
struct Stroke {
    last_touch: Option<Vec3>,
    /// Where the brush last was.
    last_spot: Option<Spot>,
    gradient: Option<GradientStart>,
    has_painted: bool,
}

pub(super) struct Painting {
    pub tool: Tool,
    max_distance_mm: f32,
    pub radius_mm: f32,
    strength_per_cent: f32,
    mirrors: bool,
    /// What is under the pointer, while a tool is chosen.
    pub hovered: Option<Spot>,
    /// The canvas's heat map, while that is newer than the binding.
    pub colours: Option<HeatColours>,
    canvas: Option<Canvas>,
    stroke: Option<Stroke>,
}

impl Default for Painting {
    fn default() -> Self {
        Self {
            tool: Tool::None,
            max_distance_mm: 200.0,
            radius_mm: 60.0,
            strength_per_cent: 50.0,
            mirrors: false,
            hovered: None,
            colours: None,
            canvas: None,
            stroke: None,
        }
    }
}

impl Painting {
    /// Shows the tools, and the options of the chosen one. `render` names the garment.
    pub fn show_controls(&mut self, ui: &mut Ui, choices: &mut ClothChoices, render: &str) {
        widgets::segmented_buttons(ui, &mut self.tool, &TOOLS);
        let hint = match self.tool {
            Tool::None => return,
            Tool::Brush => "Drag over the garment. A max distance of zero pins it.",
            Tool::Smooth => "Drag over the garment.",
            Tool::Fill => "Click a piece. A max distance of zero pins it.",
            Tool::Gradient => "Drag from the pinned end. Start on a piece to paint only that.",
        };

        if self.tool != Tool::Smooth {
            let slider = Slider::new("Max distance", 0.0..=1000.0).suffix(" mm");
            slider.show(ui, &mut self.max_distance_mm, "How far the cloth may stray from its skinned place");
        }
        if matches!(self.tool, Tool::Brush | Tool::Smooth) {
            let size = Slider::new("Brush size", 2.0..=1000.0).suffix(" mm").logarithmic();
            size.show(ui, &mut self.radius_mm, "The brush's radius");
            let strength = Slider::new("Strength", 1.0..=100.0).suffix(" %");
            strength.show(ui, &mut self.strength_per_cent, "How far one touch goes toward its goal");
        }
        ui.horizontal(|ui| self.show_buttons(ui, choices, render));
        widgets::note(ui, &format!("{hint} A right drag orbits."));
    }

    fn show_buttons(&mut self, ui: &mut Ui, choices: &mut ClothChoices, render: &str) {
        if self.tool != Tool::Gradient {
            widgets::toggle(ui, &mut self.mirrors, "Mirror", "Paint the rig's other side too");
        }

        let clear = ui.add_enabled(choices.paint.contains_key(render), egui::Button::new("Clear paint"));
        if clear.on_hover_text("Go back to the max distances that the region gives").clicked() {
            choices.set_paint(render, Paint::default());
            self.drop_canvas();
        }
    }

    /// Goes back to showing the binding's own max distances, unless a stroke is under way.
    pub fn drop_canvas(&mut self) {
        if self.stroke.is_none() {
            self.canvas = None;
            self.colours = None;
        }
    }

    /// Applies the tool to the garment as it is shown.
    pub fn follow(&mut self, pointer: &Pointer, shown: &ShownFrame, choices: &mut ClothChoices) {
        let render = &shown.binding.study().settings().render;
        self.hovered =
            pointer.position.filter(|_| self.tool != Tool::None).and_then(|position| spot_at(pointer, position, shown));

        if self.tool != Tool::None && (pointer.is_down || pointer.is_clicked) {
            let mut stroke = self.stroke.take().unwrap_or_default();
            let paint = choices.paint.get(render).cloned().unwrap_or_default();
            let mut canvas = self.canvas.take().unwrap_or_else(|| Canvas::new(&shown.binding.paint_surface, &paint));
            if self.apply(&mut canvas, &mut stroke, pointer, shown) {
                stroke.has_painted = true;
                let heat = Heat::of_max_distances(shown.binding.study().rig(), &canvas.max_distances());
                self.colours = Some(HeatColours::of(HeatMap::MaxDistance, heat, HeatScale::default()));
            }
            self.canvas = Some(canvas);
            self.stroke = Some(stroke);
        }

        if !pointer.is_down
            && let Some(Stroke { has_painted: true, .. }) = self.stroke.take()
            && let Some(canvas) = &self.canvas
        {
            choices.set_paint(render, canvas.to_paint());
        }
    }

    /// Returns whether it changed the canvas.
    fn apply(&self, canvas: &mut Canvas, stroke: &mut Stroke, pointer: &Pointer, shown: &ShownFrame) -> bool {
        let mm_per_unit = shown.binding.study().rig().mm_per_unit();
        let max_distance = self.max_distance_mm / mm_per_unit;
        let brush_with = |effect: Effect| Brush {
            effect,
            radius: self.radius_mm / mm_per_unit,
            strength: self.strength_per_cent / 100.0,
            mirrors: self.mirrors,
        };

        match (self.tool, self.hovered) {
            (Tool::Brush, Some(spot)) => drag_brush(canvas, stroke, brush_with(Effect::Paint(max_distance)), spot),
            (Tool::Smooth, Some(spot)) => drag_brush(canvas, stroke, brush_with(Effect::Smooth), spot),
            (Tool::Fill, Some(spot)) if !stroke.has_painted => {
                canvas.fill(spot.vertex, max_distance, self.mirrors);
                true
            }
            (Tool::Gradient, _) => drag_gradient(canvas, stroke, pointer, shown, max_distance),
            _ => false,
        }
    }
}

/// Touches the garment along the way from the last touch to `spot`. Returns whether it did.
fn drag_brush(canvas: &mut Canvas, stroke: &mut Stroke, brush: Brush, spot: Spot) -> bool {
    if stroke.last_spot.is_some_and(|last| falls_behind(last, spot, brush.radius)) {
        return false;
    }
    stroke.last_spot = Some(spot);

    let to = spot.at_rest;
    let trail_start = stroke.last_touch.filter(|from| from.distance(to) <= LONGEST_TRAIL * brush.radius);
    let Some(from) = trail_start else {
        canvas.touch(brush, to);
        stroke.last_touch = Some(to);
        return true;
    };

    let spacing = TOUCH_SPACING * brush.radius;
    let touch_count = (from.distance(to) / spacing) as usize;
    for touch in 1..=touch_count {
        let centre = from.move_towards(to, touch as f32 * spacing);
        canvas.touch(brush, centre);
        stroke.last_touch = Some(centre);
    }
    touch_count > 0
}

/// Whether the pointer has slipped off an edge, onto cloth that lies well behind the last spot.
fn falls_behind(last: Spot, spot: Spot, radius: f32) -> bool {
    /// No surface that can be painted on slopes away by more than this for each unit across.
    const STEEPEST_SLOPE: f32 = 1.5;

    let step = spot.shown - last.shown;
    let across = step.reject_from_normalized(spot.toward_eye).length();
    -step.dot(spot.toward_eye) > radius + STEEPEST_SLOPE * across
}

/// Paints from zero where the drag began to `max_distance` under the pointer, as seen on screen. Returns whether it
/// did.
fn drag_gradient(
    canvas: &mut Canvas,
    stroke: &mut Stroke,
    pointer: &Pointer,
    shown: &ShownFrame,
    max_distance: f32,
) -> bool {
    let Some(end) = pointer.position else { return false };
    let start = *stroke.gradient.get_or_insert_with(|| {
        let position = pointer.pressed_at.unwrap_or(end);
        GradientStart { position, vertex: spot_at(pointer, position, shown).map(|spot| spot.vertex) }
    });
    let drag = end - start.position;
    if drag.length() < SHORTEST_GRADIENT {
        return false;
    }

    let project = pointer.projector();
    canvas.set_by_vertex(start.vertex, |vertex| {
        let on_screen = project(shown.positions[vertex]).unwrap_or(start.position);
        max_distance * share_along([start.position, end], on_screen)
    });
    true
}

/// The place on the garment that is seen at a place on screen. The body does not hide it.
fn spot_at(pointer: &Pointer, on_screen: Pos2, shown: &ShownFrame) -> Option<Spot> {
    let Ray { origin, direction } = pointer.ray_through(on_screen);
    let corners_in = |positions: &[Vec3], triangle: [u32; 3]| triangle.map(|corner| positions[corner as usize]);

    let mut nearest = None;
    let mut nearest_distance = f32::INFINITY;
    for &triangle in shown.binding.render_triangles.iter() {
        if let Some(distance) = ray_meets_triangle(origin, direction, corners_in(&shown.positions, triangle))
            && distance < nearest_distance
        {
            nearest = Some(triangle);
            nearest_distance = distance;
        }
    }

    let triangle = nearest?;
    let point = origin + direction * nearest_distance;
    let weights = nearest_on_triangle(point, corners_in(&shown.positions, triangle)).weights;
    let [a, b, c] = corners_in(&shown.binding.study().garment().at_rest().positions, triangle);
    let at_rest = a * weights.x + b * weights.y + c * weights.z;
    Some(Spot {
        vertex: triangle[weights.max_position()] as usize,
        shown: point,
        toward_eye: -direction.normalize(),
        at_rest,
    })
}
