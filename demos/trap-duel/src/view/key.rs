//! The key to the tokens, under the map.

use anyhow::Result;
use runner::Assets;
use shell::egui::{self, Align2, Context, TextureHandle};
use shell::{Sprite, theme};

use super::art;

/// Each token's picture, name and effect.
const TOKENS: [(&str, &str, &str); 4] = [
    ("power.svg", "Power", "harder strikes"),
    ("heart.svg", "Heart", "heals you"),
    ("trap.svg", "Trap", "lay it to hurt"),
    ("snare.svg", "Snare", "lay it to hold"),
];

/// A window narrower than this, in points, has room only for the tool bar.
const LEAST_WIDTH: f32 = 1000.0;

pub struct TokenKey {
    svgs: Vec<String>,
    /// Made in the first frame, when there is a context to hold them.
    pictures: Vec<Option<TextureHandle>>,
}

impl TokenKey {
    pub fn new(assets: &Assets) -> Result<Self> {
        let svgs = TOKENS.iter().map(|token| Ok(assets.get(token.0)?.text));
        Ok(Self { svgs: svgs.collect::<Result<_>>()?, pictures: Vec::new() })
    }

    pub fn show(&mut self, ctx: &Context) {
        if ctx.screen_rect().width() < LEAST_WIDTH {
            return;
        }
        if self.pictures.is_empty() {
            self.pictures.extend(self.svgs.iter().map(|svg| Sprite::for_panels(ctx, svg, 64).ok()));
        }
        let area = egui::Area::new("token key".into()).anchor(Align2::LEFT_BOTTOM, [12.0, -10.0]);
        area.interactable(false).show(ctx, |ui| {
            ui.spacing_mut().item_spacing = [6.0, 0.0].into();
            ui.horizontal_top(|ui| {
                for ((_, name, effect), picture) in TOKENS.into_iter().zip(&self.pictures) {
                    if let Some(picture) = picture {
                        let image = egui::Image::new((picture.id(), egui::Vec2::splat(28.0)));
                        ui.add(image.bg_fill(art::GOLD.gamma_multiply(0.55)));
                    }
                    ui.vertical(|ui| {
                        ui.label(theme::bold(name, 13.0).color(art::GOLD));
                        ui.small(effect);
                    });
                    ui.add_space(8.0);
                }
            });
        });
    }
}
