//! The structures that have a meaning in the language: operators, triggers and plan steps.

/// The kinds of event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Trigger {
    Added,
    Removed,
    Achieve,
    AchieveFailed,
    Test,
    TestFailed,
    /// `^!g`: a goal has changed its state.
    GoalState,
}

impl Trigger {
    pub const ALL: [Self; 7] = {
        use Trigger::*;
        [Added, Removed, Achieve, AchieveFailed, Test, TestFailed, GoalState]
    };

    pub fn sign(self) -> &'static str {
        ["+", "-", "+!", "-!", "+?", "-?", "^!"][self as usize]
    }

    /// The event that the failure of a plan for this one raises.
    pub fn failed(self) -> Option<Self> {
        match self {
            Self::Achieve => Some(Self::AchieveFailed),
            Self::Test => Some(Self::TestFailed),
            _ => None,
        }
    }

    /// Whether the event only reports a change, so that having no plan for it is not a failure.
    pub fn is_notification(self) -> bool {
        matches!(self, Self::Added | Self::Removed | Self::GoalState)
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::AchieveFailed | Self::TestFailed)
    }
}

/// Declares an enum, with the name that each variant is written with.
macro_rules! named {
    ($(#[$doc:meta])* $kind:ident { $($(#[$about:meta])* $variant:ident $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $kind { $($(#[$about])* $variant),* }

        impl $kind {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            pub fn of(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|known| known.name() == name)
            }
        }
    };
}

named! {
    /// Binary arithmetic operators.
    Arithmetic {
        Add "+", Subtract "-", Multiply "*", Divide "/", Quotient "div", Remainder "mod", Power "**",
    }
}

named! {
    /// Relational operators.
    Relation {
        Less "<", AtMost "<=", Greater ">", AtLeast ">=", Equal "==", Unequal "\\==", Unify "=",
        Parts "=..",
    }
}

named! {
    /// The standard actions that range over the solutions of a formula. The solver runs them.
    Aggregate {
        FindAll ".findall", SetOf ".setof", Count ".count", Min ".min", Max ".max", Eval ".eval",
        /// The first solution of a rule that is registered as a function. Scripts cannot name it.
        First "{first",
    }
}

impl Aggregate {
    pub fn arity(self) -> usize {
        if matches!(self, Self::Count | Self::Eval) { 2 } else { 3 }
    }
}

named! {
    /// The kinds of step in a plan's body.
    StepKind {
        /// An action, an internal action or a constraint.
        Do "",
        Achieve "!", Spawn "!!", Test "?", Add "+", AddLast "+>",
        /// Adds a belief, and handles its event on a new intention.
        AddApart "++",
        Remove "-", RemoveApart "--", Replace "-+",
        /// The arguments are a condition and a body for each branch, and then the `else` body, if any.
        If "if",
        For "for", While "while", ForkAll "|&|", ForkAny "|||",
        /// The end of a fork's branch. Only the compiler writes it.
        Join "join",
    }
}

named! {
    /// The mutable collections of the standard library.
    CollectionKind { Set "set", Map "map", Queue "queue", PriorityQueue "priority", }
}

/// What a structure is. It follows from the name and arity, so its arguments can be indexed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Plain,
    /// A variable with annotations or a `~`. The variable is the only argument.
    Marked,
    /// `Namespace::Literal`, while either is a variable. Otherwise the namespace is part of the name.
    Scoped,
    And,
    Or,
    Not,
    Arithmetic(Arithmetic),
    /// A row of [`UNARY`].
    Unary(u8),
    /// A row of the standard library's table of functions.
    Function(u8),
    /// The function `.count(Formula)`.
    CountOf,
    /// A call of a rule that is registered as a function. The argument is its goal without the result.
    RuleValue,
    Relation(Relation),
    Aggregate(Aggregate),
    /// A row of the standard library's table of actions.
    Action(u8),
    /// An internal action of the host.
    Host,
    /// `{+!g}`.
    Event(Trigger),
    /// `{a; !b}`. Each argument is a step.
    Body,
    /// A step of a body, other than [`StepKind::Do`], which is its own term.
    Step(StepKind),
    /// `{@label +!g : context <- body}`: the label, an event, the context and a body.
    Plan,
    /// `{head :- body}`.
    Rule,
    /// Refers to one of an agent's collections by number.
    Handle,
    /// The contents of a collection, as a list.
    Contents(CollectionKind),
}

impl Op {
    /// The name under which the structure is saved, unless it has a name in the language. No script
    /// can write one that begins with a brace.
    pub fn internal_name(self) -> String {
        match self {
            Self::Event(trigger) => format!("{{{}", trigger.sign()),
            Self::Step(kind) => format!("{{step {}", kind.name()),
            Self::Contents(kind) => format!("{{contents {}", kind.name()),
            Self::Arithmetic(operator) => operator.name().into(),
            Self::Relation(relation) => relation.name().into(),
            Self::Aggregate(aggregate) => aggregate.name().into(),
            _ => SIMPLE.iter().filter(|row| row.0 == self).map(|row| row.1).collect(),
        }
    }

    /// The meaning that the syntax gives to a name. The standard library has further names.
    pub fn of(name: &str, arity: usize) -> Option<Self> {
        if let Some(row) =
            SIMPLE.iter().find(|row| row.1 == name && row.2.unwrap_or(arity) == arity)
        {
            return Some(row.0);
        }
        if let Some(kind) = name.strip_prefix("{step ").and_then(StepKind::of) {
            let fits = match kind {
                StepKind::Do | StepKind::Join => false,
                StepKind::If | StepKind::ForkAll | StepKind::ForkAny => arity >= 2,
                StepKind::For | StepKind::While => arity == 2,
                _ => arity == 1,
            };
            return fits.then_some(Self::Step(kind));
        }
        let aggregate = Aggregate::of(name).filter(|aggregate| aggregate.arity() == arity);
        aggregate.map(Self::Aggregate).or_else(|| match arity {
            1 => {
                let sign = name.strip_prefix('{');
                let trigger = Trigger::ALL.into_iter().find(|trigger| sign == Some(trigger.sign()));
                let kind = name.strip_prefix("{contents ").and_then(CollectionKind::of);
                let unary =
                    UNARY.iter().position(|row| row.name == name).map(|row| Self::Unary(row as u8));
                trigger.map(Self::Event).or(kind.map(Self::Contents)).or(unary)
            }
            2 => Arithmetic::of(name)
                .map(Self::Arithmetic)
                .or(Relation::of(name).map(Self::Relation)),
            _ => None,
        })
    }

    /// Whether it stands for a value.
    #[inline]
    pub fn is_expression(self) -> bool {
        matches!(self, Self::Arithmetic(_) | Self::Unary(_)) || self.is_call()
    }

    /// Whether it is an expression whose value takes more than the bindings to find.
    #[inline]
    pub fn is_call(self) -> bool {
        matches!(self, Self::Function(_) | Self::CountOf | Self::RuleValue)
    }

    /// Whether it holds code, whose functions are evaluated only when that code runs.
    #[inline]
    pub fn is_quotation(self) -> bool {
        matches!(self, Self::Body | Self::Plan | Self::Rule)
    }
}

/// The operators that carry no data, with their names and their arity if that is fixed.
const SIMPLE: [(Op, &str, Option<usize>); 11] = [
    (Op::Marked, "", Some(1)),
    (Op::Scoped, "::", Some(2)),
    (Op::And, "&", Some(2)),
    (Op::Or, "|", Some(2)),
    (Op::Not, "not", Some(1)),
    (Op::CountOf, ".count", Some(1)),
    (Op::RuleValue, "{value", Some(1)),
    (Op::Body, "{body", None),
    (Op::Plan, "{plan", Some(4)),
    (Op::Rule, "{rule", Some(2)),
    (Op::Handle, "{handle", Some(1)),
];

/// A function of one number.
pub(crate) struct Unary {
    pub name: &'static str,
    pub function: fn(f64) -> f64,
}

/// These need nothing of an agent, so they are evaluated like operators, without building a term.
pub(crate) static UNARY: [Unary; 14] = [
    Unary { name: "-", function: |x| 0.0 - x },
    Unary { name: "math.abs", function: f64::abs },
    Unary { name: "math.sqrt", function: f64::sqrt },
    Unary { name: "math.log", function: libm::log },
    Unary { name: "math.floor", function: f64::floor },
    Unary { name: "math.ceil", function: f64::ceil },
    Unary { name: "math.round", function: round },
    Unary { name: "math.signum", function: signum },
    Unary { name: "math.sin", function: libm::sin },
    Unary { name: "math.cos", function: libm::cos },
    Unary { name: "math.tan", function: libm::tan },
    Unary { name: "math.asin", function: libm::asin },
    Unary { name: "math.acos", function: libm::acos },
    Unary { name: "math.atan", function: libm::atan },
];

/// As in Java, halves round up.
fn round(x: f64) -> f64 {
    x.floor() + f64::from(x - x.floor() >= 0.5)
}

fn signum(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x.signum() }
}
