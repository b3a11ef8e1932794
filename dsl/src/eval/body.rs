//! Reads what makes up a record: template parameters, superclasses, fields and `let`s.

use std::sync::Arc;

use super::expression::Operand;
use super::inherit::Bindings;
use super::scope::Owner;
use super::{Eval, Evaluator, Stop, Vals};
use crate::model::{Field, Health, Kind, Param, RecordId, Role, Site, Slot, Symbol, Type, Val};
use crate::syntax::{Cursor, Rule, Syntax};
use crate::{Diagnostic, Severity, Span, limits};

/// `name = value` or `name{bits} = value`.
#[derive(Clone)]
pub(super) struct Let {
    name: Symbol,
    name_span: Span,
    /// Least significant first; empty for the whole field.
    bits: Vec<usize>,
    value: Operand,
    site: Site,
    /// A `let` around many defs is reported only once.
    has_failed: bool,
}

impl Evaluator {
    /// The rest of a class or def, after its name.
    pub(super) fn record_body(&mut self, record: RecordId, mut parts: Cursor<'_>) -> Eval<()> {
        self.record = Some(record);
        self.scoped(Owner::Record(record), |this| {
            this.params(record, &mut parts)?;
            while let Some(parent) = parts.eat(Rule::parent) {
                this.or_harm(record, Health::LacksFields, |this| {
                    let (class, bindings) = this.superclass(parent)?;
                    this.build(record, |this| this.inherit(record, class, bindings, parent.span()))
                })?;
            }
            this.apply_lets(record)?;
            parts.try_for_each(|item| this.or_harm(record, Health::LacksValues, |this| this.item(record, item)))
        })?;
        self.record = None;
        Ok(())
    }

    /// Runs `work`; if that fails, the record is marked and reading goes on.
    pub(super) fn or_harm(
        &mut self,
        record: RecordId,
        harm: Health,
        work: impl FnOnce(&mut Self) -> Eval<()>,
    ) -> Eval<()> {
        if self.attempt(work)?.is_none() {
            self.harm(record, harm);
        }
        Ok(())
    }

    pub(super) fn superclass(&mut self, parent: Syntax<'_>) -> Eval<(RecordId, Bindings)> {
        let mut parts = parent.children();
        let class = self.class_named(parts.advance())?;
        if self.store[class].health == Health::LacksFields {
            return Err(Stop);
        }
        let mut arguments = self.arguments(class, parts.next(), parent.span())?;
        self.cast_arguments(class, &mut arguments)?;
        Ok((class, self.bind_written(class, &arguments)))
    }

    pub(super) fn params(&mut self, template: RecordId, parts: &mut Cursor<'_>) -> Eval<()> {
        while let Some(param) = parts.eat(Rule::param) {
            self.or_harm(template, Health::LacksFields, |this| this.param(template, param))?;
        }
        Ok(())
    }

    /// `type name`, at the start of a parameter or a field.
    fn typed_name(&mut self, parts: &mut Cursor<'_>) -> Eval<(Field, Span)> {
        let may_stay_open = parts.eat(Rule::field_word).is_some();
        let (ty, ident) = (parts.advance(), parts.advance());
        let name = self.identifier(ident)?;
        let ty = self.type_named(ty).inspect_err(|_| self.lose_name(name))?;
        if ident.text() == "NAME" {
            return Err(self.error_at(ident.span(), "`NAME` is reserved for the name of the record"));
        }
        Ok((Field { name, ty, may_stay_open }, ident.span()))
    }

    /// `Class:name` or `Multiclass::name`.
    pub(super) fn qualify(&mut self, template: Symbol, is_class: bool, name: &str) -> Symbol {
        let separator = if is_class { ":" } else { "::" };
        self.store.symbol(&[self.store.name(template), separator, name].concat())
    }

    fn param(&mut self, template: RecordId, syntax: Syntax<'_>) -> Eval<()> {
        let mut parts = syntax.children();
        let (field, span) = self.typed_name(&mut parts)?;
        let Field { name, ty, .. } = field;
        self.spend(self.store[template].params.len())?;
        if let Some(first) = self.store[template].params.iter().find(|param| param.name == name) {
            return Err(self.redefined(name, span, first.span));
        }
        let default =
            if parts.is_done() { Operand { value: Val::UNSET, span } } else { self.value(&mut parts, Some(ty))? };
        let default = self.fit(default.value, ty)?.ok_or_else(|| self.expected_type(ty, default))?;
        let owner = self.store.record_symbol(template).expect("a template is named by an identifier");
        let is_class = matches!(self.store[template].role, Role::Class { .. });
        let word = self.store.name(name).to_owned();
        let qualified = self.qualify(owner, is_class, &word);
        self.spend(self.store.parts(default) / 4)?;
        let is_optional = self.store.is_complete(default);
        self.store[template].params.push(Param { name, qualified, ty, default, is_optional, span, is_used: false });
        Ok(())
    }

    pub(super) fn warn_of_unused_params(&mut self, template: RecordId) {
        let template = &self.store[template];
        let unused = template.params.iter().filter(|param| !param.is_used && template.health == Health::Sound);
        for param in unused.take(limits::ERRORS - self.reports.warnings) {
            self.reports.warnings += 1;
            let message = format!("the template parameter `{}` is never used", self.store.name(param.name));
            self.reports.diagnostics.push(Diagnostic::new(Severity::Warning, message).primary(param.span, ""));
        }
    }

    fn item(&mut self, record: RecordId, item: Syntax<'_>) -> Eval<()> {
        match item.rule() {
            Rule::declaration => self.declaration(record, item),
            Rule::assignment => {
                let assignment = self.assignment(item, Some(record))?;
                self.assign(record, &assignment)?;
                if !assignment.bits.is_empty() {
                    let (body, Let { name, bits, site, .. }) = (self.store[record].span, assignment);
                    self.store.bit_lets.entry(body).or_default().push((name, bits, site));
                }
                Ok(())
            }
            Rule::defvar => self.defvar(item),
            _ => {
                let check = self.check(item)?;
                self.store[record].checks.push(check);
                Ok(())
            }
        }
    }

    fn declaration(&mut self, record: RecordId, syntax: Syntax<'_>) -> Eval<()> {
        let mut parts = syntax.children();
        let (field, name_span) = self.typed_name(&mut parts).inspect_err(|_| self.harm(record, Health::LacksFields))?;
        if self.is_local(field.name) {
            return Err(self.redefined(field.name, name_span, name_span));
        }
        let site = self.store.site(name_span.to(syntax.span().slice(0..syntax.text().len() - 1)));
        // A field that is declared again keeps its first type, and loses its value.
        let unset = self.fit_field(Val::UNSET, field, name_span)?;
        let data = &mut self.store[record];
        match data.layout.place(field.name) {
            Some(place) => {
                let first = data.layout.fields[place];
                self.store[record].slots[place] = Slot { value: self.fit_field(unset, first, name_span)?, site };
            }
            None => {
                Arc::make_mut(&mut data.layout).push(field);
                data.slots.push(Slot { value: unset, site });
            }
        }
        if parts.is_done() {
            return Ok(());
        }
        let value = self.value(&mut parts, Some(field.ty))?;
        self.assign(record, &Let { name: field.name, name_span, bits: Vec::new(), value, site, has_failed: false })
    }

    /// Reads a `let` in the body of `record`, or around records.
    pub(super) fn assignment(&mut self, syntax: Syntax<'_>, record: Option<RecordId>) -> Eval<Let> {
        let mut parts = syntax.children();
        let ident = parts.advance();
        let (name, name_span) = (self.identifier(ident)?, ident.span());
        let range = parts.eat(Rule::bit_range).or_else(|| parts.eat(Rule::angle_range));
        let bits = range.map(|range| self.bit_places(range)).transpose()?.unwrap_or_default();
        let hint = match record {
            None => None,
            Some(record) => {
                let (field, _) =
                    self.store[record].field(name).ok_or_else(|| self.unknown_field(&[record], name, name_span))?;
                Some(if bits.is_empty() { field.ty } else { self.bits_type(bits.len())? })
            }
        };
        let value = self.value(&mut parts, hint)?;
        Ok(Let { name, name_span, bits, value, site: self.store.site(name_span.to(value.span)), has_failed: false })
    }

    pub(super) fn apply_lets(&mut self, record: RecordId) -> Eval<()> {
        self.spend(self.lets.len())?;
        let mut lets = std::mem::take(&mut self.lets);
        for binding in &mut lets {
            binding.has_failed = binding.has_failed
                || self.attempt(|this| this.build(record, |this| this.assign(record, binding)))?.is_none();
            if binding.has_failed {
                self.harm(record, Health::LacksValues);
            }
        }
        self.lets = lets;
        Ok(())
    }

    fn assign(&mut self, record: RecordId, binding: &Let) -> Eval<()> {
        let Let { name, name_span, value: Operand { mut value, span }, site, .. } = *binding;
        self.blamed = span;
        let place =
            self.store[record].layout.place(name).ok_or_else(|| self.unknown_field(&[record], name, name_span))?;
        let field = self.store[record].layout.fields[place];
        if !binding.bits.is_empty() {
            value = self.with_bits_set(self.store[record].slots[place].value, field.ty, binding)?;
        } else if value.is_open() && self.store.kind(value) == Kind::Variable(name) {
            return Err(self.error(format!("the field `{}` cannot be set to itself", self.store.name(name))));
        }
        self.store[record].slots[place] = Slot { value: self.fit_field(value, field, span)?, site };
        Ok(())
    }

    fn with_bits_set(&mut self, old: Val, ty: Type, binding: &Let) -> Eval<Val> {
        if self.store.kind(old) != Kind::Bits {
            let message = format!("this field is of type `{}`, and has no bits to set", self.store.show_type(ty));
            return Err(self.error_at(binding.name_span, message));
        }
        let part_type = self.bits_type(binding.bits.len())?;
        let part =
            self.cast(binding.value.value, part_type)?.ok_or_else(|| self.expected_type(part_type, binding.value))?;
        let mut bits = Vals::from_slice(self.store.operands(old));
        let mut is_set = vec![false; bits.len()];
        for (from, &to) in binding.bits.iter().enumerate() {
            let fault = match is_set.get_mut(to).map(|is_set| std::mem::replace(is_set, true)) {
                None => format!("there is no bit {to} in {} bits", bits.len()),
                Some(true) => format!("bit {to} is set twice"),
                Some(false) => {
                    bits[to] = self.bit_of(part, from)?;
                    continue;
                }
            };
            return Err(self.error_at(self.store.span(binding.site), fault));
        }
        self.make(Kind::Bits, ty, &bits)
    }
}
