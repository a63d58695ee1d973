//! Line plots as SVG files.

#[cfg(not(target_arch = "wasm32"))]
mod svg;

/// A line plot. Its texts are escaped, so they may be a user's.
#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// Over the plot.
    pub title: String,
    /// Under the x axis.
    pub x_label: String,
    /// Beside the y axis.
    pub y_label: String,
    /// Each line's name and points. Points that are not finite are left out.
    pub lines: Vec<(String, Vec<[f64; 2]>)>,
}

impl Chart {
    /// A plot with no lines yet.
    pub fn new(title: &str, x_label: &str, y_label: &str) -> Self {
        Self {
            title: title.into(),
            x_label: x_label.into(),
            y_label: y_label.into(),
            lines: vec![],
        }
    }

    /// The same with one more line.
    #[must_use]
    pub fn line(mut self, name: &str, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        self.lines.push((name.into(), points.into_iter().collect()));
        self
    }

    /// Always an error in a browser, where plotters needs wasm-bindgen to measure text.
    #[cfg(target_arch = "wasm32")]
    pub fn to_svg(&self) -> anyhow::Result<String> {
        anyhow::bail!("plots cannot be written as files in a browser")
    }
}
