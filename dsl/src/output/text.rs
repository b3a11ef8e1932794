//! Types, values and records as `--print-records` shows them.

use std::io::{self, Write};

use super::sorted_by_name;
use crate::Records;
use crate::model::{Kind, Op, RecordId, Store, Symbol, Type, TypeKind, Val};

impl Records {
    /// Writes every class and def as `llvm-tblgen --print-records` does.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        let store = &self.store;
        let classes = sorted_by_name(store, store.classes.values().copied());
        let defs = sorted_by_name(store, store.defs.iter().copied());
        let mut printer = Printer { store, out: Vec::new(), enough: usize::MAX };
        for (title, keyword, records) in [("Classes", "class ", classes), ("Defs", "def ", defs)] {
            writeln!(out, "------------- {title} -----------------")?;
            for record in records {
                printer.out.clear();
                printer.put(keyword).record(record);
                out.write_all(&printer.out)?;
            }
        }
        Ok(())
    }
}

impl Store {
    fn print(&self, enough: usize, content: impl FnOnce(&mut Printer<'_>)) -> Vec<u8> {
        let mut printer = Printer { store: self, out: Vec::new(), enough };
        content(&mut printer);
        printer.out
    }

    pub fn value_bytes(&self, value: Val) -> Vec<u8> {
        self.print(usize::MAX, |printer| _ = printer.value(value))
    }

    /// The text of `!repr`. If it is longer than `enough`, only that much of it is right.
    pub fn repr(&self, value: Val, enough: usize) -> Vec<u8> {
        self.print(enough, |printer| match value.as_def() {
            Some(def) => printer.record(def),
            None => _ = printer.value(value),
        })
    }

    /// The value as text. If that is longer than `enough`, only that much of it is right.
    pub fn show(&self, value: Val, enough: usize) -> String {
        String::from_utf8_lossy(&self.print(enough, |printer| _ = printer.value(value))).into_owned()
    }

    pub fn show_type(&self, ty: Type) -> String {
        String::from_utf8_lossy(&self.print(usize::MAX, |printer| _ = printer.ty(ty))).into_owned()
    }
}

struct Printer<'a> {
    store: &'a Store,
    out: Vec<u8>,
    /// Past this many bytes, values are left out.
    enough: usize,
}

impl Printer<'_> {
    fn put(&mut self, text: &str) -> &mut Self {
        self.out.extend_from_slice(text.as_bytes());
        self
    }

    fn number(&mut self, number: impl Into<i64>) -> &mut Self {
        self.put(&number.into().to_string())
    }

    fn symbol(&mut self, symbol: Symbol) -> &mut Self {
        let text = &self.store.symbols[symbol];
        self.out.extend_from_slice(&text[..text.len().min(self.enough.saturating_add(1))]);
        self
    }

    fn name(&mut self, record: RecordId) -> &mut Self {
        self.unquoted(self.store[record].name)
    }

    fn unquoted(&mut self, value: Val) -> &mut Self {
        match self.store.text(value) {
            Some(text) => self.symbol(text),
            None => self.value(value),
        }
    }

    fn commas<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (place, item) in items.into_iter().enumerate() {
            if self.out.len() > self.enough {
                break;
            }
            each(self.put(if place > 0 { ", " } else { "" }), item);
        }
        self
    }

    fn ty(&mut self, ty: Type) -> &mut Self {
        let types = &self.store.types;
        match types.kind(ty) {
            TypeKind::Unknown => self.put("?"),
            TypeKind::Bit => self.put("bit"),
            TypeKind::Int => self.put("int"),
            TypeKind::String => self.put("string"),
            TypeKind::Dag => self.put("dag"),
            TypeKind::Bits(width) => self.put("bits<").number(width).put(">"),
            TypeKind::List(element) => self.put("list<").ty(element).put(">"),
            TypeKind::Record(_) => match types.classes(ty).unwrap_or_default() {
                &[class] => self.name(class),
                classes => self.put("{").commas(classes.iter().copied(), Self::name).put("}"),
            },
        }
    }

    fn value(&mut self, value: Val) -> &mut Self {
        let store = self.store;
        let operands = store.operands(value);
        match store.kind(value) {
            _ if self.out.len() > self.enough => self,
            Kind::Unset => self.put("?"),
            Kind::Bit(set) => self.put(if set { "1" } else { "0" }),
            Kind::Int(_) => self.number(store.int(value).unwrap_or_default()),
            Kind::String(text) => self.put("\"").symbol(text).put("\""),
            Kind::Code(text, _) => self.put("[{").symbol(text).put("}]"),
            Kind::Def(record) => self.name(record),
            Kind::Anonymous(name) | Kind::Variable(name) => self.symbol(name),
            Kind::Bits => self.put("{ ").commas(operands.iter().rev().copied(), Self::value).put(" }"),
            Kind::List => self.put("[").commas(operands.iter().copied(), Self::value).put("]"),
            Kind::Dag(_) => self.dag(value),
            Kind::BitOf(bit) => self.value(operands[0]).put("{").number(bit).put("}"),
            Kind::FieldOf(field) => self.value(operands[0]).put(".").symbol(field),
            Kind::Instance(keys, _) => {
                let class = store.class_of(value);
                self.name(class).put("<").commas(
                    store.arg_keys[keys].iter().zip(operands),
                    |this, (key, &argument)| {
                        match key.by_name {
                            true => this.put("\"").symbol(store[class].params[key.param as usize].qualified).put("\""),
                            false => this.number(key.param),
                        };
                        this.put(": ").value(argument)
                    },
                );
                self.put(">")
            }
            Kind::Op(op, subject) => self.operator(op, subject, operands),
        }
    }

    fn dag(&mut self, dag: Val) -> &mut Self {
        let labels = self.store.dag(dag).map_or(&[][..], |(_, labels)| labels);
        for (place, (&operand, label)) in self.store.operands(dag).iter().zip(labels).enumerate().take(self.enough) {
            self.put(["(", " ", ", "][place.min(2)]).value(operand);
            if let Some(name) = label.name {
                self.put(":$").symbol(name);
            }
        }
        self.put(")")
    }

    fn operator(&mut self, op: Op, subject: Type, operands: &[Val]) -> &mut Self {
        match op {
            Op::Element | Op::Slice => return self.value(operands[0]).put("[").value(operands[1]).put("]"),
            Op::Through => return self.value(operands[0]).put("...").value(operands[1]),
            Op::Cast | Op::GetDagArg | Op::IsA | Op::Exists | Op::Instances => {
                self.put("!").put(op.name()).put("<").ty(subject).put(">")
            }
            _ => self.put("!").put(op.name()),
        };
        for (place, &operand) in operands.iter().enumerate() {
            self.put(match place {
                0 => "(",
                _ if op == Op::Cond && place % 2 == 1 => ": ",
                _ => ", ",
            });
            match (op, place) {
                (Op::Foreach | Op::Filter, 0) | (Op::Foldl, 2 | 3) => self.unquoted(operand),
                _ => self.value(operand),
            };
        }
        self.put(")")
    }

    fn declaration(&mut self, ty: Type, name: Symbol, value: Val) -> &mut Self {
        if matches!(self.store.kind(value), Kind::Code(..)) {
            self.put("code")
        } else {
            self.ty(ty)
        };
        self.put(" ").symbol(name).put(" = ").value(value)
    }

    fn record(&mut self, id: RecordId) {
        let record = &self.store[id];
        self.name(id);
        if !record.params.is_empty() {
            self.put("<");
            self.commas(&record.params, |this, param| this.declaration(param.ty, param.qualified, param.default));
            self.put(">");
        }
        self.put(if record.parents.is_empty() { " {" } else { " {\t//" });
        for class in self.store.superclasses(id) {
            self.put(" ").name(class);
        }
        self.put("\n");
        for (is_open, lead) in [(true, "  field "), (false, "  ")] {
            for (field, value) in record.fields().filter(|(field, _)| field.may_stay_open == is_open) {
                self.put(lead).declaration(field.ty, field.name, value).put(";\n");
            }
        }
        self.put("}\n");
    }
}
