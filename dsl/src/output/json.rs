//! Records as `--dump-json` shows them: one line, with the keys of every object sorted.
//!
//! The text is streamed, because a tree of it would be many times the size of the records.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde_json::ser::{CharEscape, CompactFormatter, Formatter};

use super::sorted_by_name;
use crate::Records;
use crate::model::{Kind, RecordId, Role, Store, Val};
use crate::syntax::on_deep_stack;

impl Records {
    /// Writes every def as `llvm-tblgen --dump-json` does.
    pub fn write_json(&self, out: impl Write + Send) -> io::Result<()> {
        let store = &self.store;
        let defs = sorted_by_name(store, store.defs.iter().copied());
        let mut root: BTreeMap<_, _> = defs.iter().map(|&def| (store.record_name(def), Member::Def(def))).collect();
        root.insert(b"!instanceof", Member::Instances(&defs));
        root.entry(b"!tablegen_json_version").or_insert(Member::Value(Val::TRUE));
        let mut writer = Writer { records: self, store, out };
        on_deep_stack(|| writer.object(root, Writer::member))??;
        writer.put("\n")
    }
}

enum Member<'a> {
    Def(RecordId),
    Instances(&'a [RecordId]),
    Value(Val),
    Flag(bool),
    Names(Vec<&'a [u8]>),
    Locations(RecordId),
}

struct Writer<'a, W> {
    records: &'a Records,
    store: &'a Store,
    out: W,
}

/// llvm-tblgen has no short escape for these two.
struct LlvmEscapes;

impl Formatter for LlvmEscapes {
    fn write_char_escape<W: Write + ?Sized>(&mut self, out: &mut W, escape: CharEscape) -> io::Result<()> {
        let escape = match escape {
            CharEscape::Backspace => CharEscape::AsciiControl(8),
            CharEscape::FormFeed => CharEscape::AsciiControl(12),
            other => other,
        };
        CompactFormatter.write_char_escape(out, escape)
    }
}

impl<W: Write> Writer<'_, W> {
    fn put(&mut self, text: &str) -> io::Result<()> {
        self.out.write_all(text.as_bytes())
    }

    fn string(&mut self, text: &[u8]) -> io::Result<()> {
        let mut serializer = serde_json::Serializer::with_formatter(&mut self.out, LlvmEscapes);
        Ok(serde_core::Serializer::serialize_str(&mut serializer, &String::from_utf8_lossy(text))?)
    }

    fn sequence<T>(
        &mut self,
        brackets: [&str; 2],
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T) -> io::Result<()>,
    ) -> io::Result<()> {
        self.put(brackets[0])?;
        for (place, item) in items.into_iter().enumerate() {
            self.put(if place > 0 { "," } else { "" })?;
            each(self, item)?;
        }
        self.put(brackets[1])
    }

    fn object<'k, T>(
        &mut self,
        members: impl IntoIterator<Item = (&'k [u8], T)>,
        mut each: impl FnMut(&mut Self, T) -> io::Result<()>,
    ) -> io::Result<()> {
        self.sequence(["{", "}"], members, |this, (key, member)| {
            this.string(key)?;
            this.put(":")?;
            each(this, member)
        })
    }

    fn member(&mut self, member: Member<'_>) -> io::Result<()> {
        match member {
            Member::Def(def) => self.def(def),
            Member::Instances(defs) => self.instances(defs),
            Member::Value(value) => self.value(value),
            Member::Flag(flag) => write!(self.out, "{flag}"),
            Member::Names(names) => self.sequence(["[", "]"], names, Self::string),
            Member::Locations(def) => self.locations(def),
        }
    }

    fn instances(&mut self, defs: &[RecordId]) -> io::Result<()> {
        let store = self.store;
        let mut by_class = vec![Vec::new(); store.records.len()];
        for &def in defs {
            for class in store.superclasses(def) {
                by_class[class.index()].push(store.record_name(def));
            }
        }
        let classes = sorted_by_name(store, store.classes.values().copied()).into_iter();
        let names = |class: RecordId| (store.record_name(class), std::mem::take(&mut by_class[class.index()]));
        self.object(classes.map(names), |this, names| this.member(Member::Names(names)))
    }

    fn def(&mut self, def: RecordId) -> io::Result<()> {
        let store = self.store;
        let record = &store[def];
        let open_fields = record.layout.fields.iter().filter(|field| field.may_stay_open);
        let superclasses = store.superclasses(def).into_iter().map(|class| store.record_name(class));
        let mut members: Vec<(&[u8], _)> = vec![
            (b"!anonymous", Member::Flag(record.role == Role::AnonymousDef)),
            (b"!fields", Member::Names(open_fields.map(|field| &store.symbols[field.name]).collect())),
            (b"!locs", Member::Locations(def)),
            (b"!name", Member::Value(record.name)),
            (b"!superclasses", Member::Names(superclasses.collect())),
        ];
        members.extend(record.fields().map(|(field, value)| (&store.symbols[field.name], Member::Value(value))));
        members.sort_unstable_by_key(|&(key, _)| key);
        self.object(members, Self::member)
    }

    fn locations(&mut self, def: RecordId) -> io::Result<()> {
        let record = &self.store[def];
        let is_listed = |place: usize| record.unlisted.checked_shr(place as u32).unwrap_or(0) & 1 == 0;
        let listed = record.instantiations.iter().enumerate().filter(|&(place, _)| is_listed(place));
        self.sequence(
            ["[", "]"],
            [record.listed_span].into_iter().chain(listed.map(|(_, &span)| span)),
            |this, span| {
                let Some((file, bytes)) = this.records.sources.locate(span) else { return this.put("null") };
                let name = Path::new(&file.name).file_name().unwrap_or_default().display();
                this.string(format!("{name}:{}", file.line_at(bytes.start).0).as_bytes())
            },
        )
    }

    fn value(&mut self, value: Val) -> io::Result<()> {
        let store = self.store;
        let operands = store.operands(value);
        let mut variable = None;
        match store.kind(value) {
            Kind::Unset => return self.put("null"),
            Kind::Bit(set) => return self.put(if set { "1" } else { "0" }),
            Kind::Int(_) => return write!(self.out, "{}", store.int(value).unwrap_or_default()),
            Kind::String(text) | Kind::Code(text, _) => return self.string(&store.symbols[text]),
            Kind::Bits | Kind::List => return self.sequence(["[", "]"], operands.iter().copied(), Self::value),
            Kind::Def(def) => {
                self.put(r#"{"def":"#)?;
                self.string(store.record_name(def))?;
                self.put(r#","kind":"def""#)?;
            }
            Kind::Variable(name) => {
                self.put(r#"{"kind":"var""#)?;
                variable = Some(name);
            }
            Kind::BitOf(bit) if let Kind::Variable(name) = store.kind(operands[0]) => {
                write!(self.out, r#"{{"index":{bit},"kind":"varbit""#)?;
                variable = Some(name);
            }
            Kind::Dag(_) => self.dag(value)?,
            _ => self.put(r#"{"kind":"complex""#)?,
        }
        self.put(r#","printable":"#)?;
        self.string(&store.value_bytes(value))?;
        if let Some(name) = variable {
            self.put(r#","var":"#)?;
            self.string(&store.symbols[name])?;
        }
        self.put("}")
    }

    /// The members that sort before `printable`.
    fn dag(&mut self, dag: Val) -> io::Result<()> {
        let operands = self.store.operands(dag);
        let labels = self.store.dag(dag).map_or(&[][..], |(_, labels)| labels);
        self.sequence([r#"{"args":["#, "]"], operands.iter().zip(labels).skip(1), |this, (&argument, label)| {
            this.sequence(["[", "]"], [argument, label.name.map_or(Val::UNSET, Val::string)], Self::value)
        })?;
        self.put(r#","kind":"dag""#)?;
        if let Some(name) = labels[0].name {
            self.put(r#","name":"#)?;
            self.value(Val::string(name))?;
        }
        self.put(r#","operator":"#)?;
        self.value(operands[0])
    }
}
