//! SVG art, drawn once into textures.

use anyhow::{Context, Result, bail};
use macroquad::prelude::*;
use resvg::tiny_skia;
use resvg::usvg::{self, roxmltree};
use runner::Assets;

use crate::egui;

/// A square picture.
#[derive(Clone, Debug)]
pub struct Sprite(Texture2D);

/// Premultiplied pixels.
fn rasterise(svg: &str, pixels: u16) -> Result<tiny_skia::Pixmap> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(svg, options)?;
    // resvg is built without fonts and image decoders, and would leave these elements out.
    for node in document.descendants() {
        let remedy = match node.tag_name().name() {
            "text" => "convert the text to paths",
            "image" => "trace the image to paths",
            _ => continue,
        };
        let line = document.text_pos_at(node.range().start).row;
        bail!("line {line}: <{}> is not supported; {remedy}", node.tag_name().name());
    }
    let tree = usvg::Tree::from_xmltree(&document, &usvg::Options::default(), &Default::default())?;
    let mut pixmap =
        tiny_skia::Pixmap::new(pixels.into(), pixels.into()).context("it has no size")?;
    let [x, y] = [tree.size().width(), tree.size().height()].map(|side| f32::from(pixels) / side);
    resvg::render(&tree, tiny_skia::Transform::from_scale(x, y), &mut pixmap.as_mut());
    Ok(pixmap)
}

impl Sprite {
    /// The asset `name`, at `pixels` a side. Use about twice the size at which it will be seen.
    pub fn load(assets: &Assets, name: &str, pixels: u16) -> Result<Self> {
        let file = assets.get(name)?;
        let pixmap =
            rasterise(&file.text, pixels).with_context(|| format!("cannot draw {}", file.name))?;
        Ok(Self(Texture2D::from_rgba8(pixels, pixels, &pixmap.take_demultiplied())))
    }

    /// An SVG picture for use in panels.
    pub fn for_panels(ctx: &egui::Context, svg: &str, pixels: u16) -> Result<egui::TextureHandle> {
        let image = egui::ColorImage::from_rgba_premultiplied(
            [pixels.into(); 2],
            rasterise(svg, pixels)?.data(),
        );
        Ok(ctx.load_texture("picture", image, egui::TextureOptions::LINEAR))
    }

    /// Draws it `size` wide round `centre`, with its right-hand side turned toward `facing`.
    /// Drawing one sprite many times in a row is much quicker than alternating.
    pub fn draw(&self, centre: Vec2, size: f32, facing: Vec2, tint: Color) {
        let rotation = libm::atan2f(facing.y, facing.x);
        let params = DrawTextureParams {
            dest_size: Some(Vec2::splat(size)),
            rotation,
            ..Default::default()
        };
        draw_texture_ex(&self.0, centre.x - size / 2.0, centre.y - size / 2.0, tint, params);
    }

    /// Stretches it over a rectangle.
    pub fn fill(&self, area: Rect, tint: Color) {
        let params = DrawTextureParams { dest_size: Some(area.size()), ..Default::default() };
        draw_texture_ex(&self.0, area.x, area.y, tint, params);
    }
}

#[cfg(test)]
mod tests {
    use super::rasterise;

    #[test]
    fn art_that_cannot_be_drawn_is_refused_with_its_line() {
        let draw = |element: &str| {
            let open = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8">"#;
            rasterise(&format!("{open}\n{element}</svg>"), 8).map_err(|error| error.to_string())
        };
        assert_eq!(draw(r#"<rect width="8" height="8"/>"#).unwrap().data()[3], 255);
        assert!(draw("<text>A</text>").unwrap_err().starts_with("line 2: <text>"));
        assert!(
            draw(r#"<g><image href="a.png"/></g>"#).unwrap_err().starts_with("line 2: <image>")
        );
    }
}
