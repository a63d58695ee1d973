//! Parses a whole program: the main file, the files that it includes, and the directives in braces
//! between clauses.
//!
//! Clauses from all files are collected in one list, in source order. A `{ begin … }` directive
//! records its position in that list, so that `{ end }` can rewrite the clauses in between. Plans
//! are compiled last, after all rewriting.

use std::sync::Arc;

use super::clauses::Item;
use super::lexer::Kind;
use super::{
    LocalNamespace, MAX_BYTES, MAX_NESTING, Parsed, Parser, RuleFunction, locate, patterns,
};
use crate::plan::unlabelled;
use crate::program::Code;
use crate::{ParseError, Source, Term};

/// The maximum depth of nested includes.
const MAX_INCLUDE_DEPTH: usize = 20;
/// Each included file counts as at least this size, so `MAX_BYTES` also limits a program to 4,096
/// includes.
const MIN_FILE_BYTES: usize = 1024;

/// Loads a file, given its path and the name of the including file.
type Loader<'l> = &'l mut dyn FnMut(&str, &str) -> Result<Source, String>;

/// Compiles a file, and those that it includes, into the namespace `module`.
pub(crate) fn program(
    source: Source,
    internal: &[&str],
    module: &str,
    load: Loader<'_>,
) -> Result<Code, ParseError> {
    let source = Arc::new(source);
    let mut code = Code::new(source.clone(), internal);
    let mut reader = ProgramReader {
        internal,
        load,
        include_stack: Vec::new(),
        included: Vec::new(),
        bytes: source.text.len(),
        items: Vec::new(),
    };
    reader.file(&source, module, &mut Vec::new())?;
    code.included = reader.included;
    // A text search is enough: a false positive only costs some bookkeeping at run time.
    code.introspects = [&source]
        .into_iter()
        .chain(&code.included)
        .any(|file| file.text.contains(".desire") || file.text.contains(".intention"));
    let mut generated_labels = 0;
    for item in reader.items {
        match item {
            Item::Belief(clause) => code.beliefs.push(clause),
            Item::Goal(clause) => code.goals.push(clause),
            Item::Plan(mut draft) => {
                if draft.label.bare() == unlabelled() {
                    generated_labels += 1;
                    let name = Term::atom(&format!("p__{generated_labels}"));
                    draft.label = name.with_annots(draft.label.annots().clone());
                }
                code.add_plan(draft.compile());
            }
        }
    }
    Ok(code)
}

/// The state shared by all the files of one program.
struct ProgramReader<'r> {
    internal: &'r [&'r str],
    load: Loader<'r>,
    /// The names of the files being read, outermost first.
    include_stack: Vec<String>,
    included: Vec<Arc<Source>>,
    /// The total size so far, which is checked against `MAX_BYTES`.
    bytes: usize,
    items: Vec<Item>,
}

struct Directive {
    term: Term,
    /// The names of the term's variables.
    names: Vec<String>,
    /// Whether the directive starts with `begin`, and so applies until the matching `{ end }`.
    is_begin: bool,
    at: usize,
    line: u32,
}

/// A `{ begin … }` whose `{ end }` has not been read.
struct Section {
    directive: Directive,
    first_item: usize,
    outer_namespace: String,
}

impl ProgramReader<'_> {
    /// Parses one file into the namespace `module`. `functions` is passed in and out, because a
    /// registered function is visible in everything that is parsed after it.
    fn file(
        &mut self,
        source: &Arc<Source>,
        module: &str,
        functions: &mut Vec<RuleFunction>,
    ) -> Result<(), ParseError> {
        let located = |error| locate(source, error);
        let mut parser = Parser::new(source, self.internal, module)?;
        parser.functions = std::mem::take(functions);
        self.include_stack.push(source.file.clone());
        let mut sections = Vec::new();
        while parser.peek().kind != Kind::End {
            if !parser.next_is("{") {
                self.items.push(parser.item().map_err(located)?);
                continue;
            }
            let directive = parser.directive().map_err(located)?;
            if directive.term.name() == "include" && !directive.is_begin {
                let at = directive.at;
                let (included, module) =
                    self.load(&parser, &directive.term).map_err(|cause| located((at, cause)))?;
                self.file(&included, &module, &mut parser.functions)?;
            } else {
                self.apply_directive(&mut parser, directive, &mut sections).map_err(located)?;
            }
        }
        if let Some(section) = sections.pop() {
            return Err(located((section.directive.at, "this has no `{ end }`".into())));
        }
        self.include_stack.pop();
        *functions = parser.functions;
        Ok(())
    }

    /// Loads the file that an `include` names, and returns it with its target namespace.
    fn load(
        &mut self,
        parser: &Parser<'_>,
        include: &Term,
    ) -> Result<(Arc<Source>, String), String> {
        let module = match include.args() {
            [_] => &parser.namespace,
            [_, name] if name.is_atom() => parser.resolve_namespace(name.name()),
            _ => return Err("`include` takes a path in quotes, and optionally a namespace".into()),
        };
        let path = include.args()[0].as_string().ok_or("`include` takes a path in quotes")?;
        let source = (self.load)(&path.replace('\\', "/"), &parser.source.file)
            .map_err(|cause| format!("cannot include `{path}`: {cause}"))?;
        self.bytes += source.text.len().max(MIN_FILE_BYTES);
        if self.include_stack.contains(&source.file) {
            return Err(format!("`{path}` includes itself"));
        } else if self.include_stack.len() > MAX_INCLUDE_DEPTH {
            return Err(format!("files include each other more than {MAX_INCLUDE_DEPTH} deep"));
        } else if self.bytes > MAX_BYTES {
            return Err("the program and its included files exceed the limit of 4 MiB".into());
        }
        let source = Arc::new(source);
        self.included.push(source.clone());
        Ok((source, module.into()))
    }

    /// Applies any directive other than `include`.
    fn apply_directive(
        &mut self,
        parser: &mut Parser<'_>,
        directive: Directive,
        sections: &mut Vec<Section>,
    ) -> Parsed<()> {
        let at = directive.at;
        let outer_namespace = parser.namespace.clone();
        match (directive.term.name(), directive.term.args(), directive.is_begin) {
            ("end", [], false) => {
                let section = sections.pop().ok_or((at, "this has no `{ begin … }`".into()))?;
                return self.close_section(parser, section);
            }
            ("namespace", args, is_begin) => {
                let namespace =
                    parser.declare_namespace(args).map_err(|cause| (at, cause.into()))?;
                if is_begin {
                    parser.namespace = namespace;
                }
            }
            ("register_function", args, false) => {
                let function = rule_function(args).ok_or_else(|| {
                    let cause = "`register_function` takes a name with a dot, an arity and a \
                                 rule's name; functions written in Java are not supported";
                    (at, cause.into())
                })?;
                parser.functions.push(function);
            }
            (_, _, true) if patterns::is_known(&directive.term) => {}
            _ => {
                let written = directive.term.brief_with(&directive.names);
                return Err((at, format!("the directive `{written}` is not supported")));
            }
        }
        if sections.len() >= MAX_NESTING as usize {
            return Err((at, format!("this nests deeper than the limit of {MAX_NESTING}")));
        }
        if directive.is_begin {
            sections.push(Section { directive, first_item: self.items.len(), outer_namespace });
        }
        Ok(())
    }

    /// Handles `{ end }`: restores the outer namespace, and expands the section's plan pattern if
    /// it has one.
    fn close_section(&mut self, parser: &mut Parser<'_>, section: Section) -> Parsed<()> {
        let Directive { term, names, line, .. } = section.directive;
        parser.namespace = section.outer_namespace;
        if term.name() != "namespace" {
            let mut items = self.items.split_off(section.first_item);
            parser.names = names;
            patterns::Expansion { parser, line, items: &mut items }.apply(&term);
            self.items.extend(items);
        }
        Ok(())
    }
}

/// Reads the arguments of `register_function`. A dot in the rule's name would mean a Java class.
fn rule_function(args: &[Term]) -> Option<RuleFunction> {
    let [name, arity, rule] = args else { return None };
    Some(RuleFunction {
        name: name.as_string().filter(|name| name.contains('.'))?.into(),
        arity: arity.as_number()? as usize,
        rule: rule.as_string().filter(|rule| !rule.contains('.'))?.into(),
    })
}

impl Parser<'_> {
    fn directive(&mut self) -> Parsed<Directive> {
        self.expect("{")?;
        if self.peek().kind != Kind::Word {
            return self.error("plans within plans (`{ … }`) are not supported");
        }
        self.names.clear();
        let is_begin = self.eat("begin");
        let start = self.peek();
        let term = self.as_data(Self::literal)?;
        self.expect("}")?;
        let names = std::mem::take(&mut self.names);
        Ok(Directive { term, names, is_begin, at: start.at, line: start.line })
    }

    /// Declares a namespace as local or global, and returns its full name.
    fn declare_namespace(&mut self, args: &[Term]) -> Result<String, &'static str> {
        const USAGE: &str = "`namespace` takes a name, and optionally `local` or `global`";
        let name =
            args.first().filter(|name| name.is_atom() && args.len() <= 2).ok_or(USAGE)?.name();
        match args.get(1).map(Term::name) {
            None => {}
            Some("global") => self.local_namespaces.retain(|local| local.name != name),
            Some("local") => {
                // The top 24 bits of the file name's hash tell files apart. `#` cannot occur in a
                // namespace that a script writes.
                let file = Term::string(&self.source.file).digest() >> 40;
                let mangled = format!("#{file:x}#{}#{name}", self.module);
                self.local_namespaces.push(LocalNamespace { name: name.into(), mangled });
            }
            Some(_) => return Err(USAGE),
        }
        Ok(self.resolve_namespace(name).into())
    }
}
