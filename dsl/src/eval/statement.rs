//! Reads statements.

use std::rc::Rc;

use super::expand::{Defset, Entry, Expansion, Loop};
use super::expression::Names;
use super::fold::Moment;
use super::scope::Owner;
use super::{Eval, Evaluator, Multiclass, Stop};

use crate::model::{Check, Health, Kind, Needs, Op, RecordId, Role, Symbol, Type, Val};
use crate::syntax::{Cursor, Rule, Syntax};
use crate::{Span, limits};

impl Evaluator {
    pub(super) fn statements<'t>(&mut self, statements: impl IntoIterator<Item = Syntax<'t>>) -> Eval<()> {
        for statement in statements {
            self.step_limit = limits::TOTAL_STEPS.min(self.steps + limits::STATEMENT_STEPS);
            if self.attempt(|this| this.statement(statement))?.is_none()
                && let Some(header) = self.multiclass_header()
            {
                self.harm(header, Health::LacksValues);
            }
        }
        Ok(())
    }

    fn statement(&mut self, syntax: Syntax<'_>) -> Eval<()> {
        let parts = syntax.children();
        let keyword = |length| syntax.span().slice(0..length);
        match syntax.rule() {
            Rule::block => self.statements(parts),
            Rule::def => self.def(parts, keyword("def".len())),
            Rule::defm => self.defm(parts),
            Rule::let_in => self.let_in(parts),
            Rule::foreach => self.foreach(parts),
            Rule::conditional => self.conditional(parts),
            Rule::defvar => self.defvar(syntax),
            Rule::deftype => self.deftype(parts),
            Rule::assert | Rule::dump => {
                let check = self.check(syntax)?;
                self.add_entry(Entry::Check(check))
            }
            _ if self.multiclass.is_some() => Err(self.error_at(keyword(1), "this cannot stand inside a multiclass")),
            Rule::defset => self.defset(parts),
            _ if !self.loops.is_empty() => Err(self.error_at(keyword(1), "this cannot stand inside `foreach` or `if`")),
            Rule::class => self.class(parts),
            _ => self.multiclass(parts),
        }
    }

    fn multiclass_header(&self) -> Option<RecordId> {
        Some(self.multiclasses.get(&self.multiclass?)?.header)
    }

    fn class(&mut self, mut parts: Cursor<'_>) -> Eval<()> {
        let ident = parts.advance();
        let (name, span) = (self.identifier(ident)?, ident.span());
        if self.type_aliases.contains_key(&name) {
            return Err(self.redefined(name, span, span));
        }
        let class = match self.store.classes.get(&name) {
            Some(&class) => {
                let declared = &mut self.store[class];
                if !(declared.slots.is_empty() && declared.parents.is_empty() && declared.params.is_empty()) {
                    return Err(self.redefined(name, span, self.store[class].span));
                }
                declared.span = span;
                class
            }
            None => {
                let class = self.new_record(Val::string(name), Role::Def, span);
                let (own_name, ty) = (self.qualify(name, true, "NAME"), self.store.record_type(&[class]));
                self.store[class].role = Role::Class { own_name, ty };
                self.store.classes.insert(name, class);
                class
            }
        };
        self.record_body(class, parts)?;
        self.warn_of_unused_params(class);
        Ok(())
    }

    /// The name of a `def` or `defm`, if it has one. In a multiclass, `NAME` goes before a name that lacks it.
    fn object_name(&mut self, parts: &mut Cursor<'_>) -> Eval<Option<Val>> {
        let Some(syntax) = parts.eat(Rule::object_name) else { return Ok(None) };
        self.record = self.multiclass_header();
        let name = self.value_with(&mut syntax.children(), Some(Type::STRING), Names::Literal)?;
        let header = self.record.take();
        self.spend(self.store.parts(name.value))?;
        match header.and_then(|header| self.store[header].own_name()) {
            Some(own_name) if !self.mentions(name.value, own_name) => {
                self.exactly(Type::STRING, name).and_then(|name| self.after_own_name(name)).map(Some)
            }
            _ if name.value == Val::UNSET => Ok(None),
            _ => self.exactly(Type::STRING, name).map(Some),
        }
    }

    fn mentions(&self, value: Val, variable: Symbol) -> bool {
        value.is_open()
            && self.store.node(value).needs.meets(Needs::variable(variable))
            && (self.store.kind(value) == Kind::Variable(variable)
                || self.store.operands(value).iter().any(|&operand| self.mentions(operand, variable)))
    }

    fn after_own_name(&mut self, suffix: Val) -> Eval<Val> {
        let Some(header) = self.multiclass_header() else { return Ok(suffix) };
        let own_name = self.name_within(header);
        self.operation(Op::StrConcat, Type::STRING, &[own_name, suffix], self.blamed)
    }

    fn def(&mut self, mut parts: Cursor<'_>, keyword: Span) -> Eval<()> {
        let name_span = parts.peek().map_or(keyword, Syntax::span);
        let record = match self.object_name(&mut parts)? {
            Some(name) => self.new_record(name, Role::Def, name_span),
            None => {
                let name = self.anonymous_name();
                self.new_record(name, Role::AnonymousDef, keyword)
            }
        };
        self.record_body(record, parts)?;
        self.add_entry(Entry::Def(record))
    }

    fn multiclass(&mut self, mut parts: Cursor<'_>) -> Eval<()> {
        let ident = parts.advance();
        let (name, span) = (self.identifier(ident)?, ident.span());
        if let Some(first) = self.multiclasses.get(&name) {
            return Err(self.redefined(name, span, self.store[first.header].span));
        }
        let own_name = self.qualify(name, false, "NAME");
        let header = self.new_record(Val::string(name), Role::Multiclass { own_name }, span);
        self.multiclasses.insert(name, Multiclass { header, entries: Rc::default() });
        self.multiclass = Some(name);
        self.scoped(Owner::Record(header), |this| {
            this.params(header, &mut parts)?;
            while let Some(parent) = parts.eat(Rule::parent) {
                this.or_harm(header, Health::LacksValues, |this| {
                    let own_name = this.name_within(header);
                    let inherited = this.expand_multiclass(parent, own_name, Some(header))?;
                    this.add_to_multiclass(inherited);
                    Ok(())
                })?;
            }
            match parts.next() {
                Some(block) if block.children().is_done() => Err(this.error_at(block.span(), "this body is empty")),
                block => this.statements(block),
            }
        })?;
        self.multiclass = None;
        self.warn_of_unused_params(header);
        Ok(())
    }

    /// The entries of `Multiclass<arguments>`, for a `defm` or for the multiclass `heir`.
    fn expand_multiclass(&mut self, reference: Syntax<'_>, name: Val, heir: Option<RecordId>) -> Eval<Vec<Entry>> {
        let mut parts = reference.children();
        let ident = parts.advance();
        let symbol = self.identifier(ident)?;
        let Some(Multiclass { header, entries }) = self.multiclasses.get(&symbol) else {
            return Err(
                self.unknown("multiclass", symbol, ident.span(), |this| this.multiclasses.keys().copied().collect())
            );
        };
        let (header, entries) = (*header, Rc::clone(entries));
        match self.store[header].health {
            Health::Sound => {}
            Health::LacksValues => self.lose_defs_of(name),
            Health::LacksFields => return Err(Stop),
        }
        self.record = heir;
        let mut arguments = self.arguments(header, parts.next(), reference.span())?;
        self.record = None;
        // llvm-tblgen passes the arguments of a multiclass's parents on unconverted.
        if heir.is_none() {
            self.cast_arguments(header, &mut arguments)?;
        }
        let mut expansion = Expansion {
            bindings: self.bind_written(header, &arguments),
            is_outermost: self.multiclass.is_none() && self.loops.is_empty(),
            site: reference.span(),
            is_listed: heir.is_none(),
            output: Some(Vec::new()),
        };
        self.bind_own_name(header, name, &mut expansion.bindings);
        self.expand(&entries, &mut expansion)?;
        Ok(expansion.output.unwrap_or_default())
    }

    /// Notes that the `defm` of this name makes fewer defs than it should.
    fn lose_defs_of(&mut self, mut name: Val) {
        if let Some(header) = self.multiclass_header() {
            return self.harm(header, Health::LacksValues);
        }
        while let Kind::Op(Op::StrConcat, _) = self.store.kind(name) {
            name = self.store.operands(name)[0];
        }
        if let Some(prefix) = self.store.text(name) {
            self.lose_prefix(prefix);
        }
    }

    fn defm(&mut self, mut parts: Cursor<'_>) -> Eval<()> {
        let name = match self.object_name(&mut parts)? {
            Some(name) => name,
            None => {
                let name = self.anonymous_name();
                self.after_own_name(name)?
            }
        };
        let entries = self.defm_entries(name, parts).inspect_err(|_| self.lose_defs_of(name))?;
        for entry in entries {
            self.each_def(std::slice::from_ref(&entry), &mut Self::apply_lets)?;
            self.add_entry(entry)?;
        }
        Ok(())
    }

    /// The parents of a `defm` are multiclasses, and then classes for every def that those made.
    fn defm_entries(&mut self, name: Val, parents: Cursor<'_>) -> Eval<Vec<Entry>> {
        let (mut entries, mut in_classes) = (Vec::new(), false);
        for (place, parent) in parents.enumerate() {
            let symbol = self.store.symbol(parent.children().advance().text());
            in_classes |= place > 0 && self.store.classes.contains_key(&symbol);
            if !in_classes {
                entries.extend(self.expand_multiclass(parent, name, None)?);
                continue;
            }
            let (class, bindings) = self.superclass(parent)?;
            self.each_def(&entries, &mut |this, record| {
                this.build(record, |this| this.inherit(record, class, bindings.clone(), parent.span()))
            })?;
        }
        Ok(entries)
    }

    fn let_in(&mut self, mut parts: Cursor<'_>) -> Eval<()> {
        let outer = self.lets.len();
        while let Some(binding) = parts.eat(Rule::binding) {
            let binding = self.attempt(|this| this.assignment(binding, None))?;
            self.lets.extend(binding);
        }
        match parts.eat(Rule::block) {
            Some(block) => self.scoped(Owner::Block, |this| this.statements(block.children()))?,
            None => self.statements(parts)?,
        }
        self.lets.truncate(outer);
        Ok(())
    }

    fn foreach(&mut self, mut parts: Cursor<'_>) -> Eval<()> {
        let name = self.identifier(parts.advance())?;
        let (list, span) = match parts.eat(Rule::bit_range) {
            Some(ranges) => {
                let numbers = self.constant_ranges(ranges)?;
                (self.make(Kind::List, Type::INTS, &numbers)?, ranges.span())
            }
            None => {
                let first = self.value(&mut parts, None)?;
                if self.store.types.element(self.store.type_of(first.value)).is_some() && !parts.is_at(Rule::through) {
                    (first.value, first.span)
                } else {
                    let numbers = self.constant_range(first, &mut parts)?;
                    (self.make(Kind::List, Type::INTS, &numbers)?, parts.span_since(first.span))
                }
            }
        };
        let element = self.store.types.element(self.store.type_of(list)).unwrap_or(Type::INT);
        let variable = self.variable(name, element);
        let entries = self.loop_body(Owner::Loop(name, variable), parts.advance())?;
        self.add_entry(Entry::Loop(Rc::new(Loop { variable: Some(name), list, span, entries })))
    }

    fn loop_body(&mut self, owner: Owner, body: Syntax<'_>) -> Eval<Vec<Entry>> {
        self.loops.push(Vec::new());
        self.scoped(owner, |this| this.statements([body]))?;
        Ok(self.loops.pop().unwrap_or_default())
    }

    fn conditional(&mut self, mut parts: Cursor<'_>) -> Eval<()> {
        let condition = self.value(&mut parts, None)?;
        let (once, never) = (self.make_list(Type::BIT, &[Val::TRUE])?, self.make_list(Type::BIT, &[])?);
        for (body, [if_true, if_false]) in parts.zip([[once, never], [never, once]]) {
            let list = self.operation(
                Op::If,
                self.store.type_of(once),
                &[condition.value, if_true, if_false],
                condition.span,
            )?;
            let entries = self.loop_body(Owner::Block, body)?;
            self.add_entry(Entry::Loop(Rc::new(Loop { variable: None, list, span: condition.span, entries })))?;
        }
        Ok(())
    }

    pub(super) fn defvar(&mut self, syntax: Syntax<'_>) -> Eval<()> {
        let mut parts = syntax.children();
        let ident = parts.advance();
        let (name, span) = (self.identifier(ident)?, ident.span());
        let field = self.record.and_then(|record| self.store[record].field(name));
        if self.is_local(name) || field.is_some() {
            return Err(self.redefined(name, span, field.map_or(span, |(_, slot)| self.store.span(slot.site))));
        } else if self.scopes.is_empty() {
            self.check_new_global(name, span)?;
        }
        let value = self.value(&mut parts, None).inspect_err(|_| self.lose_name(name))?;
        self.add_variable(name, value.value);
        Ok(())
    }

    fn deftype(&mut self, mut parts: Cursor<'_>) -> Eval<()> {
        let (ident, meaning) = (parts.advance(), parts.advance());
        let (name, span) = (self.identifier(ident)?, ident.span());
        let class = self.store.classes.get(&name);
        if class.is_some() || self.type_aliases.contains_key(&name) {
            return Err(self.redefined(name, span, class.map_or(span, |&class| self.store[class].span)));
        }
        let ty = self.type_named(meaning).inspect_err(|_| self.lose_name(name))?;
        self.type_aliases.insert(name, ty);
        if self.store.types.is_record(ty) {
            return Err(self.error_at(meaning.span(), "`deftype` cannot give a class another name"));
        }
        Ok(())
    }

    fn defset(&mut self, mut parts: Cursor<'_>) -> Eval<()> {
        let (stated, ident) = (parts.advance(), parts.advance());
        let name = self.identifier(ident)?;
        self.check_new_global(name, ident.span())?;
        let ty = self.type_named(stated).inspect_err(|_| self.lose_name(name))?;
        let element =
            self.store.types.element(ty).ok_or_else(|| self.error("the type of a `defset` must be a list"))?;
        self.defsets.push(Defset { element, span: stated.span(), members: Vec::new() });
        self.statements(parts)?;
        let members = self.defsets.pop().map(|defset| defset.members).unwrap_or_default();
        let list = self.make(Kind::List, ty, &members)?;
        self.globals.insert(name, list);
        Ok(())
    }

    /// An `assert` or a `dump`.
    pub(super) fn check(&mut self, syntax: Syntax<'_>) -> Eval<Check> {
        let mut parts = syntax.children();
        let first = self.value(&mut parts, None)?;
        if syntax.rule() == Rule::assert {
            let message = self.value(&mut parts, None)?.value;
            return Ok(Check { condition: Some(first.value), message, span: first.span });
        }
        let message = match self.record {
            _ if first.value.as_def().is_some() => {
                self.operation(Op::Repr, Type::STRING, &[first.value], first.span)?
            }
            Some(_) => first.value,
            None => self.substitute(first.value, &[], Moment { record: None, is_last: true })?,
        };
        Ok(Check { condition: None, message, span: first.span })
    }
}
