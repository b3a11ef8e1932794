//! Reads values: literals, names, suffixes, pastes and template arguments.
//!
//! `hint` is the type that the context asks for. It gives `[]` its type; the context still converts the result.

use smallvec::SmallVec;

use super::fold::Moment;
use super::fold_dag::DagParts;
use super::inherit::Instance;
use super::{Eval, Evaluator, Stop, Vals};
use crate::model::{ArgKey, Health, Kind, Label, Op, RecordId, Type, Val};
use crate::syntax::{Cursor, Rule, Syntax, unescape};
use crate::{Diagnostic, Span};

/// A value, and where it was written.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub value: Val,
    pub span: Span,
}

pub(super) type Arguments = SmallVec<[(ArgKey, Operand); 8]>;

/// What a name that is not local means.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Names {
    Globals,
    /// Itself, as in the name of a def and after a `#`.
    Literal,
}

impl Evaluator {
    pub(super) fn value(&mut self, cursor: &mut Cursor<'_>, hint: Option<Type>) -> Eval<Operand> {
        self.value_with(cursor, hint, Names::Globals)
    }

    pub(super) fn value_with(&mut self, cursor: &mut Cursor<'_>, hint: Option<Type>, names: Names) -> Eval<Operand> {
        let first = self.term(cursor, hint, names)?;
        if cursor.is_at(Rule::paste) || cursor.is_at(Rule::last_paste) {
            self.paste(first, cursor, hint)
        } else {
            Ok(first)
        }
    }

    /// An operator that stands in the source at `span`.
    pub(super) fn operation(&mut self, op: Op, ty: Type, operands: &[Val], span: Span) -> Eval<Val> {
        self.blamed = span;
        let subject = if matches!(op, Op::Cast | Op::GetDagArg) { ty } else { Type::UNKNOWN };
        self.apply(op, subject, ty, operands, Moment::within(self.record))
    }

    fn is_list(&self, value: Val) -> bool {
        self.store.types.element(self.store.type_of(value)).is_some()
    }

    /// `a # b # c` groups to the right, and joins lists or strings according to its left operand.
    fn paste(&mut self, first: Operand, cursor: &mut Cursor<'_>, mut hint: Option<Type>) -> Eval<Operand> {
        let mut lefts = SmallVec::<[Operand; 8]>::new();
        let mut right = first;
        while cursor.eat(Rule::paste).is_some() {
            lefts.push(right);
            hint = hint.filter(|_| self.is_list(right.value));
            let names = if self.is_list(right.value) { Names::Globals } else { Names::Literal };
            right = self.term(cursor, hint, names)?;
        }
        if cursor.eat(Rule::last_paste).is_some() && !self.is_list(right.value) {
            lefts.push(right);
            right.value = Val::string(self.store.symbol(""));
        }
        for left in lefts.into_iter().rev() {
            let span = left.span.to(right.span);
            let value = if !self.is_list(left.value) {
                let texts = [self.stringified(left)?, self.stringified(right)?];
                self.operation(Op::StrConcat, Type::STRING, &texts, span)?
            } else if self.is_list(right.value) || right.value == Val::UNSET {
                self.operation(Op::ListConcat, self.store.type_of(left.value), &[left.value, right.value], span)?
            } else {
                return Err(self.expected("a list to paste to a list", right));
            };
            right = Operand { value, span };
        }
        Ok(right)
    }

    fn stringified(&mut self, operand: Operand) -> Eval<Val> {
        match self.typed(operand)? {
            Type::STRING => Ok(operand.value),
            _ => self.operation(Op::Cast, Type::STRING, &[operand.value], operand.span),
        }
    }

    /// The type of an operand that must not be `?`.
    pub(super) fn typed(&mut self, operand: Operand) -> Eval<Type> {
        match self.store.type_of(operand.value) {
            Type::UNKNOWN => Err(self.expected("a value with a type", operand)),
            ty => Ok(ty),
        }
    }

    fn term(&mut self, cursor: &mut Cursor<'_>, hint: Option<Type>, names: Names) -> Eval<Operand> {
        let primary = cursor.advance();
        let start = primary.span();
        self.blamed = start;
        let mut value = match primary.rule() {
            Rule::ident => match cursor.eat(Rule::arguments) {
                Some(arguments) => self.instance(primary, arguments)?,
                None => self.name(primary, names)?,
            },
            Rule::integer => self.integer(primary)?,
            Rule::string => Val::string(self.store.symbol(&unescape(primary.text()))),
            Rule::code => {
                let inner = 2..primary.text().len() - 2;
                let text = self.store.symbol(&primary.text()[inner.clone()]);
                let site = self.store.site(start.slice(inner));
                self.store.intern(Kind::Code(text, site), Type::STRING, &[])
            }
            Rule::list => self.list(primary, hint)?,
            Rule::bits => self.bits(primary)?,
            Rule::dag => self.dag(primary)?,
            Rule::cond => self.cond(primary, hint)?,
            Rule::bang => self.bang(primary, hint)?,
            _ => Val::UNSET,
        };
        loop {
            let operand = Operand { value, span: cursor.span_since(start) };
            value = match cursor.peek().map(Syntax::rule) {
                Some(Rule::member) => self.member(operand, cursor.advance().children().advance())?,
                Some(Rule::slice) => self.slice(operand, cursor.advance())?,
                Some(Rule::bit_range) => self.bit_slice(operand, cursor.advance())?,
                _ => return Ok(operand),
            };
        }
    }

    fn name(&mut self, ident: Syntax<'_>, names: Names) -> Eval<Val> {
        if let word @ ("true" | "false") = ident.text() {
            return Ok(Val::flag(word == "true"));
        }
        let name = self.identifier(ident)?;
        match self.local(name) {
            Some(value) => Ok(value),
            None if names == Names::Literal => Ok(Val::string(name)),
            None => self.nonlocal(name, ident.span()),
        }
    }

    pub(super) fn integer(&mut self, literal: Syntax<'_>) -> Eval<Val> {
        let text = literal.text();
        let int = match text.split_at_checked(2) {
            Some(("0b", digits)) => {
                return self.make_bits(&digits.bytes().rev().map(|digit| Val::bit(digit == b'1')).collect::<Vals>());
            }
            Some(("0x", digits)) => u64::from_str_radix(digits, 16).map(u64::cast_signed),
            _ if text.starts_with('-') => text.parse(),
            _ => text.parse().map(u64::cast_signed),
        };
        let int = int.map_err(|_| self.error_at(literal.span(), "this number does not fit in 64 bits"))?;
        Ok(self.store.new_int(int))
    }

    /// The type that covers both `so_far` and the operand. `?` adds nothing.
    pub(super) fn widen(&mut self, so_far: Option<Type>, operand: Operand) -> Eval<Option<Type>> {
        match (so_far, self.store.type_of(operand.value)) {
            (_, Type::UNKNOWN) => Ok(so_far),
            (None, ty) => Ok(Some(ty)),
            (Some(so_far), ty) => {
                self.store.common_type(so_far, ty).map(Some).ok_or_else(|| self.expected_type(so_far, operand))
            }
        }
    }

    #[cold]
    pub(super) fn unwanted(&mut self, hint: Type, found: &str, span: Span) -> Stop {
        let error = Diagnostic::error(format!("expected a value of type `{}`", self.store.show_type(hint)));
        self.report(error.primary(span, format!("this is {found}")))
    }

    /// The type that `hint` asks of the elements of a list.
    pub(super) fn element_hint(&mut self, hint: Option<Type>, span: Span) -> Eval<Option<Type>> {
        hint.map(|hint| self.store.types.element(hint).ok_or_else(|| self.unwanted(hint, "a list", span))).transpose()
    }

    fn list(&mut self, syntax: Syntax<'_>, hint: Option<Type>) -> Eval<Val> {
        let wanted = self.element_hint(hint, syntax.span())?;
        let mut parts = syntax.children();
        let (mut elements, mut element_type) = (SmallVec::<[Operand; 8]>::new(), None);
        while !parts.is_done() && !parts.is_at(Rule::type_name) {
            let element = self.value(&mut parts, wanted)?;
            element_type = self.widen(element_type, element)?;
            elements.push(element);
        }
        let stated = parts.next().map(|stated| self.type_named(stated)).transpose()?;
        for (found, required) in [(element_type, stated), (stated.or(element_type), wanted)] {
            let Some((found, required)) = found.zip(required) else { continue };
            if !self.store.converts(found, required) {
                let is_culprit = |element: &&Operand| {
                    element.value != Val::UNSET && !self.store.converts(self.store.type_of(element.value), required)
                };
                return Err(match elements.iter().find(is_culprit) {
                    Some(&culprit) => self.expected_type(required, culprit),
                    None => {
                        let (found, required) = (self.store.show_type(found), self.store.show_type(required));
                        self.error_at(syntax.span(), format!("expected a list of `{required}`, not of `{found}`"))
                    }
                });
            }
        }
        let Some(element_type) = stated.or(element_type).or(wanted) else {
            let error = Diagnostic::error("nothing here tells the type of this list").primary(syntax.span(), "");
            return Err(self.report(error.help("state it, as in `[]<int>`")));
        };
        self.blamed = syntax.span();
        self.make_list(element_type, &elements.iter().map(|element| element.value).collect::<Vals>())
    }

    fn bits(&mut self, syntax: Syntax<'_>) -> Eval<Val> {
        let mut parts = syntax.children();
        let mut bits = Vals::new();
        while !parts.is_done() {
            let part = self.value(&mut parts, None)?;
            match (self.store.kind(part.value), self.store.types.width(self.store.type_of(part.value))) {
                (Kind::Bits | Kind::Variable(_), Some(width)) => {
                    self.bits_type(bits.len() + width)?;
                    for place in (0..width).rev() {
                        bits.push(self.bit_of(part.value, place)?);
                    }
                }
                _ => bits.push(self.cast(part.value, Type::BIT)?.ok_or_else(|| self.expected("a bit", part))?),
            }
        }
        bits.reverse();
        self.make_bits(&bits)
    }

    fn dag(&mut self, syntax: Syntax<'_>) -> Eval<Val> {
        let mut parts = syntax.children();
        let mut dag = DagParts::new(syntax.span());
        if let Some(operator) = parts.peek()
            && !matches!(operator.rule(), Rule::ident | Rule::unset | Rule::list)
            && !["!cast<", "!getdagop<", "!getdagop("].iter().any(|start| operator.text().starts_with(start))
        {
            return Err(self.error_at(operator.span(), "a dag starts with a name, `?`, a list, `!cast` or `!getdagop`"));
        }
        while let Some(first) = parts.peek() {
            let (value, label) = match parts.eat(Rule::bare_label) {
                Some(label) => (Val::UNSET, Some(label)),
                None => (self.value(&mut parts, None)?.value, parts.eat(Rule::label)),
            };
            let name = label.map(|label| self.store.symbol(label.text().trim_start_matches([':', '$'])));
            dag.push(value, Label { name, span: parts.span_since(first.span()) });
        }
        self.blamed = syntax.span();
        self.make_dag(dag)
    }

    fn member(&mut self, record: Operand, ident: Syntax<'_>) -> Eval<Val> {
        let name = self.identifier(ident)?;
        let (def, ty) = (record.value.as_def(), self.store.type_of(record.value));
        let Some(classes) = self.store.types.classes(ty) else { return Err(self.expected("a record", record)) };
        let owners = if def.is_some() { def.as_slice() } else { classes };
        let Some((field, _)) = owners.iter().find_map(|&owner| self.store[owner].field(name)) else {
            let owners = owners.to_vec();
            return Err(self.unknown_field(&owners, name, ident.span()));
        };
        self.blamed = record.span.to(ident.span());
        self.field_of(record.value, name, field.ty, Moment::within(self.record))
    }

    fn slice(&mut self, list: Operand, syntax: Syntax<'_>) -> Eval<Val> {
        let ty = self.store.type_of(list.value);
        let element = self.store.types.element(ty).ok_or_else(|| self.expected("a list", list))?;
        let whole = list.span.to(syntax.span());
        let mut parts = syntax.children();
        let (mut runs, mut singles) = (Vals::new(), Vals::new());
        while !parts.is_done() {
            let mut piece = self.value(&mut parts, None)?;
            if parts.eat(Rule::through).is_some() {
                let last = self.value(&mut parts, None)?;
                let ends = [self.exactly(Type::INT, piece)?, self.exactly(Type::INT, last)?];
                piece.value = self.operation(Op::Through, Type::INTS, &ends, piece.span.to(last.span))?;
            }
            match self.store.type_of(piece.value) {
                Type::INT => singles.push(piece.value),
                Type::INTS => {
                    self.end_run(&mut singles, &mut runs)?;
                    runs.push(piece.value);
                }
                _ => return Err(self.expected("an `int` or a `list<int>` as an index", piece)),
            }
        }
        if let (&[index], true) = (&*singles, runs.is_empty() && !syntax.text().ends_with(",]")) {
            return self.operation(Op::Element, element, &[list.value, index], whole);
        }
        self.end_run(&mut singles, &mut runs)?;
        let join = |joined, &run| self.operation(Op::ListConcat, Type::INTS, &[joined, run], whole);
        let indexes = runs[1..].iter().try_fold(runs[0], join)?;
        self.operation(Op::Slice, ty, &[list.value, indexes], whole)
    }

    fn end_run(&mut self, singles: &mut Vals, runs: &mut Vals) -> Eval<()> {
        if !singles.is_empty() {
            runs.push(self.make(Kind::List, Type::INTS, &std::mem::take(singles))?);
        }
        Ok(())
    }

    pub(super) fn exactly(&mut self, ty: Type, operand: Operand) -> Eval<Val> {
        if self.store.type_of(operand.value) == ty { Ok(operand.value) } else { Err(self.expected_type(ty, operand)) }
    }

    /// The numbers of `first` or `first...last`, which must be known now.
    pub(super) fn constant_range(&mut self, first: Operand, rest: &mut Cursor<'_>) -> Eval<Vals> {
        let last = if rest.eat(Rule::through).is_some() { self.value(rest, None)? } else { first };
        let mut bound = |operand: Operand| {
            let int = self.store.int(operand.value).filter(|&int| int >= 0);
            int.ok_or_else(|| self.expected("a constant `int` that is not negative", operand))
        };
        let (from, to) = (bound(first)?, bound(last)?);
        self.blamed = first.span.to(last.span);
        self.ints_through(from, to)
    }

    /// The numbers of `{a, b...c}`, as written.
    pub(super) fn constant_ranges(&mut self, syntax: Syntax<'_>) -> Eval<Vals> {
        let (mut parts, mut numbers) = (syntax.children(), Vals::new());
        while !parts.is_done() {
            let first = self.value(&mut parts, None)?;
            numbers.extend_from_slice(&self.constant_range(first, &mut parts)?);
            self.check_length(numbers.len() as u64)?;
        }
        Ok(numbers)
    }

    /// The places that a range of bits names, least significant first.
    pub(super) fn bit_places(&mut self, syntax: Syntax<'_>) -> Eval<Vec<usize>> {
        let numbers = self.constant_ranges(syntax)?;
        Ok(numbers.iter().rev().filter_map(|&number| self.store.int(number)).map(|place| place as usize).collect())
    }

    fn bit_slice(&mut self, whole: Operand, syntax: Syntax<'_>) -> Eval<Val> {
        let places = self.bit_places(syntax)?;
        let width = self.store.int(whole.value).map(|_| 64).or(self.store.types.width(self.store.type_of(whole.value)));
        let width = width.ok_or_else(|| self.expected("`bits` or a constant `int`", whole))?;
        self.blamed = syntax.span();
        if let Some(place) = places.iter().find(|&&place| place >= width) {
            return Err(self.error(format!("there is no bit {place} in {width} bits")));
        }
        let bits = places.into_iter().map(|place| self.bit_of(whole.value, place)).collect::<Eval<Vals>>()?;
        self.make_bits(&bits)
    }

    /// `Class<arguments>` as a value.
    fn instance(&mut self, ident: Syntax<'_>, syntax: Syntax<'_>) -> Eval<Val> {
        let class = self.class_named(ident)?;
        if self.store[class].health == Health::LacksFields {
            return Err(Stop);
        }
        let span = ident.span().to(syntax.span());
        let mut arguments = self.arguments(class, Some(syntax), span)?;
        self.cast_arguments(class, &mut arguments)?;
        let (keys, values): (SmallVec<[ArgKey; 16]>, Vals) = arguments.iter().map(|&(key, it)| (key, it.value)).unzip();
        let (ty, keys, site) = (self.class_type(class), self.store.arg_keys.intern(&keys), self.store.site(span));
        let instance = Instance { ty, keys, site, earlier: None };
        self.blamed = span;
        for &value in &values {
            if self.has_variables(value)? {
                return self.postpone(instance, &values);
            }
        }
        self.instantiate(instance, &values)
    }

    /// The arguments for a class or multiclass, checked to cover every parameter that has no default.
    pub(super) fn arguments(&mut self, template: RecordId, syntax: Option<Syntax<'_>>, whole: Span) -> Eval<Arguments> {
        let mut arguments = Arguments::new();
        let mut parts = syntax.map(Syntax::children);
        while let Some(parts) = parts.as_mut().filter(|parts| !parts.is_done()) {
            let key = self.argument_key(template, parts, &arguments)?;
            let argument = self.value(parts, Some(self.store[template].params[key.param as usize].ty))?;
            if let Some(is) = parts.eat(Rule::is) {
                return Err(self.error_at(is.span(), "only the name of a template parameter can stand before `=`"));
            } else if key.by_name && argument.value == Val::UNSET {
                return Err(self.error_at(argument.span, "a named argument cannot be `?`"));
            }
            arguments.push((key, argument));
        }
        let positional = arguments.iter().take_while(|(key, _)| !key.by_name).count();
        let params = self.store[template].params.iter().enumerate().skip(positional);
        let mut omitted =
            params.filter(|&(place, _)| arguments[positional..].iter().all(|a| a.0.param != place as u32));
        if let Some((_, param)) = omitted.find(|(_, param)| !param.is_optional) {
            if self.store[template].health != Health::Sound {
                return Err(Stop);
            }
            let error =
                Diagnostic::error(format!("no value for the template parameter `{}`", self.store.name(param.name)));
            return Err(self.report(error.primary(whole, "").secondary(param.span, "declared here, with no default")));
        }
        Ok(arguments)
    }

    /// Which parameter the next argument is for. Takes its `name =`.
    fn argument_key(&mut self, template: RecordId, parts: &mut Cursor<'_>, earlier: &Arguments) -> Eval<ArgKey> {
        let mut ahead = parts.clone();
        let first = ahead.advance();
        let params = &self.store[template].params;
        let fault = if matches!(first.rule(), Rule::ident | Rule::string) && ahead.eat(Rule::is).is_some() {
            *parts = ahead;
            let word = first.text().trim_matches('"');
            let mut names = params.iter().map(|param| self.store.name(param.name));
            match names.clone().position(|name| name == word).map(|place| place as u32) {
                Some(param) if earlier.iter().all(|(key, _)| key.param != param) => {
                    return Ok(ArgKey { param, by_name: true });
                }
                Some(_) => Diagnostic::error(format!("the template parameter `{word}` is given twice")),
                None => Diagnostic::error(format!("unknown template parameter `{word}`")).suggest(word, &mut names),
            }
        } else if earlier.last().is_some_and(|(key, _)| key.by_name) {
            Diagnostic::error("a positional argument cannot follow a named one")
        } else if earlier.len() == params.len() {
            Diagnostic::error("too many template arguments")
                .secondary(self.store[template].span, format!("takes {}", params.len()))
        } else {
            return Ok(ArgKey { param: earlier.len() as u32, by_name: false });
        };
        Err(self.report(fault.primary(first.span(), "")))
    }

    pub(super) fn cast_arguments(&mut self, template: RecordId, arguments: &mut Arguments) -> Eval<()> {
        for (key, argument) in arguments {
            let param = self.store[template].params[key.param as usize];
            argument.value = self.cast(argument.value, param.ty)?.ok_or_else(|| {
                let error = Diagnostic::error(format!("expected a value of type `{}`", self.store.show_type(param.ty)))
                    .primary(argument.span, format!("this is {}", self.describe(argument.value)));
                self.report(error.secondary(param.span, "for this parameter"))
            })?;
        }
        Ok(())
    }
}
