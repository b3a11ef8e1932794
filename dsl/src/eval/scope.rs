//! What names and types mean at the place where they are written.

use foldhash::HashMap;

use super::{Eval, Evaluator, Stop};
use crate::Span;
use crate::model::{Health, Kind, Op, RecordId, Role, Symbol, Type, Val};
use crate::syntax::{Rule, Syntax};

/// These are interned first, so a symbol's number tells whether it is one.
#[rustfmt::skip]
pub(super) const KEYWORDS: [&str; 25] = [
    "assert", "bit", "bits", "class", "code", "dag", "def", "defm", "defset", "deftype", "defvar", "dump", "else",
    "false", "field", "foreach", "if", "in", "int", "let", "list", "multiclass", "string", "then", "true",
];

pub(super) struct Scope {
    variables: HashMap<Symbol, Val>,
    owner: Owner,
}

/// What gives a scope names besides its `defvar`s.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    Block,
    Loop(Symbol, Val),
    /// A class, a def, or the header of a multiclass.
    Record(RecordId),
}

impl Evaluator {
    pub(super) fn scoped<T>(&mut self, owner: Owner, work: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<T> {
        self.scopes.push(Scope { variables: HashMap::default(), owner });
        let result = work(self)?;
        self.scopes.pop();
        Ok(result)
    }

    pub(super) fn identifier(&mut self, ident: Syntax<'_>) -> Eval<Symbol> {
        let name = self.store.symbol(ident.text());
        if name.index() < KEYWORDS.len() {
            return Err(self.error_at(ident.span(), format!("`{}` is a keyword, and cannot be a name", ident.text())));
        }
        Ok(name)
    }

    pub(super) fn global(&self, name: Symbol) -> Option<Val> {
        self.store.def(name).map(Val::def).or_else(|| self.globals.get(&name).copied())
    }

    pub(super) fn is_local(&self, name: Symbol) -> bool {
        self.scopes.last().is_some_and(|scope| scope.variables.contains_key(&name))
    }

    pub(super) fn check_new_global(&mut self, name: Symbol, span: Span) -> Eval<()> {
        if self.global(name).is_none() {
            return Ok(());
        }
        let first = self.store.def(name).map_or(span, |def| self.store[def].span);
        Err(self.redefined(name, span, first))
    }

    pub(super) fn add_variable(&mut self, name: Symbol, value: Val) {
        self.scopes.last_mut().map_or(&mut self.globals, |scope| &mut scope.variables).insert(name, value);
    }

    /// A variable, field or template parameter.
    pub(super) fn local(&mut self, name: Symbol) -> Option<Val> {
        if let Some(&(_, variable)) = self.bound.iter().rfind(|&&(bound, _)| bound == name) {
            return Some(variable);
        }
        // Within `!foreach`, llvm-tblgen lets a class's parameters hide the `defvar`s that hide them elsewhere.
        if let Some(record) = self.record.filter(|_| !self.bound.is_empty())
            && matches!(self.store[record].role, Role::Class { .. })
            && let Some(member) = self.member_of(record, name)
        {
            return Some(member);
        }
        (0..self.scopes.len()).rev().find_map(|level| {
            let scope = &self.scopes[level];
            match (scope.variables.get(&name), scope.owner) {
                (Some(&value), _) => Some(value),
                (None, Owner::Block) => None,
                (None, Owner::Loop(own, variable)) => (own == name).then_some(variable),
                (None, Owner::Record(record)) => self.member_of(record, name),
            }
        })
    }

    fn member_of(&mut self, record: RecordId, name: Symbol) -> Option<Val> {
        let data = &mut self.store[record];
        if let Some((field, _)) = data.field(name) {
            return Some(self.variable(name, field.ty));
        }
        let own_name = data.own_name()?;
        if let Some(param) = data.params.iter_mut().find(|param| param.name == name) {
            param.is_used = true;
            let (qualified, ty) = (param.qualified, param.ty);
            return Some(self.variable(qualified, ty));
        }
        (self.store.symbols[name] == *b"NAME").then(|| self.variable(own_name, Type::STRING))
    }

    /// The value of a name that is not local.
    pub(super) fn nonlocal(&mut self, name: Symbol, span: Span) -> Eval<Val> {
        match (self.global(name), self.record) {
            (Some(value), _) if value.as_def().is_some_and(|def| self.store[def].health == Health::LacksFields) => {
                Err(Stop)
            }
            (Some(value), _) => Ok(value),
            // A def may name itself.
            (None, Some(record))
                if self.store[record].role == Role::Def
                    && self.multiclass.is_none()
                    && self.store[record].name == Val::string(name) =>
            {
                let ty = self.store[record].ty;
                self.make(Kind::Op(Op::Cast, ty), ty, &[Val::string(name)])
            }
            // It may be one of the fields that were lost.
            (None, Some(record)) if self.store[record].health == Health::LacksFields => Err(Stop),
            (None, _) => Err(self.unknown("name", name, span, Self::visible_names)),
        }
    }

    pub(super) fn def_names(&self) -> Vec<Symbol> {
        self.store.defs.iter().filter_map(|&def| self.store.record_symbol(def)).collect()
    }

    fn visible_names(&self) -> Vec<Symbol> {
        let mut names = self.def_names();
        names.extend(self.globals.keys().chain(self.bound.iter().map(|(name, _)| name)));
        for scope in &self.scopes {
            names.extend(scope.variables.keys());
            match scope.owner {
                Owner::Block => {}
                Owner::Loop(name, _) => names.push(name),
                Owner::Record(record) => {
                    names.extend(self.store[record].layout.fields.iter().map(|field| field.name));
                    names.extend(self.store[record].params.iter().map(|param| param.name));
                }
            }
        }
        names
    }

    pub(super) fn class_named(&mut self, ident: Syntax<'_>) -> Eval<RecordId> {
        let name = self.identifier(ident)?;
        match self.store.classes.get(&name) {
            Some(&class) => Ok(class),
            None => Err(self.unknown("class", name, ident.span(), |this| this.store.classes.keys().copied().collect())),
        }
    }

    pub(super) fn class_type(&self, class: RecordId) -> Type {
        if let Role::Class { ty, .. } = self.store[class].role { ty } else { Type::ANY_RECORD }
    }

    pub(super) fn type_named(&mut self, syntax: Syntax<'_>) -> Eval<Type> {
        let mut parts = syntax.children();
        let head = parts.advance();
        self.blamed = syntax.span();
        match (head.text(), parts.next().map(|inner| (inner.rule(), inner))) {
            ("bit", None) => Ok(Type::BIT),
            ("int", None) => Ok(Type::INT),
            ("string" | "code", None) => Ok(Type::STRING),
            ("dag", None) => Ok(Type::DAG),
            ("bits", Some((Rule::integer, width))) => {
                let width = self.integer(width)?;
                self.bits_type(self.store.number(width).unwrap_or_default() as usize)
            }
            ("list", Some((Rule::type_name, element))) => {
                let element = self.type_named(element)?;
                self.list_type(element)
            }
            ("bits", _) => Err(self.error("`bits` needs a width, as in `bits<8>`")),
            ("list", _) => Err(self.error("`list` needs the type of its elements, as in `list<int>`")),
            (name, Some(_)) => Err(self.error(format!("the type `{name}` takes nothing in `<>`"))),
            (_, None) => {
                let name = self.identifier(head)?;
                let class = || self.store.classes.get(&name).map(|&class| self.class_type(class));
                self.type_aliases.get(&name).copied().or_else(class).ok_or_else(|| {
                    let built_in = ["bit", "int", "string", "code", "dag"].map(|word| self.store.symbol(word));
                    self.unknown("type", name, head.span(), |this| {
                        this.store.classes.keys().chain(this.type_aliases.keys()).copied().chain(built_in).collect()
                    })
                })
            }
        }
    }
}
