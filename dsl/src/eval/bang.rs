//! Reads the `!` operators: their operands, the checks on those, and the type of the result.

use super::expression::Operand;
use super::fold::Moment;
use super::{Eval, Evaluator, Vals};
use crate::model::{Op, Symbol, Type, Val};
use crate::syntax::{Cursor, Rule, Syntax};
use crate::{Diagnostic, Span};

/// An operator that is being read.
struct Call<'t> {
    op: Op,
    span: Span,
    hint: Option<Type>,
    /// The type between its angle brackets.
    subject: Type,
    rest: Cursor<'t>,
    operands: Vals,
}

impl Evaluator {
    pub(super) fn bang(&mut self, syntax: Syntax<'_>, hint: Option<Type>) -> Eval<Val> {
        let mut rest = syntax.children();
        let name = rest.advance();
        let word = &name.text()[1..];
        let Some(op) = Op::named(word).filter(|&op| op != Op::Cond) else {
            let error = Diagnostic::error(format!("unknown operator `!{word}`")).primary(name.span(), "");
            return Err(self.report(error.suggest(word, Op::NAMES.iter().copied())));
        };
        let needs_type = matches!(op, Op::Cast | Op::GetDagArg | Op::IsA | Op::Exists | Op::Instances);
        let subject = match rest.eat(Rule::type_name) {
            Some(ty) if ty.text() == "code" => return Err(self.error_at(ty.span(), "write `string` here, not `code`")),
            Some(ty) if needs_type || op == Op::GetDagOperator => self.type_named(ty)?,
            Some(ty) => return Err(self.error_at(ty.span(), format!("`!{word}` takes no type"))),
            None if needs_type => return Err(self.error_at(name.span(), format!("write `!{word}<type>` here"))),
            None => Type::UNKNOWN,
        };
        let mut call = Call { op, span: syntax.span(), hint, subject, rest, operands: Vals::new() };
        let ty = self.operands(&mut call)?;
        if let Some(extra) = call.rest.peek() {
            return Err(self.error_at(extra.span(), format!("too many operands for `!{word}`")));
        }
        self.blamed = call.span;
        let (operands, moment) = (&call.operands, Moment::within(self.record));
        if op.is_variadic() {
            let (&last, others) = operands.split_last().expect("there are two operands or more");
            return others.iter().try_rfold(last, |right, &left| self.apply(op, subject, ty, &[left, right], moment));
        }
        self.apply(op, subject, ty, operands, moment)
    }

    pub(super) fn cond(&mut self, syntax: Syntax<'_>, hint: Option<Type>) -> Eval<Val> {
        let (mut rest, mut operands, mut ty) = (syntax.children(), Vals::new(), None);
        while !rest.is_done() {
            operands.push(self.value(&mut rest, None)?.value);
            let result = self.value(&mut rest, hint)?;
            ty = self.widen(ty, result)?;
            operands.push(result.value);
        }
        let ty = ty.ok_or_else(|| self.error_at(syntax.span(), "every result of this `!cond` is `?`"))?;
        self.operation(Op::Cond, ty, &operands, syntax.span())
    }

    /// Reads the operands, and returns the type of the result.
    fn operands(&mut self, call: &mut Call<'_>) -> Eval<Type> {
        use Op::*;
        match call.op {
            Add | Sub | Mul | Div | And | Or | Xor | Shl | Sra | Srl => {
                self.alike(call, Some(Type::INT))?;
                self.promise(call, Type::INT)
            }
            Eq | Ne | Le | Lt | Ge | Gt => self.alike(call, None).and_then(|_| self.promise(call, Type::BIT)),
            Match => self.alike(call, Some(Type::STRING)).and_then(|_| self.promise(call, Type::BIT)),
            StrConcat => self.alike(call, Some(Type::STRING)).and_then(|ty| self.promise(call, ty)),
            Con => self.alike(call, Some(Type::DAG)).and_then(|ty| self.promise(call, ty)),
            ListConcat | ListRemove => self.alike(call, call.hint),
            Not | LogTwo | Initialized | IsA => self.operand(call, None).map(|_| Type::INT),
            ToLower | ToUpper | Repr | GetDagOpName => self.operand(call, None).map(|_| Type::STRING),
            Cast => self.operand(call, None).map(|_| call.subject),
            Exists => self.one_of(call, &[Type::STRING]).map(|_| Type::INT),
            Instances => {
                let everything = Val::string(self.store.symbol(".*"));
                self.optional(call, &[Type::STRING], everything)?;
                self.list_type(call.subject)
            }
            Size | Empty => {
                let operand = self.operand(call, None)?;
                match self.store.type_of(operand.value) {
                    ty if ty == Type::STRING || ty == Type::DAG || self.store.types.element(ty).is_some() => {
                        Ok(Type::INT)
                    }
                    _ => Err(self.expected("a list, a string or a dag", operand)),
                }
            }
            Head | Tail | ListFlatten => self.list_part(call),
            ListSplat => {
                let item = self.operand(call, None)?;
                let ty = self.typed(item)?;
                self.one_of(call, &[Type::INT])?;
                self.list_type(ty).and_then(|ty| self.promise(call, ty))
            }
            Interleave => {
                let list = self.operand(call, None)?;
                let ty = self.store.type_of(list.value);
                if ty != Type::STRINGS && !self.store.converts(ty, Type::INTS) {
                    return Err(self.expected("a list of strings or of numbers", list));
                }
                self.one_of(call, &[Type::STRING]).and_then(|_| self.promise(call, Type::STRING))
            }
            Substr | Find => {
                let (second, default, result) = match call.op {
                    Substr => (Type::INT, self.store.new_int(i64::MAX), Type::STRING),
                    _ => (Type::STRING, Val::flag(false), Type::INT),
                };
                self.one_of(call, &[Type::STRING, Type::UNKNOWN])?;
                self.one_of(call, &[second, Type::UNKNOWN])?;
                self.optional(call, &[Type::INT, Type::UNKNOWN], default)?;
                self.promise(call, result)
            }
            If | Subst => {
                self.operand(call, None)?;
                let (second, third) = (self.operand(call, call.hint)?, self.operand(call, call.hint)?);
                let first_type = if call.op == If { self.widen(None, second)? } else { None };
                self.widen(first_type, third)?.map_or_else(|| self.typed(third), Ok)
            }
            Range => self.range_operands(call).map(|()| Type::INTS),
            Foreach | Filter => self.mapping(call),
            Foldl => self.folding(call),
            Dag | GetDagOperator | SetDagOperator | SetDagOpName | GetDagArg | SetDagArg | GetDagName | SetDagName => {
                self.dag_operands(call)
            }
            Cond | Element | Slice | Through => unreachable!("these have syntax of their own"),
        }
    }

    fn next_syntax<'t>(&mut self, call: &Call<'t>) -> Eval<Syntax<'t>> {
        call.rest.peek().ok_or_else(|| self.error_at(call.span, format!("too few operands for `!{}`", call.op.name())))
    }

    fn operand(&mut self, call: &mut Call<'_>, hint: Option<Type>) -> Eval<Operand> {
        self.next_syntax(call)?;
        let operand = self.value(&mut call.rest, hint)?;
        call.operands.push(operand.value);
        Ok(operand)
    }

    fn one_of(&mut self, call: &mut Call<'_>, types: &[Type]) -> Eval<()> {
        let operand = self.operand(call, None)?;
        if types.contains(&self.store.type_of(operand.value)) {
            Ok(())
        } else {
            Err(self.expected_type(types[0], operand))
        }
    }

    fn optional(&mut self, call: &mut Call<'_>, types: &[Type], default: Val) -> Eval<()> {
        if call.rest.is_done() {
            call.operands.push(default);
            return Ok(());
        }
        self.one_of(call, types)
    }

    /// An operand that has a type in common with `ty`; returns that.
    fn like(&mut self, call: &mut Call<'_>, ty: Type) -> Eval<Type> {
        let operand = self.operand(call, Some(ty))?;
        let found = self.typed(operand)?;
        self.store.common_type(ty, found).ok_or_else(|| self.expected_type(ty, operand))
    }

    /// Two operands of one type, or more if the operator takes them; returns the type.
    fn alike(&mut self, call: &mut Call<'_>, given: Option<Type>) -> Eval<Type> {
        let mut ty = match given {
            Some(ty) => ty,
            None => self.leading_operand(call)?,
        };
        while call.operands.len() < 2 || call.op.is_variadic() && !call.rest.is_done() {
            let common = self.like(call, ty)?;
            if given != Some(Type::INT) {
                ty = common;
            }
        }
        Ok(ty)
    }

    /// The operand that decides the type of the others.
    fn leading_operand(&mut self, call: &mut Call<'_>) -> Eval<Type> {
        let operand = self.operand(call, None)?;
        let ty = self.store.type_of(operand.value);
        let is_ordered = ty == Type::STRING || self.store.converts(ty, Type::INT);
        let (fits, wanted) = match call.op {
            Op::ListConcat | Op::ListRemove => (self.store.types.element(ty).is_some(), "a list"),
            Op::Eq | Op::Ne => (is_ordered || self.store.types.is_record(ty), "a number, a string or a record"),
            _ => (is_ordered, "a number or a string"),
        };
        if fits { Ok(ty) } else { Err(self.expected(wanted, operand)) }
    }

    /// Checks that a result of type `ty` is of use to the context.
    fn promise(&mut self, call: &Call<'_>, ty: Type) -> Eval<Type> {
        match call.hint {
            Some(hint) if !self.store.converts(ty, hint) => {
                Err(self.unwanted(hint, &format!("of type `{}`", self.store.show_type(ty)), call.span))
            }
            _ => Ok(ty),
        }
    }

    /// A list operand, and the type of its elements.
    fn list_operand(&mut self, call: &mut Call<'_>) -> Eval<(Operand, Type)> {
        let list = self.operand(call, None)?;
        let element = self.store.types.element(self.store.type_of(list.value));
        Ok((list, element.ok_or_else(|| self.expected("a list", list))?))
    }

    fn list_part(&mut self, call: &mut Call<'_>) -> Eval<Type> {
        let (list, mut element) = self.list_operand(call)?;
        if let Some(items) = self.store.list(list.value) {
            let first = items.first().copied().unwrap_or(Val::UNSET);
            if first == Val::UNSET {
                return Err(self.expected("a list that starts with a value", list));
            }
            element = self.store.type_of(first);
        }
        match call.op {
            Op::Head => Ok(element),
            Op::ListFlatten if self.store.types.element(element).is_some() => Ok(element),
            _ => self.list_type(element),
        }
    }

    /// Fills `!range` out to a start, an end and a step.
    fn range_operands(&mut self, call: &mut Call<'_>) -> Eval<()> {
        let first = self.operand(call, None)?;
        let end = if self.store.types.element(self.store.type_of(first.value)).is_some() {
            self.operation(Op::Size, Type::INT, &[first.value], first.span)?
        } else {
            self.exactly(Type::INT, first)?;
            if !call.rest.is_done() {
                self.one_of(call, &[Type::INT])?;
                return self.optional(call, &[Type::INT], Val::flag(true));
            }
            first.value
        };
        call.operands = Vals::from_slice(&[Val::flag(false), end, Val::flag(true)]);
        Ok(())
    }

    fn dag_operands(&mut self, call: &mut Call<'_>) -> Eval<Type> {
        match call.op {
            Op::Dag | Op::GetDagOperator | Op::SetDagArg | Op::SetDagName => _ = self.operand(call, None)?,
            _ => _ = self.like(call, Type::DAG)?,
        }
        match call.op {
            Op::GetDagOperator if call.subject == Type::UNKNOWN => Ok(Type::ANY_RECORD),
            Op::GetDagOperator if self.store.types.is_record(call.subject) => Ok(call.subject),
            Op::GetDagOperator => Err(self.error_at(call.span, "the type of `!getdagop` must be a class")),
            Op::SetDagOperator => self.like(call, Type::ANY_RECORD).and_then(|_| self.promise(call, Type::DAG)),
            Op::SetDagOpName => self.like(call, Type::STRING).and_then(|_| self.promise(call, Type::DAG)),
            Op::GetDagName => self.like(call, Type::INT).and_then(|_| self.promise(call, Type::STRING)),
            Op::GetDagArg => self.leading_operand(call).and_then(|_| self.promise(call, call.subject)),
            Op::SetDagArg => {
                self.one_of(call, &[Type::INT, Type::STRING])?;
                self.operand(call, None).map(|_| Type::DAG)
            }
            Op::SetDagName => {
                self.one_of(call, &[Type::INT, Type::STRING])?;
                self.one_of(call, &[Type::STRING, Type::UNKNOWN]).map(|()| Type::DAG)
            }
            _ => {
                let arguments = self.operand(call, None)?;
                if arguments.value == Val::UNSET {
                    return self.one_of(call, &[Type::STRINGS]).map(|()| Type::DAG);
                } else if self.store.types.element(self.store.type_of(arguments.value)).is_none() {
                    return Err(self.expected("a list or `?`", arguments));
                }
                self.one_of(call, &[Type::STRINGS, Type::UNKNOWN]).map(|()| Type::DAG)
            }
        }
    }

    /// An operand that introduces a variable.
    fn new_variable(&mut self, call: &mut Call<'_>) -> Eval<Symbol> {
        let ident = self.next_syntax(call)?;
        call.rest.advance();
        let continues = |next: Syntax<'_>| next.span().start == ident.span().end;
        if ident.rule() != Rule::ident || call.rest.peek().is_some_and(continues) {
            return Err(self.error_at(ident.span(), "expected just the name of a variable"));
        }
        let name = self.identifier(ident)?;
        let is_field = self.record.is_some_and(|record| self.store[record].layout.place(name).is_some());
        if is_field || self.bound.iter().any(|&(bound, _)| bound == name) {
            return Err(self.redefined(name, ident.span(), ident.span()));
        }
        call.operands.push(Val::string(name));
        Ok(name)
    }

    /// The operand in which `variables` are visible.
    fn body(&mut self, call: &mut Call<'_>, variables: &[(Symbol, Type)], hint: Option<Type>) -> Eval<Operand> {
        let (outer, outer_bound) = (self.record, self.bound.len());
        self.record = outer.or(Some(self.placeholder));
        for &(name, ty) in variables {
            let variable = self.variable(name, ty);
            self.bound.push((name, variable));
        }
        let body = self.operand(call, hint)?;
        self.bound.truncate(outer_bound);
        self.record = outer;
        Ok(body)
    }

    fn mapping(&mut self, call: &mut Call<'_>) -> Eval<Type> {
        let variable = self.new_variable(call)?;
        let sequence = self.operand(call, None)?;
        let ty = self.store.type_of(sequence.value);
        if ty == Type::DAG && call.op == Op::Foreach {
            self.body(call, &[(variable, Type::DAG)], None)?;
            return self.promise(call, Type::DAG);
        }
        let element = self.store.types.element(ty).ok_or_else(|| self.expected("a list", sequence))?;
        let hint = self.element_hint(call.hint, call.span)?;
        if call.op == Op::Filter {
            return self.body(call, &[(variable, element)], hint.and(Some(Type::INT))).map(|_| ty);
        }
        let body = self.body(call, &[(variable, element)], hint)?;
        self.typed(body).and_then(|result| self.list_type(result))
    }

    fn folding(&mut self, call: &mut Call<'_>) -> Eval<Type> {
        let start = self.operand(call, None)?;
        let ty = self.typed(start)?;
        let (_, element) = self.list_operand(call)?;
        let variables = [(self.new_variable(call)?, ty), (self.new_variable(call)?, element)];
        let body = self.body(call, &variables, None)?;
        self.exactly(ty, body).map(|_| ty)
    }
}

impl Op {
    fn is_variadic(self) -> bool {
        matches!(self, Op::StrConcat | Op::ListConcat | Op::Con | Op::Add | Op::And | Op::Or | Op::Xor | Op::Mul)
    }
}
