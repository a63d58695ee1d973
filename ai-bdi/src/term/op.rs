//! The structures that mean something to the interpreter: operators, functions and actions.

use std::ops::RangeInclusive;

/// The six kinds of event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Trigger {
    Added,
    Removed,
    Achieve,
    AchieveFailed,
    Test,
    TestFailed,
}

impl Trigger {
    pub const ALL: [Self; 6] = {
        use Trigger::*;
        [Added, Removed, Achieve, AchieveFailed, Test, TestFailed]
    };

    pub fn sign(self) -> &'static str {
        ["+", "-", "+!", "-!", "+?", "-?"][self as usize]
    }

    /// The event that the failure of a plan for this one raises.
    pub fn failed(self) -> Option<Self> {
        match self {
            Self::Achieve => Some(Self::AchieveFailed),
            Self::Test => Some(Self::TestFailed),
            _ => None,
        }
    }

    pub fn is_belief(self) -> bool {
        matches!(self, Self::Added | Self::Removed)
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::AchieveFailed | Self::TestFailed)
    }
}

/// Declares an enum with the name and the numbers of arguments that each variant is written with.
macro_rules! table {
    ($(#[$doc:meta])* $kind:ident { $($variant:ident $name:literal $arity:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $kind { $($variant),* }

        impl $kind {
            pub const TABLE: &[(Self, &str, RangeInclusive<usize>)] =
                &[$((Self::$variant, $name, $arity)),*];

            pub fn of(name: &str, arity: usize) -> Option<Self> {
                let found = Self::TABLE.iter().find(|row| row.1 == name && row.2.contains(&arity));
                found.map(|row| row.0)
            }
        }
    };
}

table! {
    /// Arithmetic operators.
    Arithmetic {
        Add "+" 2..=2, Subtract "-" 2..=2, Multiply "*" 2..=2, Divide "/" 2..=2,
        Quotient "div" 2..=2, Remainder "mod" 2..=2, Power "**" 2..=2,
    }
}

table! {
    /// What else stands for a number.
    Function {
        Minus "-" 1..=1, Abs "math.abs" 1..=1, Sqrt "math.sqrt" 1..=1, Log "math.log" 1..=1,
        Floor "math.floor" 1..=1, Ceil "math.ceil" 1..=1, Round "math.round" 1..=1,
        Signum "math.signum" 1..=1, Sin "math.sin" 1..=1, Cos "math.cos" 1..=1,
        Tan "math.tan" 1..=1, Asin "math.asin" 1..=1, Acos "math.acos" 1..=1,
        Atan "math.atan" 1..=1, Pi "math.pi" 0..=0, E "math.e" 0..=0,
        Min "math.min" 1..=2, Max "math.max" 1..=2, Sum "math.sum" 1..=1,
        Average "math.average" 1..=1, Mean "math.mean" 1..=1, Median "math.median" 1..=1,
        Deviation "math.std_dev" 1..=1, Random "math.random" 0..=1,
        RandomItem "math.randomlist" 1..=1, Time "system.time" 0..=0,
        Count ".count" 1..=1, Length ".length" 1..=1,
    }
}

table! {
    /// Relational operators.
    Relation {
        Less "<" 2..=2, AtMost "<=" 2..=2, Greater ">" 2..=2, AtLeast ">=" 2..=2,
        Equal "==" 2..=2, Unequal "\\==" 2..=2, Unify "=" 2..=2, Parts "=.." 2..=2,
    }
}

table! {
    /// Standard actions that can be part of a formula.
    Action {
        Print ".print" 0..=usize::MAX, MyName ".my_name" 1..=1, AllNames ".all_names" 1..=1,
        Send ".send" 3..=5, Broadcast ".broadcast" 2..=2, FindAll ".findall" 3..=3,
        SetOf ".setof" 3..=3, Count ".count" 2..=2, Abolish ".abolish" 1..=1,
        Member ".member" 2..=2, Length ".length" 2..=2, Nth ".nth" 3..=3,
        Concat ".concat" 2..=usize::MAX, Delete ".delete" 3..=4, Sort ".sort" 2..=2,
        Reverse ".reverse" 2..=2, Min ".min" 2..=3, Max ".max" 2..=3, Empty ".empty" 1..=1,
        Range ".range" 3..=4, Difference ".difference" 3..=3,
        Intersection ".intersection" 3..=3, Union ".union" 3..=3, Substring ".substring" 2..=4,
        Atom ".atom" 1..=1, Number ".number" 1..=1, String ".string" 1..=1, List ".list" 1..=1,
        Ground ".ground" 1..=1, Random ".random" 1..=3, Desire ".desire" 1..=2,
        Intend ".intend" 1..=2, Fail ".fail" 0..=usize::MAX,
    }
}

table! {
    /// Standard actions that stop or change intentions, and so must be steps of their own.
    Control {
        Wait ".wait" 1..=3, DropDesire ".drop_desire" 0..=1,
        DropIntention ".drop_intention" 0..=1, DropAllDesires ".drop_all_desires" 0..=0,
        DropAllIntentions ".drop_all_intentions" 0..=0, SucceedGoal ".succeed_goal" 1..=1,
        FailGoal ".fail_goal" 1..=1, Suspend ".suspend" 0..=1, Resume ".resume" 1..=1,
    }
}

/// What a structure is. It follows from the name and arity, so its arguments can be indexed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Plain,
    /// A variable with annotations or a `~`. The variable is the only argument.
    Marked,
    And,
    Or,
    Not,
    Arithmetic(Arithmetic),
    Function(Function),
    Relation(Relation),
    Action(Action),
    Control(Control),
    /// `{+b}`, in `.wait`.
    Event(Trigger),
    /// An internal action of the host.
    Host,
}

impl Op {
    /// The meaning that the language gives to a name, if any.
    pub fn of(name: &str, arity: usize) -> Option<Self> {
        let event = |trigger: &Trigger| name.strip_prefix('{') == Some(trigger.sign());
        match (name, arity) {
            ("", 1) => Some(Self::Marked),
            ("&", 2) => Some(Self::And),
            ("|", 2) => Some(Self::Or),
            ("not", 1) => Some(Self::Not),
            _ => (Arithmetic::of(name, arity).map(Self::Arithmetic))
                .or_else(|| Function::of(name, arity).map(Self::Function))
                .or_else(|| Relation::of(name, arity).map(Self::Relation))
                .or_else(|| Action::of(name, arity).map(Self::Action))
                .or_else(|| Control::of(name, arity).map(Self::Control))
                .or_else(|| {
                    Trigger::ALL.into_iter().find(event).filter(|_| arity == 1).map(Self::Event)
                }),
        }
    }

    /// The standard actions and functions, with the numbers of arguments that they take.
    pub fn names() -> impl Iterator<Item = (&'static str, RangeInclusive<usize>)> {
        (Function::TABLE.iter().map(|row| (row.1, row.2.clone())))
            .chain(Action::TABLE.iter().map(|row| (row.1, row.2.clone())))
            .chain(Control::TABLE.iter().map(|row| (row.1, row.2.clone())))
    }

    pub fn is_expression(self) -> bool {
        matches!(self, Self::Arithmetic(_) | Self::Function(_))
    }
}
