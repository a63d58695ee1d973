//! A progress bar on standard error. A browser has no terminal, so there it shows nothing.

/// Counts finished steps, from any thread, and disappears when it is dropped.
pub(crate) struct Progress {
    #[cfg(not(target_arch = "wasm32"))]
    bar: indicatif::ProgressBar,
}

#[cfg(not(target_arch = "wasm32"))]
impl Progress {
    pub fn new(label: &str, steps: u64) -> Self {
        use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
        let bar = ProgressBar::new(steps)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(label.to_owned())
            .with_finish(ProgressFinish::AndClear);
        Self { bar }
    }

    pub fn step(&self) {
        self.bar.inc(1);
    }
}

#[cfg(target_arch = "wasm32")]
impl Progress {
    pub fn new(_label: &str, _steps: u64) -> Self {
        Self {}
    }

    pub fn step(&self) {}
}
