//! Gives a record what a class has: through `: Class<...>`, or by making a def of `Class<...>`.

use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::expression::Arguments;
use super::resolve::Binding;
use super::{Eval, Evaluator, Vals};
use crate::model::{ArgKey, Field, Kind, Layout, PoolId, RecordId, Role, Site, Slot, Type, Val};
use crate::{Diagnostic, Span, limits};

pub(super) type Bindings = SmallVec<[Binding; 12]>;

/// The outcome of adding the fields of one layout to another.
pub(super) struct Merge {
    layout: Arc<Layout>,
    /// Where each added field went.
    places: Vec<usize>,
    /// Keeps the addresses that this is filed under from being used again.
    _inputs: [Arc<Layout>; 2],
}

/// A `Class<arguments>` value, less the values of its arguments.
#[derive(Clone, Copy)]
pub(super) struct Instance {
    /// The type of the class.
    pub ty: Type,
    pub keys: PoolId<ArgKey>,
    pub site: Site,
    /// What it was before the last substitution; `None` as it is read.
    pub earlier: Option<Val>,
}

impl Evaluator {
    /// A binding for each parameter of a class or multiclass.
    fn bind(&self, template: RecordId, arguments: impl IntoIterator<Item = (ArgKey, Val, Site)>) -> Bindings {
        let params = &self.store[template].params;
        let mut bindings: Bindings =
            params.iter().map(|p| Binding::new(p.qualified, p.default, Site::default())).collect();
        for (key, value, site) in arguments {
            bindings[key.param as usize] = Binding::new(params[key.param as usize].qualified, value, site);
        }
        bindings
    }

    pub(super) fn bind_written(&mut self, template: RecordId, arguments: &Arguments) -> Bindings {
        let sited = arguments.iter().map(|&(key, argument)| (key, argument.value, self.store.site(argument.span)));
        let sited: SmallVec<[_; 12]> = sited.collect();
        self.bind(template, sited)
    }

    pub(super) fn bind_own_name(&self, template: RecordId, name: Val, bindings: &mut Bindings) {
        bindings.extend(self.store[template].own_name().map(|own_name| Binding::new(own_name, name, Site::default())));
    }

    /// What `NAME` stands for in the classes that `record` derives from.
    pub(super) fn name_within(&mut self, record: RecordId) -> Val {
        match self.store[record].own_name() {
            Some(own_name) => self.variable(own_name, Type::STRING),
            None => self.store[record].name,
        }
    }

    pub(super) fn inherit(
        &mut self,
        record: RecordId,
        class: RecordId,
        mut bindings: Bindings,
        span: Span,
    ) -> Eval<()> {
        self.blamed = span;
        let is_circular = record == class || self.store[record].has_subclasses && self.store.derives(class, record);
        if is_circular || self.store.derives(record, class) {
            let class = self.quote(Val::def(class));
            return Err(self.error(match is_circular {
                true => format!("deriving from {class} makes a class its own superclass"),
                false => format!("this record already derives from {class}"),
            }));
        }
        self.copy_members(record, class)?;
        let name = self.name_within(record);
        self.bind_own_name(class, name, &mut bindings);
        self.substitute_in_record(record, &bindings)?;
        self.add_parent(record, class)
    }

    fn copy_members(&mut self, record: RecordId, class: RecordId) -> Eval<()> {
        self.spend(self.store[class].slots.len() / 4 + self.store[class].checks.len())?;
        self.harm(record, self.store[class].health);
        let [heir, base] =
            self.store.records.get_disjoint_mut([record.index(), class.index()]).expect("no class is its own");
        heir.checks.extend_from_slice(&base.checks);
        if heir.slots.is_empty() {
            (heir.layout, heir.slots) = (Arc::clone(&base.layout), base.slots.clone());
            return Ok(());
        } else if base.slots.is_empty() {
            return Ok(());
        }
        let merge = self.merges.entry([Arc::as_ptr(&heir.layout), Arc::as_ptr(&base.layout)]).or_insert_with(|| {
            let mut layout = Layout::clone(&heir.layout);
            let fields = base.layout.fields.iter();
            let places = fields.map(|&field| layout.place(field.name).unwrap_or_else(|| layout.push(field))).collect();
            let layout = if layout.fields.len() == heir.slots.len() { Arc::clone(&heir.layout) } else { layout.into() };
            Rc::new(Merge { layout, places, _inputs: [Arc::clone(&heir.layout), Arc::clone(&base.layout)] })
        });
        let merge = Rc::clone(merge);
        heir.layout = Arc::clone(&merge.layout);
        heir.slots.reserve_exact(merge.layout.fields.len() - heir.slots.len());
        heir.slots.resize(merge.layout.fields.len(), Slot { value: Val::UNSET, site: Site::default() });
        for (from, &to) in merge.places.iter().enumerate() {
            let (mut slot, field) = (self.store[class].slots[from], merge.layout.fields[to]);
            if self.store[class].layout.fields[from].ty != field.ty {
                slot.value = self.fit_field(slot.value, field, self.store.span(slot.site))?;
            }
            self.store[record].slots[to] = slot;
        }
        Ok(())
    }

    pub(super) fn fit_field(&mut self, value: Val, field: Field, span: Span) -> Eval<Val> {
        self.fit(value, field.ty)?.ok_or_else(|| {
            let (name, ty) = (self.store.name(field.name), self.store.show_type(field.ty));
            let error = Diagnostic::error(format!("the field `{name}` needs a value of type `{ty}`"));
            self.report(error.primary(span, format!("this gives it {}", self.describe(value))))
        })
    }

    fn add_parent(&mut self, record: RecordId, class: RecordId) -> Eval<()> {
        self.store[class].has_subclasses = true;
        self.store[record].parents.push(class);
        self.store[record].ty = match self.store[record].parents.clone()[..] {
            [only] => self.class_type(only),
            ref parents => self.store.record_type(parents),
        };
        self.count_lineage(record)?;
        // Only a class that was declared ahead can have subclasses already; their counts grow too.
        let mut is_stale = self.store[record].has_subclasses;
        while std::mem::take(&mut is_stale) {
            self.spend(self.store.records.len())?;
            for other in 0..self.store.records.len() {
                is_stale |= self.count_lineage(RecordId::new(other))?;
            }
        }
        Ok(())
    }

    /// Bounds every walk over superclasses. Tells whether the count changed.
    fn count_lineage(&mut self, record: RecordId) -> Eval<bool> {
        let lineage: u32 = self.store[record].parents.iter().map(|&parent| self.store[parent].lineage + 1).sum();
        if lineage as usize > limits::SUPERCLASSES {
            return Err(self.refuse("this record has more superclasses", limits::SUPERCLASSES));
        }
        Ok(std::mem::replace(&mut self.store[record].lineage, lineage) != lineage)
    }

    fn listed_span(&mut self, instance: Instance) -> Span {
        let Some(earlier) = instance.earlier else { return self.store.span(instance.site) };
        self.listed_spans[&self.store.without_spans(earlier)]
    }

    /// The value of a `Class<arguments>` that waits for a variable.
    pub(super) fn postpone(&mut self, instance: Instance, arguments: &[Val]) -> Eval<Val> {
        let value = self.make(Kind::Instance(instance.keys, instance.site), instance.ty, arguments)?;
        let (identity, span) = (self.store.without_spans(value), self.listed_span(instance));
        self.listed_spans.entry(identity).or_insert(span);
        Ok(value)
    }

    /// The def for `Class<arguments>`, which equal arguments share.
    pub(super) fn instantiate(&mut self, instance: Instance, arguments: &[Val]) -> Eval<Val> {
        let Instance { ty, keys, site, .. } = instance;
        let plain: Vals = arguments.iter().map(|&argument| self.store.without_spans(argument)).collect();
        let identity = self.make(Kind::Instance(keys, Site::default()), ty, &plain)?;
        if let Some(&def) = self.instances.get(&identity) {
            return Ok(def);
        }
        let (class, name) = (self.store.class_of(identity), self.anonymous_symbol());
        let record = self.new_record(Val::string(name), Role::AnonymousDef, self.store.span(site));
        self.store[record].listed_span = self.listed_span(instance);
        let keyed = self.store.arg_keys[keys].iter().zip(arguments);
        let bindings = self.bind(class, keyed.map(|(&key, &argument)| (key, argument, site)));
        self.build(record, |this| {
            this.copy_members(record, class)?;
            this.substitute_in_record(record, &bindings)?;
            this.add_parent(record, class)?;
            this.resolve_fields(record, None)?;
            this.enter_def(name, record)?;
            this.run_checks(record)
        })?;
        self.instances.insert(identity, Val::def(record));
        Ok(Val::def(record))
    }
}
