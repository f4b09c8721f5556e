//! The Sections view's cards and controls.

use egui::Ui;

use super::drawable::DrawableSplit;
use super::state::SectionsView;
use crate::app::context::Context;
use crate::app::jobs::show_failure;
use crate::app::ui::widgets::{self, Card, Choice, Slider, millimetres};
use crate::app::views::{NO_MESH, worst_frame_button};
use crate::sections::study::PaletteTooSmall;
use crate::sections::{InfluenceCost, SectionSettings};
use crate::text::{counted, grouped};

/// The limits of a known target.
struct Preset {
    name: &'static str,
    palette: usize,
    influences: Option<usize>,
}

const PRESETS: [Preset; 7] = [
    Preset { name: "OpenGL ES 1.1: 9, with 3 influences", palette: 9, influences: Some(3) },
    Preset { name: "GameCube and Wii: 10", palette: 10, influences: None },
    Preset { name: "OpenGL ES 1.1, extended: 32", palette: 32, influences: None },
    Preset { name: "Unreal on older mobile: 75", palette: 75, influences: None },
    Preset { name: "Skyrim SE: 80", palette: 80, influences: None },
    Preset { name: "Second Life: 110", palette: 110, influences: None },
    Preset { name: "Unreal, Bevy, Filament: 256", palette: 256, influences: None },
];

/// The palette slider ends at the largest preset, in bones.
const LARGEST_SLIDER_PALETTE: usize = 256;
/// The influence limit when it is first switched on: low enough to show a cost on most rigs.
const FIRST_INFLUENCE_LIMIT: usize = 2;

impl Preset {
    fn to_choice(&self) -> Choice<SectionSettings> {
        Choice::new(SectionSettings { palette: self.palette, influences: self.influences }, self.name)
    }
}

impl SectionsView {
    pub(super) fn show_panel(&mut self, ui: &mut Ui, cx: &mut Context) {
        show_failure(ui, &mut self.split_job);
        show_failure(ui, &mut self.cost_job);
        show_failure(ui, &mut self.curve_job);
        show_failure(ui, &mut self.heat_map_job);
        let Some(split) = self.split_job.last().cloned() else { return };

        if cx.rig.meshes.is_empty() {
            widgets::callout(ui, cx.colours.blue, NO_MESH);
            return;
        }
        if !cx.rig.meshes.iter().any(|mesh| mesh.skinned) {
            widgets::callout(ui, cx.colours.blue, "This rig has no skinned mesh, so there is nothing to split.");
            return;
        }

        self.show_cards(ui, &split);
        self.show_palette_controls(ui, &split);
        self.show_influence_controls(ui, cx);
        match &split.outcome {
            Ok(drawable) => self.show_table(ui, cx, drawable, split.settings.palette),
            Err(too_small) => self.show_remedies(ui, cx, too_small),
        }
    }

    fn show_cards(&self, ui: &mut Ui, split: &DrawableSplit) {
        let Some(drawable) = split.drawable_skin() else {
            // A card keeps the panel as tall as it is with a split, so that the slider does not move under a drag.
            widgets::cards(ui, &[Card::new("No split".into(), "the palette is too small", "The remedies are below")]);
            return;
        };

        let skin = &drawable.skin;
        let lower_bound = grouped(skin.least_section_count());
        let cards = [
            Card::count(skin.section_count(), "section", "One draw call each"),
            Card::new(lower_bound, "at least needed", "A proven lower bound for any split of these primitives"),
            Card::count(skin.duplicated_vertex_count(), "duplicated vertex", "Those that the seams add"),
        ];
        let is_current = self.split_job.current().is_some();
        widgets::cards_faded_unless(ui, is_current, &cards);
    }

    /// Shows the palette slider and the presets. Changing either makes new sections, so it clears the selection.
    fn show_palette_controls(&mut self, ui: &mut Ui, split: &DrawableSplit) {
        let mut palette = self.choices.palette.unwrap_or(split.settings.palette);
        let slider = Slider::new("Palette", 1..=LARGEST_SLIDER_PALETTE).suffix(" bones").logarithmic();
        if slider.show(ui, &mut palette, "The most bones in one draw call") {
            self.choices.palette = Some(palette);
            self.selected_section = None;
        }

        let mut settings = SectionSettings { palette, influences: self.choices.influences };
        let presets: Vec<Choice<SectionSettings>> = PRESETS.iter().map(Preset::to_choice).collect();
        if widgets::drop_down_row(ui, "Preset", "The limits of a known target", &mut settings, &presets) {
            self.choices.palette = Some(settings.palette);
            self.choices.influences = settings.influences;
            self.selected_section = None;
        }
    }

    fn show_influence_controls(&mut self, ui: &mut Ui, cx: &mut Context) {
        let mut is_limited = self.choices.influences.is_some();
        let tooltip = "Keep the heaviest weights and renormalise";
        widgets::toggle(ui, &mut is_limited, "Limit the influences on a vertex", tooltip);
        if !is_limited {
            self.choices.influences = None;
            return;
        }

        let mut limit = self.choices.influences.unwrap_or(FIRST_INFLUENCE_LIMIT);
        Slider::new("Influences", SectionSettings::INFLUENCES).show(ui, &mut limit, "The most weights on one vertex");
        self.choices.influences = Some(limit);

        match self.influence_cost().cloned() {
            Some(cost) => self.show_influence_cost(ui, cx, &cost),
            None => widgets::note(ui, "Measuring what that costs…"),
        }
    }

    fn show_influence_cost(&mut self, ui: &mut Ui, cx: &mut Context, cost: &InfluenceCost) {
        let vertices = counted(cost.changed_vertex_count(), "vertex");
        let worst = cost.worst();
        let frame = cx.rig.frame_name(worst.clip, worst.seconds);
        widgets::note(ui, &format!("That moves {vertices}, by at most {} in {frame}.", millimetres(worst.mm)));

        if cost.is_of_rest_pose_only() {
            let message = "The rig has no clips, so only its rest pose was measured. \
                           Add some from the File menu to see the real cost.";
            widgets::callout(ui, cx.colours.orange, message);
        }

        ui.horizontal(|ui| {
            worst_frame_button(ui, cx, "where the limit costs most");

            let tooltip = "Colour each vertex by how far the limit moves it";
            widgets::toggle(ui, &mut self.display.shows_heat_map, "Heat map", tooltip);
        });
    }

    /// Says why there is no split, with a button for each way to get one.
    fn show_remedies(&mut self, ui: &mut Ui, cx: &Context, too_small: &PaletteTooSmall) {
        widgets::callout(ui, cx.colours.red, &too_small.error(cx.rig).to_string());

        ui.horizontal(|ui| {
            let palette_label = format!("Use {} bones", too_small.smallest_palette);
            if widgets::button(ui, &palette_label, "The smallest palette that works") {
                self.choices.palette = Some(too_small.smallest_palette);
            }

            if let Some(limit) = too_small.influence_limit {
                let limit_label = format!("Limit to {}", counted(limit, "influence"));
                if widgets::button(ui, &limit_label, "The highest limit that works") {
                    self.choices.influences = Some(limit);
                }
            }
        });
    }
}
