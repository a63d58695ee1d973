//! Rule files as Bevy assets, with hot reload.
//!
//! Add a [`RulesPlugin`] for each type of definition, and load files with the `AssetServer`. With
//! Bevy's `file_watcher` feature, a file is read again whenever it is saved. If the new text has an
//! error, the old rules stay in force and a [`RuleError`] gives the line.
//!
//! | Definition | Its file | Used through |
//! |---|---|---|
//! | `ai_fsm`: `tree::Tree`, `finite::Machine`, `goap::Planner`, `htn::Planner` | RON | a [`Brain`](crate::Brain) |
//! | `ai_fuzzy::Engine` | FLL, `.fis` or `.fcl` | a [`Brain`](crate::Brain) |
//! | `ai_fsm`: `utility::Chooser`, `fuzzy::Machine`, `tasks::Playbook` | RON | `Assets<Rules<_>>` |
//! | `ai_tactics::query::Query` | RON | `Assets<Rules<PositionQuery>>` |
//! | `ai_tactics::perception::Senses` | RON | a `SensesFile` |
//!
//! The loader is chosen by the type of the handle, so a file can have any extension.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use bevy_app::{App, Plugin, PreUpdate};
use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetApp, AssetLoadError, AssetLoadFailedEvent, AssetLoader, AssetTrackingSystems,
    LoadContext, UntypedAssetId, VisitAssetDependencies,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;

/// A definition that can be read from text. The [module's page](self) lists those that implement it.
pub trait RuleFile: Sized + Send + Sync + 'static {
    /// Reads the `text` of the file named `file`. `shared` has the name and the text of each
    /// [shared file](RulesPlugin::with_shared_file).
    ///
    /// # Errors
    ///
    /// The first mistake in the text.
    fn read(file: &str, text: &str, shared: &[(&str, &str)]) -> Result<Self, RuleError>;

    /// Adds the systems that this kind of definition needs. [`RulesPlugin`] calls it.
    fn build(_app: &mut App) {}
}

/// A definition as an asset. It dereferences to the definition, which all its agents share.
///
/// To use a definition that was built in code, add `Rules::from(definition)` to `Assets`.
#[derive(Debug)]
pub struct Rules<D>(pub(crate) Arc<D>);

impl<D> From<D> for Rules<D> {
    fn from(definition: D) -> Self {
        Self(Arc::new(definition))
    }
}

impl<D> Deref for Rules<D> {
    type Target = D;

    fn deref(&self) -> &D {
        &self.0
    }
}

// The derive macros would require the game's enums of actions and guards to implement `TypePath`.
impl<D: RuleFile> Asset for Rules<D> {}

impl<D> VisitAssetDependencies for Rules<D> {
    fn visit_dependencies(&self, _: &mut impl FnMut(UntypedAssetId)) {}
}

impl<D: RuleFile> TypePath for Rules<D> {
    fn type_path() -> &'static str {
        type_name::<Self>()
    }

    fn short_type_path() -> &'static str {
        type_name::<Self>()
    }
}

/// A rule file could not be loaded. It prints as `file:line:column: cause`, and Bevy also logs it.
///
/// After a failed reload, agents keep the old rules. After a failed first load, they wait until the
/// file is corrected.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct RuleError {
    /// The asset path of the file at fault.
    pub file: String,
    /// The line, counted from 1. It is 0 if the file could not be opened.
    pub line: usize,
    /// The column in characters, counted from 1. It is 0 if the file could not be opened.
    pub column: usize,
    /// What is wrong.
    pub cause: String,
}

impl RuleError {
    fn unopened(file: impl ToString, cause: impl ToString) -> Self {
        Self { file: file.to_string(), line: 0, column: 0, cause: cause.to_string() }
    }
}

impl fmt::Display for RuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, cause } = self;
        match line {
            0 => write!(f, "{file}: {cause}"),
            _ => write!(f, "{file}:{line}:{column}: {cause}"),
        }
    }
}

impl std::error::Error for RuleError {}

/// Converts the `ParseError` of one of the adapted crates, which all have the same fields.
macro_rules! convert_parse_error {
    ($parse_error:ty) => {
        impl From<$parse_error> for RuleError {
            fn from(error: $parse_error) -> Self {
                Self {
                    file: error.file,
                    line: error.line,
                    column: error.column,
                    cause: error.cause,
                }
            }
        }
    };
}

#[cfg(feature = "fsm")]
convert_parse_error!(ai_fsm::ParseError);
#[cfg(feature = "fuzzy")]
convert_parse_error!(ai_fuzzy::ParseError);
#[cfg(feature = "tactics")]
convert_parse_error!(ai_tactics::ParseError);

/// Registers `Rules<D>` as an asset, and runs the [`Brain`](crate::Brain)s that use it. Add it after
/// Bevy's `AssetPlugin`, once for each type of definition. [`Brain`](crate::Brain) has an example.
#[derive(Debug)]
pub struct RulesPlugin<D> {
    shared_files: Vec<String>,
    definition: PhantomData<fn() -> D>,
}

impl<D> Default for RulesPlugin<D> {
    fn default() -> Self {
        Self { shared_files: Vec::new(), definition: PhantomData }
    }
}

#[cfg(feature = "fsm")]
impl<A, G, B> RulesPlugin<ai_fsm::tree::Tree<A, G, B>> {
    /// Lets every tree use the subtrees that are defined in the file at this asset path. Saving
    /// that file reloads every tree.
    pub fn with_shared_file(mut self, path: impl Into<String>) -> Self {
        self.shared_files.push(path.into());
        self
    }
}

impl<D: RuleFile> Plugin for RulesPlugin<D> {
    fn build(&self, app: &mut App) {
        let shared_files = self.shared_files.clone();
        app.init_asset::<Rules<D>>()
            .register_asset_loader(Loader::<D> { shared_files, definition: PhantomData })
            .add_message::<RuleError>()
            .add_systems(PreUpdate, report_errors::<D>.after(AssetTrackingSystems));
        D::build(app);
    }
}

struct Loader<D> {
    shared_files: Vec<String>,
    definition: PhantomData<fn() -> D>,
}

impl<D: RuleFile> TypePath for Loader<D> {
    fn type_path() -> &'static str {
        type_name::<Self>()
    }

    fn short_type_path() -> &'static str {
        type_name::<Self>()
    }
}

impl<D: RuleFile> AssetLoader for Loader<D> {
    type Asset = Rules<D>;
    type Settings = ();
    type Error = RuleError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Rules<D>, RuleError> {
        let file = context.path().to_string();
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await.map_err(|error| RuleError::unopened(&file, error))?;

        let mut shared_bytes = Vec::new();
        for path in &self.shared_files {
            let read = context.read_asset_bytes(path).await;
            shared_bytes.push(read.map_err(|error| RuleError::unopened(path, error))?);
        }
        let mut shared = Vec::new();
        for (path, bytes) in self.shared_files.iter().zip(&shared_bytes) {
            shared.push((path.as_str(), decode(path, bytes)?));
        }
        D::read(&file, decode(&file, &bytes)?, &shared).map(Rules::from)
    }
}

fn decode<'a>(file: &str, bytes: &'a [u8]) -> Result<&'a str, RuleError> {
    str::from_utf8(bytes).map_err(|error| {
        let before = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        let before = before.trim_start_matches('\u{feff}');
        RuleError {
            file: file.into(),
            line: before.matches('\n').count() + 1,
            column: before.chars().rev().take_while(|&c| c != '\n').count() + 1,
            cause: "the file is not UTF-8".into(),
        }
    })
}

fn report_errors<D: RuleFile>(
    mut failures: MessageReader<AssetLoadFailedEvent<Rules<D>>>,
    mut errors: MessageWriter<RuleError>,
) {
    for AssetLoadFailedEvent { path, error, .. } in failures.read() {
        let located = match error {
            AssetLoadError::AssetLoaderError(error) => error.error().downcast_ref().cloned(),
            _ => None,
        };
        errors.write(located.unwrap_or_else(|| RuleError::unopened(path, error)));
    }
}
