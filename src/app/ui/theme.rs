//! Every colour, and the look of the widgets. Hues are from the colour-blind-safe sets of Okabe
//! and Ito and of Paul Tol, and the heat ramp follows viridis.

use egui::style::ScrollStyle;
use egui::{Color32, CornerRadius, FontId, Stroke, Style, TextStyle, Theme, Visuals, vec2};

/// A colour written as 0xRRGGBB.
const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// The colours of scenes and plots, which differ between the themes.
pub(crate) struct Colours {
    /// Behind the 3D view.
    pub backdrop: Color32,
    /// Unlike the backdrop, so that a shadow shows on it in the dark theme too.
    pub floor: Color32,
    pub shadow: Color32,
    pub grid: Color32,
    pub bone: Color32,
    /// A plain grey, for a body that is only the background to something else.
    pub clay: Color32,
    pub cloth: Color32,
    /// The part of a garment that stays on its bones.
    pub tight: Color32,
    /// The strongest contrast with the backdrop.
    pub ink: Color32,
    /// For what is shown only to compare with.
    pub faint: Color32,
    pub orange: Color32,
    pub blue: Color32,
    pub green: Color32,
    pub purple: Color32,
    pub red: Color32,
    pub selected: Color32,
}

pub(crate) const DARK: Colours = Colours {
    backdrop: rgb(0x20242b),
    floor: rgb(0x414854),
    shadow: rgb(0x0d0f13),
    grid: rgb(0x525a64),
    bone: rgb(0xe9e2d0),
    clay: rgb(0xa3a8b2),
    cloth: rgb(0x2f6b78),
    tight: rgb(0x6e6250),
    ink: rgb(0xeef0f4),
    faint: rgb(0x8f98a8),
    orange: rgb(0xf0a818),
    blue: rgb(0x56b4e9),
    green: rgb(0x1fc497),
    purple: rgb(0xdd8abb),
    red: rgb(0xff7a45),
    selected: rgb(0xf0e442),
};

const LIGHT: Colours = Colours {
    backdrop: rgb(0xe6e9ee),
    floor: rgb(0xf8f9fb),
    shadow: rgb(0x6f7889),
    grid: rgb(0xb9c0ca),
    bone: rgb(0x6f7d96),
    clay: rgb(0xbcc1ca),
    cloth: rgb(0xa9d6de),
    tight: rgb(0xdccbaa),
    ink: rgb(0x1b1f27),
    faint: rgb(0x6b7484),
    orange: rgb(0xc77c00),
    blue: rgb(0x0072b2),
    green: rgb(0x008a64),
    purple: rgb(0xb04a86),
    red: rgb(0xc94800),
    selected: rgb(0x5b2bd1),
};

impl Colours {
    /// For X, Y and Z.
    pub fn axes(&self) -> [Color32; 3] {
        [self.red, self.green, self.blue]
    }
}

/// The current theme's colours.
pub(crate) fn colours(ctx: &egui::Context) -> &'static Colours {
    if ctx.theme() == Theme::Dark { &DARK } else { &LIGHT }
}

/// Distinct colours in no meaningful order, for things that only need telling apart, such as sections.
pub(crate) const CATEGORIES: [Color32; 12] = [
    rgb(0x56b4e9),
    rgb(0xe69f00),
    rgb(0x009e73),
    rgb(0xcc79a7),
    rgb(0xf0e442),
    rgb(0x0072b2),
    rgb(0xd55e00),
    rgb(0x99ddc8),
    rgb(0x882255),
    rgb(0x999933),
    rgb(0x7a68d6),
    rgb(0xffc4b8),
];

/// The edges of a mesh that is not selected.
pub(crate) const WIREFRAME: Color32 = Color32::from_black_alpha(90);

/// Skin on which a bone has no weight at all. It is as unlike the heat ramp's dark start as a colour can be.
pub(crate) const NO_WEIGHT: Color32 = rgb(0xb4b4b4);

/// The heat ramp's colour, from dark purple at `share` 0 to yellow at 1. A value out of range is clamped, and NaN
/// counts as 0.
pub(crate) fn heat(share: f32) -> Color32 {
    const STOPS: [Color32; 6] =
        [rgb(0x46246f), rgb(0x414487), rgb(0x2a788e), rgb(0x22a884), rgb(0x7ad151), rgb(0xfde725)];
    const STEP_COUNT: usize = STOPS.len() - 1;

    let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
    let steps_along = share * STEP_COUNT as f32;
    let step = (steps_along as usize).min(STEP_COUNT - 1);
    STOPS[step].lerp_to_gamma(STOPS[step + 1], steps_along - step as f32)
}

/// The colours of egui's own widgets, which differ between the themes.
struct WidgetColours {
    panel: Color32,
    /// Behind text boxes, cards and plots.
    field: Color32,
    button: Color32,
    line: Color32,
    text: Color32,
    /// Behind what is selected or switched on.
    accent: Color32,
}

const DARK_WIDGETS: WidgetColours = WidgetColours {
    panel: rgb(0x181b20),
    field: rgb(0x101216),
    button: rgb(0x2c313a),
    line: rgb(0x2f343d),
    text: rgb(0xc9ced8),
    accent: rgb(0x1f6396),
};

const LIGHT_WIDGETS: WidgetColours = WidgetColours {
    panel: rgb(0xf7f8fa),
    field: rgb(0xffffff),
    button: rgb(0xe0e4ea),
    line: rgb(0xd0d5dd),
    text: rgb(0x2a303b),
    accent: rgb(0xaed6f2),
};

/// Gives egui the look of both themes.
pub(crate) fn install(ctx: &egui::Context) {
    ctx.set_visuals_of(Theme::Dark, restyled(Visuals::dark(), &DARK, &DARK_WIDGETS));
    ctx.set_visuals_of(Theme::Light, restyled(Visuals::light(), &LIGHT, &LIGHT_WIDGETS));
    ctx.all_styles_mut(set_shared_style);
}

/// egui's own `visuals` for a theme, with this program's colours put in.
fn restyled(mut visuals: Visuals, colours: &Colours, widget_colours: &WidgetColours) -> Visuals {
    visuals.panel_fill = widget_colours.panel;
    visuals.window_fill = widget_colours.panel;
    visuals.extreme_bg_color = widget_colours.field;

    visuals.warn_fg_color = colours.orange;
    visuals.error_fg_color = colours.red;
    visuals.weak_text_color = Some(colours.faint);

    visuals.selection.bg_fill = widget_colours.accent;
    visuals.selection.stroke = Stroke::new(1.0, colours.ink);
    visuals.slider_trailing_fill = true;

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = widget_colours.text;
    widgets.noninteractive.bg_stroke.color = widget_colours.line;
    widgets.inactive.fg_stroke.color = widget_colours.text;
    widgets.inactive.bg_fill = widget_colours.button;
    widgets.inactive.weak_bg_fill = widget_colours.button;
    for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
        state.corner_radius = CornerRadius::same(4);
    }
    visuals
}

/// Sets the sizes and behaviour that both themes share.
fn set_shared_style(style: &mut Style) {
    style.spacing.item_spacing = vec2(6.0, 4.0);
    style.spacing.button_padding = vec2(7.0, 2.0);
    style.spacing.interact_size.y = 20.0;
    style.spacing.scroll = ScrollStyle {
        floating_width: 4.0,
        floating_allocated_width: 9.0,
        bar_width: 7.0,
        foreground_color: true,
        dormant_handle_opacity: 0.35,
        active_handle_opacity: 0.5,
        ..ScrollStyle::thin()
    };
    style.interaction.selectable_labels = false;
    style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
}

pub(crate) fn set_light(ctx: &egui::Context, is_light: bool) {
    ctx.set_theme(if is_light { Theme::Light } else { Theme::Dark });
}
