//! Reading names, numbers, records, readings, comparisons and leaves from expressions.

use super::{Expr, Form, Mistake, Result, write_list};
use crate::leaf::variant_names;
use crate::name::{find, resolve};
use crate::{
    Bindings, Blackboard, Comparison, Curve, Error, Key, Leaf, Name, Operand, Reading, Relation,
    Set, Type, Value,
};

impl<'a> Expr<'a> {
    pub fn error(&self, cause: impl ToString) -> Mistake {
        Mistake::new(self.at, cause)
    }

    /// A name without quotes.
    pub fn word(&self) -> Result<&'a str> {
        match self.form {
            Form::Name(word) => Ok(word),
            Form::Quoted(_) => Err(self.error("expected a name, without quotes")),
            Form::Number(_) => Err(self.error("expected a name, not a number")),
            Form::List(_) => Err(self.error("expected one name, not a list")),
            _ => Err(self.error("expected a name")),
        }
    }

    /// A name that the file itself declares, with or without quotes.
    pub fn text(&self) -> Result<&'a str> {
        match self.form {
            Form::Name(text) | Form::Quoted(text) => Ok(text),
            _ => Err(self.error("expected a name")),
        }
    }

    pub fn name<N: Name>(&self) -> Result<N> {
        resolve(self.word()?).map_err(|error| self.error(error))
    }

    pub fn float(&self) -> Result<f32> {
        let value = match &self.form {
            Form::Number(number) => number.parse(),
            Form::Name(word @ ("inf" | "NaN")) => word.parse().ok(),
            _ => None,
        };
        value.ok_or_else(|| self.error("expected a number"))
    }

    /// An integer in the range of `T`. `range` describes that range.
    pub fn integer<T: std::str::FromStr>(&self, range: &str) -> Result<T> {
        if let Form::Number(number) = &self.form
            && let Some(value) = number.parse()
        {
            number.is_integer.set(true);
            return Ok(value);
        }
        Err(self.error(format!("expected a whole number {range}")))
    }

    pub fn list(&self) -> Result<&[Self]> {
        let Form::List(items) = &self.form else {
            return Err(self.error("expected a list in square brackets, even of one"));
        };
        match items.iter().find_map(|item| item.label) {
            Some((label, at)) => {
                Err(Mistake::new(at, format!("`{label:.60}:` cannot be used in a list")))
            }
            None => Ok(items),
        }
    }

    /// `Head(…)` or a bare `Head`, as the head and the items.
    pub fn call(&self) -> Result<(&'a str, &[Self])> {
        match &self.form {
            Form::Group(Some(head), items) => Ok((head, items)),
            _ => Ok((self.word()?, &[])),
        }
    }

    /// A record such as `(name: Idle, parent: Calm)`, which may only have the given fields.
    pub fn record(&self, fields: &[&str]) -> Result<Record<'_, 'a>> {
        let Form::Group(_, items) = &self.form else {
            return Err(self.error(format!(
                "expected fields in round brackets, such as `({}: …)`",
                fields[0]
            )));
        };
        let record = Record::new(self.at, items, fields)?;
        match record.positional().next() {
            Some(item) => {
                Err(item
                    .error(format!("expected a field's name and a colon: {}", fields.join(", "))))
            }
            None => Ok(record),
        }
    }

    /// A constant of the type `ty`.
    pub fn constant(&self, ty: Type) -> Result<Value> {
        let value = match (&self.form, ty) {
            (Form::Number(_), Type::Int) => Some(Value::Int(self.integer("that fits in 32 bits")?)),
            (Form::Number(_), Type::Float) => ty.convert(Value::Float(self.float()?)),
            (Form::Name(word), Type::Bool | Type::Enum(_)) => ty.parse(word),
            _ => None,
        };
        value.ok_or_else(|| self.error(format!("expected {ty}")))
    }

    pub fn key<B: Blackboard>(&self) -> Result<Key<B>> {
        B::key(self.word()?).map_err(|error| self.error(error))
    }

    /// A constant of the type `ty`, or a key of a type that `key_type` accepts.
    pub fn operand<B: Blackboard>(&self, ty: Type, key_type: Type) -> Result<Operand<B>> {
        let Form::Name(word) = self.form else { return self.constant(ty).map(Operand::Constant) };
        let Ok(operand) = Operand::parse(word, ty) else {
            let keys = B::keys().filter(|key| key_type.accepts(key.ty())).map(Key::name);
            let keys = Vec::from_iter(keys).join(", ");
            let or_keys =
                if keys.is_empty() { keys } else { format!(", or a blackboard key: {keys}") };
            return Err(self.error(format!("`{word:.60}` is unknown; expected {ty}{or_keys}")));
        };
        operand.typed(key_type).map_err(|error| self.error(error))
    }

    /// The three parts of `left < right`, or `None` if this is not an operation.
    pub fn relation(&self) -> Result<Option<(&Self, Relation, &Self)>> {
        let Form::Operation(symbol, sides) = &self.form else { return Ok(None) };
        let relation = Relation::from_symbol(symbol).ok_or_else(|| {
            self.error(format!("`{symbol}` does not compare; use ==, !=, <, <=, > or >="))
        })?;
        if matches!(sides[0].form, Form::Number(_)) {
            return Err(self.error("a comparison starts with a name, as in `Ammo > 0`"));
        }
        Ok(Some((&sides[0], relation, &sides[1])))
    }

    /// A comparison such as `Morale < 0.3`, or the name of a `bool` key that is not also the name
    /// of a guard. `None` means that the expression is a guard of the enum `G`.
    pub fn comparison<G: Leaf, B: Blackboard>(&self) -> Result<Option<Comparison<B>>> {
        if let Some((left, relation, right)) = self.relation()? {
            let key = left.key::<B>()?;
            relation.check(key.name(), key.ty()).map_err(|error| self.error(error))?;
            let operand = right.operand(key.ty(), Comparison::operand_type(key, true))?;
            return Ok(Some(Comparison { key, relation, operand }));
        }
        let Form::Name(word) = self.form else { return Ok(None) };
        if find(variant_names::<G>(), word).is_some() {
            return Ok(None);
        }
        let Ok(key) = B::key(word) else {
            let keys = B::keys().filter(|key| key.ty() == Type::Bool).map(Key::name);
            return Err(self.error(Error::unknown(word, variant_names::<G>().chain(keys))));
        };
        key.check(Type::Bool).map_err(|error| self.error(error))?;
        Ok(Some(Comparison { key, relation: Relation::Equal, operand: true.into() }))
    }

    /// An action or a guard with its arguments, such as `MoveTo(Cover, speed: 4)`.
    pub fn leaf<L: Leaf, B: Blackboard>(&self) -> Result<(L, Bindings<B>)> {
        let (name, items) = self.call()?;
        let variant = find(variant_names::<L>(), name)
            .ok_or_else(|| self.error(Error::unknown(name, variant_names::<L>())))?;
        let fields = L::signature(variant).fields;
        let names = Vec::from_iter(fields.iter().map(|field| field.name));
        let mut operands = Vec::new();
        for (field, given) in fields.iter().zip(self.arguments(name, items, &names)?) {
            operands.push(match (given, field.default) {
                (Some(given), _) => given.operand(field.ty, field.ty)?,
                (None, Some(default)) => Operand::Constant(default()),
                (None, None) => {
                    return Err(self.error(format!(
                        "`{name}` needs the argument `{}`: {}",
                        field.name, field.ty
                    )));
                }
            });
        }
        Ok(Bindings::build(variant, operands))
    }

    /// Matches the `items` of a call of `callee` to the arguments `names`, by label or by position.
    pub fn arguments<'e>(
        &self,
        callee: &str,
        items: &'e [Self],
        names: &[&str],
    ) -> Result<Vec<Option<&'e Self>>> {
        let mut arguments = vec![None; names.len()];
        for (position, item) in items.iter().enumerate() {
            let index = match item.label {
                Some((label, at)) => field_index(names, label, at)?,
                None => position,
            };
            let Some(argument) = arguments.get_mut(index) else {
                let takes = if names.is_empty() { "none".into() } else { names.join(", ") };
                return Err(item.error(format!("too many arguments; `{callee}` takes {takes}")));
            };
            if argument.replace(item).is_some() {
                return Err(item.error(format!("`{}` is given twice", names[index])));
            }
        }
        Ok(arguments)
    }

    fn curve(&self) -> Result<Curve> {
        crate::names! {
            enum Shape { Linear, Power, Smooth, Logistic, Peak, Step }
        }
        let (name, items) = self.call()?;
        match (resolve(name).map_err(|error| self.error(error))?, items) {
            (Shape::Linear, []) => Ok(Curve::Linear),
            (Shape::Smooth, []) => Ok(Curve::Smooth),
            (Shape::Peak, []) => Ok(Curve::Peak),
            (Shape::Step, []) => Ok(Curve::Step),
            (Shape::Power, [power]) => Ok(Curve::Power(power.float()?)),
            (Shape::Logistic, [steepness]) => Ok(Curve::Logistic(steepness.float()?)),
            _ => Err(self.error("`Power` and `Logistic` take one number, and other curves none")),
        }
    }

    /// A reading such as `(input: Distance, to: 50)`, and its record, which may have a `weight`.
    pub fn reading<I: Name>(&self) -> Result<(Reading<I>, Record<'_, 'a>)> {
        let record = self.record(&["input", "from", "to", "curve", "weight"])?;
        let input = record.require("input")?;
        let reading = record.reading(input.name::<I>()?)?;
        reading.check().map_err(|error| input.error(error))?;
        Ok((reading, record))
    }
}

fn field_index(fields: &[&str], label: &str, at: usize) -> Result<usize> {
    find(fields.iter().copied(), label).ok_or_else(|| {
        if fields.is_empty() {
            return Mistake::new(at, format!("`{label:.60}` is unknown; expected no named fields"));
        }
        let known = fields.join(", ");
        Mistake::new(at, format!("`{label:.60}` is unknown; expected one of the fields: {known}"))
    })
}

/// The items in a pair of round brackets, whose labels are known to be valid and distinct.
#[derive(Clone, Copy)]
pub(crate) struct Record<'e, 'a> {
    pub at: usize,
    items: &'e [Expr<'a>],
}

impl<'e, 'a> Record<'e, 'a> {
    pub fn new(at: usize, items: &'e [Expr<'a>], fields: &[&str]) -> Result<Self> {
        let mut seen = vec![false; fields.len()];
        for (label, at) in items.iter().filter_map(|item| item.label) {
            if std::mem::replace(&mut seen[field_index(fields, label, at)?], true) {
                return Err(Mistake::new(at, format!("`{label}` is given twice")));
            }
        }
        Ok(Self { at, items })
    }

    /// The items that have no label.
    pub fn positional(self) -> impl Iterator<Item = &'e Expr<'a>> {
        self.items.iter().filter(|item| item.label.is_none())
    }

    /// A field's value. As in RON, `None` is the same as leaving the field out, and `Some(x)` is `x`.
    pub fn get(self, field: &str) -> Option<&'e Expr<'a>> {
        let is_field =
            |item: &&Expr<'_>| item.label.is_some_and(|(label, _)| find([field], label).is_some());
        let item = self.items.iter().find(is_field)?;
        match &item.form {
            Form::Name("None") => None,
            Form::Group(Some("Some"), inner) if inner.len() == 1 => inner.first(),
            _ => Some(item),
        }
    }

    /// A field that must be present. Here `None` can only be a variant of the game's enum.
    pub fn require(self, field: &str) -> Result<&'e Expr<'a>> {
        let named_none =
            || self.items.iter().find(|item| item.label.is_some_and(|(label, _)| label == field));
        self.get(field)
            .or_else(named_none)
            .ok_or_else(|| Mistake::new(self.at, format!("the field `{field}` is missing")))
    }

    /// The offset of a field's value, or of the record if the field is absent.
    pub fn position(self, field: &str) -> usize {
        self.get(field).map_or(self.at, |value| value.at)
    }

    /// Places an error in one of this record's numbers at the field of the same name.
    pub fn setting_error(self, error: Error) -> Mistake {
        let label = match error {
            Error::Number { name, .. } => self.get(name).and_then(|value| value.label),
            _ => None,
        };
        Mistake::new(label.map_or(self.at, |(_, at)| at), error)
    }

    pub fn float(self, field: &str, default: f32) -> Result<f32> {
        self.get(field).map_or(Ok(default), Expr::float)
    }

    /// A `bool` that is false by default.
    pub fn flag(self, field: &str) -> Result<bool> {
        self.get(field)
            .map_or(Ok(false), |value| Ok(value.constant(Type::Bool)? == Value::Bool(true)))
    }

    pub fn name<N: Name>(self, field: &str) -> Result<Option<N>> {
        self.get(field).map(Expr::name).transpose()
    }

    /// A list that is empty by default.
    pub fn list(self, field: &str) -> Result<&'e [Expr<'a>]> {
        self.get(field).map_or(Ok(&[]), Expr::list)
    }

    /// A list of records that is empty by default.
    pub fn records(self, field: &str, fields: &[&str]) -> Result<Vec<Self>> {
        self.list(field)?.iter().map(|item| item.record(fields)).collect()
    }

    pub fn set<N: Name>(self, field: &str) -> Result<Set<N>> {
        self.list(field)?.iter().map(Expr::name).collect()
    }

    /// A reading of `input` with this record's `from`, `to` and `curve`.
    pub fn reading<I>(self, input: I) -> Result<Reading<I>> {
        let curve = self.get("curve").map_or(Ok(Curve::Linear), Expr::curve)?;
        Ok(Reading { input, from: self.float("from", 0.0)?, to: self.float("to", 1.0)?, curve })
    }

    /// A list of readings in a place where a weight has no meaning.
    pub fn readings<I: Name>(self, field: &str) -> Result<Vec<Reading<I>>> {
        let mut readings = Vec::new();
        for item in self.list(field)? {
            let (reading, record) = item.reading()?;
            if record.get("weight").is_some() {
                let cause = "only a factor has a `weight`; move this one out of the reading";
                return Err(Mistake::new(record.position("input"), cause));
            }
            readings.push(reading);
        }
        Ok(readings)
    }
}

/// The fields of a reading, without brackets.
pub(crate) fn write_reading<I: Name>(reading: &Reading<I>) -> String {
    let Reading { input, from, to, curve } = reading;
    format!("input: {}, from: {from:?}, to: {to:?}, curve: {curve:?}", input.name())
}

pub(crate) fn write_readings<I: Name>(readings: &[Reading<I>]) -> String {
    write_list(readings.iter().map(|reading| format!("({})", write_reading(reading))))
}
