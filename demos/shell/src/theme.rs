//! Fonts, colours and the look of panels.

use crate::egui::{self, Align2, Color32, Context, FontFamily, FontId, RichText, TextStyle, Ui};

/// A game's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    /// Behind text: dark.
    pub panel: Color32,
    /// Text: light.
    pub text: Color32,
    /// Titles, and whatever is chosen: bright.
    pub accent: Color32,
}

/// A colour from `0xRRGGBB`.
pub const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// An opaque panel colour as a colour for the world, with an opacity from 0 to 1.
pub fn ink(colour: Color32, opacity: f32) -> macroquad::color::Color {
    macroquad::color::Color::from_rgba(colour.r(), colour.g(), colour.b(), 255).with_alpha(opacity)
}

/// The bold face at a size.
pub fn bold_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

/// Text in the bold face.
pub fn bold(text: impl Into<String>, size: f32) -> RichText {
    RichText::new(text).font(bold_font(size))
}

/// The button that most people will want.
pub fn primary(label: &str, palette: &Palette) -> egui::Button<'static> {
    egui::Button::new(bold(label, 15.0).color(palette.panel)).fill(palette.accent)
}

/// The frame of a panel that floats over the world.
pub fn panel(ctx: &Context) -> egui::Frame {
    let visuals = &ctx.style().visuals;
    let fill = visuals.window_fill.gamma_multiply(0.92);
    egui::Frame::new().fill(fill).stroke(visuals.window_stroke).corner_radius(8).inner_margin(10)
}

/// A floating panel at a corner or an edge of the window.
pub fn corner(ctx: &Context, name: &str, place: Align2, contents: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::new(name)).anchor(place, place.to_sign() * -10.0);
    area.show(ctx, |ui| panel(ctx).show(ui, contents));
}

/// Gives egui a palette's colours.
pub fn apply(ctx: &Context, palette: &Palette) {
    let shade = |share: f32| palette.panel.lerp_to_gamma(palette.text, share);
    let mut visuals = egui::Visuals::dark();
    (visuals.window_fill, visuals.panel_fill) = (palette.panel, palette.panel);
    visuals.extreme_bg_color = palette.panel.lerp_to_gamma(Color32::BLACK, 0.5);
    visuals.error_fg_color = rgb(0xff8a80);
    visuals.window_stroke.color = shade(0.2);
    visuals.selection.bg_fill = palette.panel.lerp_to_gamma(palette.accent, 0.35);
    visuals.selection.stroke.color = palette.text;
    let egui::style::Widgets { noninteractive, inactive, hovered, active, open } =
        &mut visuals.widgets;
    for (widget, share) in
        [(noninteractive, 0.3), (inactive, 0.14), (hovered, 0.24), (active, 0.32), (open, 0.2)]
    {
        (widget.bg_fill, widget.weak_bg_fill) = (shade(share), shade(share));
        (widget.fg_stroke.color, widget.corner_radius) = (palette.text, 5.into());
    }
    visuals.widgets.noninteractive.bg_stroke.color = shade(0.2);
    ctx.set_visuals(visuals);
}

#[cfg(not(target_arch = "wasm32"))]
fn font_files() -> [&'static [u8]; 3] {
    [dejavu::sans::regular(), dejavu::sans_mono::regular(), dejavu::sans::bold()]
}

/// The subsets that `build.rs` has made.
#[cfg(target_arch = "wasm32")]
fn font_files() -> [&'static [u8]; 3] {
    [
        include_bytes!(concat!(env!("OUT_DIR"), "/regular.ttf")),
        include_bytes!(concat!(env!("OUT_DIR"), "/mono.ttf")),
        include_bytes!(concat!(env!("OUT_DIR"), "/bold.ttf")),
    ]
}

/// Gives egui the fonts and spacing. The window does this by itself.
pub fn install_fonts(ctx: &Context) {
    let mut fonts = egui::FontDefinitions::empty();
    let [regular, mono, bold] = font_files();
    let faces = [
        ("regular", regular, FontFamily::Proportional),
        ("mono", mono, FontFamily::Monospace),
        ("bold", bold, bold_font(1.0).family),
    ];
    for (name, bytes, family) in faces {
        fonts.font_data.insert(name.into(), egui::FontData::from_static(bytes).into());
        fonts.families.insert(family, vec![name.into(), "regular".into()]);
    }
    ctx.set_fonts(fonts);
    ctx.set_theme(egui::Theme::Dark);
    ctx.style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Monospace, FontId::monospace(13.0)),
            (TextStyle::Heading, bold_font(18.0)),
        ]
        .into();
        style.spacing.item_spacing = [8.0, 6.0].into();
        style.spacing.button_padding = [8.0, 3.0].into();
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
    });
}
