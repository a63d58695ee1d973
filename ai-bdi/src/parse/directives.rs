//! A whole program: its files, and the directives in braces between their clauses.

use std::sync::Arc;

use super::clauses::Item;
use super::lexer::Kind;
use super::{MAX_BYTES, MAX_NESTING, Parsed, Parser, RuleFunction, locate, patterns};
use crate::plan::unlabelled;
use crate::program::Code;
use crate::{ParseError, Source, Term};

/// How deeply files can include each other.
const MAX_INCLUDE_DEPTH: usize = 20;
/// What an included file counts as at least, which limits their number to 4,096.
const LEAST_FILE_BYTES: usize = 1024;

/// Finds a file by its path and the name of the file that asks for it.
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
    let mut reader = Reader {
        internal,
        load,
        open: Vec::new(),
        included: Vec::new(),
        bytes: source.text.len(),
        items: Vec::new(),
    };
    reader.file(&source, module, &mut Vec::new())?;
    code.included = reader.included;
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

struct Reader<'r> {
    internal: &'r [&'r str],
    load: Loader<'r>,
    /// The names of the files being read, outermost first.
    open: Vec<String>,
    included: Vec<Arc<Source>>,
    bytes: usize,
    items: Vec<Item>,
}

struct Directive {
    term: Term,
    /// Of its variables.
    names: Vec<String>,
    /// It has `begin`, and so applies up to an `{ end }`.
    begins: bool,
    at: usize,
    line: u32,
}

/// A `{ begin … }` whose `{ end }` has not been read.
struct Section {
    directive: Directive,
    first_item: usize,
    outer_namespace: String,
}

impl Reader<'_> {
    fn file(
        &mut self,
        source: &Arc<Source>,
        module: &str,
        functions: &mut Vec<RuleFunction>,
    ) -> Result<(), ParseError> {
        let located = |mistake| locate(source, mistake);
        let mut parser = Parser::new(source, self.internal, module)?;
        parser.functions = std::mem::take(functions);
        self.open.push(source.file.clone());
        let mut sections = Vec::new();
        while parser.peek().kind != Kind::End {
            if !parser.sees("{") {
                self.items.push(parser.item().map_err(located)?);
                continue;
            }
            let directive = parser.directive().map_err(located)?;
            if directive.term.name() == "include" && !directive.begins {
                let at = directive.at;
                let (included, module) =
                    self.load(&parser, &directive.term).map_err(|cause| located((at, cause)))?;
                self.file(&included, &module, &mut parser.functions)?;
            } else {
                self.apply(&mut parser, directive, &mut sections).map_err(located)?;
            }
        }
        if let Some(section) = sections.pop() {
            return Err(located((section.directive.at, "this has no `{ end }`".into())));
        }
        self.open.pop();
        *functions = parser.functions;
        Ok(())
    }

    /// The file that an `include` names, and the namespace to read it into.
    fn load(
        &mut self,
        parser: &Parser<'_>,
        include: &Term,
    ) -> Result<(Arc<Source>, String), String> {
        let module = match include.args() {
            [_] => &parser.namespace,
            [_, name] if name.is_atom() => parser.resolve_namespace(name.name()),
            _ => return Err("`include` takes a path in quotes, and perhaps a namespace".into()),
        };
        let path = include.args()[0].as_string().ok_or("`include` takes a path in quotes")?;
        let source = (self.load)(&path.replace('\\', "/"), &parser.source.file)
            .map_err(|cause| format!("cannot include `{path}`: {cause}"))?;
        self.bytes += source.text.len().max(LEAST_FILE_BYTES);
        if self.open.contains(&source.file) {
            return Err(format!("`{path}` includes itself"));
        } else if self.open.len() > MAX_INCLUDE_DEPTH {
            return Err(format!("files include each other more than {MAX_INCLUDE_DEPTH} deep"));
        } else if self.bytes > MAX_BYTES {
            return Err("a program with the files that it includes can have up to 4 MiB".into());
        }
        let source = Arc::new(source);
        self.included.push(source.clone());
        Ok((source, module.into()))
    }

    /// Any directive but `include`.
    fn apply(
        &mut self,
        parser: &mut Parser<'_>,
        directive: Directive,
        sections: &mut Vec<Section>,
    ) -> Parsed<()> {
        let at = directive.at;
        let outer_namespace = parser.namespace.clone();
        match (directive.term.name(), directive.term.args(), directive.begins) {
            ("end", [], false) => {
                let section = sections.pop().ok_or((at, "this has no `{ begin … }`".into()))?;
                return self.close(parser, section);
            }
            ("namespace", args, begins) => {
                let namespace =
                    parser.declare_namespace(args).map_err(|cause| (at, cause.into()))?;
                if begins {
                    parser.namespace = namespace;
                }
            }
            ("register_function", args, false) => {
                let function = rule_function(args).ok_or_else(|| {
                    let cause = "`register_function` takes a name with a point, an arity and a \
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
        if directive.begins {
            sections.push(Section { directive, first_item: self.items.len(), outer_namespace });
        }
        Ok(())
    }

    fn close(&mut self, parser: &mut Parser<'_>, section: Section) -> Parsed<()> {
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
            return self.mistake("plans within plans (`{ … }`) are not supported");
        }
        self.names.clear();
        let begins = self.eat("begin");
        let start = self.peek();
        let term = self.as_data(Self::literal)?;
        self.expect("}")?;
        let names = std::mem::take(&mut self.names);
        Ok(Directive { term, names, begins, at: start.at, line: start.line })
    }

    /// Declares a namespace as local or global, and returns its full name.
    fn declare_namespace(&mut self, args: &[Term]) -> Result<String, &'static str> {
        const USAGE: &str = "`namespace` takes a name, and perhaps `local` or `global`";
        let name =
            args.first().filter(|name| name.is_atom() && args.len() <= 2).ok_or(USAGE)?.name();
        match args.get(1).map(Term::name) {
            None => {}
            Some("global") => self.locals.retain(|local| local.0 != name),
            Some("local") => {
                let file = Term::string(&self.source.file).digest() >> 40;
                self.locals.push((name.into(), format!("#{file:x}#{}#{name}", self.module)));
            }
            Some(_) => return Err(USAGE),
        }
        Ok(self.resolve_namespace(name).into())
    }
}
