//! Every colour, and the look of the widgets. Hues are from the colour-blind-safe sets of Okabe
//! and Ito and of Paul Tol, and the heat ramp follows viridis.

use egui::{Color32, CornerRadius, FontId, Stroke, TextStyle, Theme, Visuals, vec2};

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// The colours that differ between the themes.
pub(crate) struct Colours {
    pub backdrop: Color32,
    pub grid: Color32,
    /// A body that is only the setting for something else.
    pub clay: Color32,
    pub cloth: Color32,
    pub ink: Color32,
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
    grid: rgb(0x3f4652),
    clay: rgb(0x8d939e),
    cloth: rgb(0x2f6b78),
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
    grid: rgb(0xb4bbc6),
    clay: rgb(0xc2c6ce),
    cloth: rgb(0xa9d6de),
    ink: rgb(0x1b1f27),
    faint: rgb(0x6b7484),
    orange: rgb(0xc77c00),
    blue: rgb(0x0072b2),
    green: rgb(0x008a64),
    purple: rgb(0xb04a86),
    red: rgb(0xc94800),
    selected: rgb(0x5b2bd1),
};

pub(crate) fn colours(ctx: &egui::Context) -> &'static Colours {
    if ctx.theme() == Theme::Dark { &DARK } else { &LIGHT }
}

/// For things that only need telling apart.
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

/// The heat ramp at a share from 0 to 1.
pub(crate) fn heat(share: f32) -> Color32 {
    const STOPS: [Color32; 6] =
        [rgb(0x46246f), rgb(0x414487), rgb(0x2a788e), rgb(0x22a884), rgb(0x7ad151), rgb(0xfde725)];
    let place = if share > 0.0 { share.min(1.0) * 5.0 } else { 0.0 };
    let stop = (place as usize).min(4);
    STOPS[stop].lerp_to_gamma(STOPS[stop + 1], place - stop as f32)
}

pub(crate) fn install(ctx: &egui::Context) {
    for (theme, colours, [panel, field, button, line, text, accent]) in [
        (Theme::Dark, &DARK, [0x181b20, 0x101216, 0x2c313a, 0x2f343d, 0xc9ced8, 0x1f6396]),
        (Theme::Light, &LIGHT, [0xf7f8fa, 0xffffff, 0xe0e4ea, 0xd0d5dd, 0x2a303b, 0xaed6f2]),
    ] {
        ctx.style_mut_of(theme, |style| {
            let mut visuals = if theme == Theme::Dark { Visuals::dark() } else { Visuals::light() };
            (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (rgb(panel), rgb(panel), rgb(field));
            (visuals.warn_fg_color, visuals.error_fg_color, visuals.weak_text_color) =
                (colours.orange, colours.red, Some(colours.faint));
            (visuals.selection.bg_fill, visuals.selection.stroke, visuals.slider_trailing_fill) =
                (rgb(accent), Stroke::new(1.0, colours.ink), true);
            let widgets = &mut visuals.widgets;
            (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (rgb(text), rgb(text));
            (widgets.noninteractive.bg_stroke.color, widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) =
                (rgb(line), rgb(button), rgb(button));
            for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
                state.corner_radius = CornerRadius::same(4);
            }
            style.visuals = visuals;
            (style.spacing.item_spacing, style.spacing.button_padding, style.spacing.interact_size.y) =
                (vec2(6.0, 4.0), vec2(7.0, 2.0), 20.0);
            style.spacing.scroll = egui::style::ScrollStyle {
                floating_width: 4.0,
                floating_allocated_width: 9.0,
                bar_width: 7.0,
                foreground_color: true,
                dormant_handle_opacity: 0.35,
                active_handle_opacity: 0.5,
                ..egui::style::ScrollStyle::thin()
            };
            style.interaction.selectable_labels = false;
            style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
        });
    }
}

pub(crate) fn set_light(ctx: &egui::Context, is_light: bool) {
    ctx.set_theme(if is_light { Theme::Light } else { Theme::Dark });
}
