//! Walks the contents, and tells the writer of either format what comes next.

use super::{Contents, Item, Placed, label_of};
use crate::emit::names::Label;
use crate::emit::sections::SectionId;
use crate::emit::symbols::{self, Kind, complain};
use crate::emit::{FunctionCode, debug, stack_maps, unwind_index};
use crate::error::Result;
use crate::ir::{Address, Chunk, GlobalId, Initializer};
use crate::target::{RelocationBase, RelocationId};

/// `size` bytes that hold `target - minus + addend`.
#[derive(Clone, Copy)]
pub(in crate::emit) struct Datum<'a> {
    pub size: u8,
    pub target: Label<'a>,
    pub minus: Option<Label<'a>>,
    pub addend: i64,
    /// Absent if both labels are in one section, so that the linker has no say.
    pub relocation: Option<RelocationId>,
}

/// What assembly and objects each do in their own way.
pub(in crate::emit) trait Writer<'a> {
    fn enter(&mut self, section: SectionId);
    fn align(&mut self, bytes: u64);
    fn define(&mut self, label: Label<'a>);
    /// States that a symbol ends here.
    fn end(&mut self, id: GlobalId);
    /// A function's own tables follow its code directly.
    fn code(&mut self, code: &'a FunctionCode);
    fn bytes(&mut self, bytes: &[u8]);
    fn zeros(&mut self, count: u64);
    fn datum(&mut self, datum: Datum<'a>);
}

impl<'a> Contents<'a> {
    pub fn write(&self, writer: &mut impl Writer<'a>) -> Result<()> {
        let mut current = None;
        for &Placed { item, section, alignment, size } in &self.items {
            if current.replace(section) != Some(section) {
                writer.enter(section);
            }
            writer.align(alignment);
            match item {
                Item::Function(code) => {
                    writer.define(Label::Global(code.id));
                    writer.code(code);
                    writer.end(code.id);
                }
                Item::JumpTable(code, index) => self.write_jump_table(writer, code, index)?,
                Item::Debug(index) => debug::write(writer, self.emitter, &self.debug_info.sections[index])?,
                Item::Constant(bytes) => {
                    writer.define(Label::Constant(bytes));
                    writer.bytes(bytes);
                }
                Item::Assembled(label, bytes) => {
                    writer.define(label);
                    if self.sections[section].is_zeroed() { writer.zeros(size) } else { writer.bytes(bytes) }
                }
                Item::Variable(id, data) => {
                    writer.define(Label::Global(id));
                    if self.sections[section].is_zeroed() {
                        writer.zeros(size);
                    } else {
                        self.write_data(writer, id, section, data)?;
                    }
                    writer.end(id);
                }
                Item::Handlers(id, handlers) => {
                    let relocation = self.relocation(id, Label::Handlers(id), 4, RelocationBase::Field)?;
                    handlers.write(writer, id, relocation, self.emitter.target.object.unwind_index.is_some());
                }
                Item::UnwindEntry(index, code) => unwind_index::write_entry(writer, self.emitter.target, index, code),
                Item::UnwindTable(index, code) => unwind_index::write_table(writer, self.emitter.target, index, code),
                Item::StackMaps(id) => {
                    let target = self.emitter.target;
                    let relocation =
                        self.relocation(id, Label::Global(id), target.pointer_bytes, RelocationBase::Absolute)?;
                    stack_maps::write(writer, target, self.functions, relocation);
                }
                Item::Structor(id) | Item::Pointer(id) => {
                    if let Item::Pointer(_) = item {
                        writer.define(Label::Pointer(id));
                    }
                    let target = Label::Global(id);
                    let relocation = Some(self.relocation(id, target, size as u8, RelocationBase::Absolute)?);
                    writer.datum(Datum { size: size as u8, target, minus: None, addend: 0, relocation });
                }
            }
        }
        Ok(())
    }

    fn relocation(&self, user: GlobalId, to: Label, size: u8, base: RelocationBase) -> Result<RelocationId> {
        let module = self.emitter.module;
        let is_data = matches!(to, Label::Global(id) if symbols::kind(module, &module[id]) == Kind::Object);
        self.emitter.target.data_relocation(size, base, !is_data).ok_or_else(|| {
            let what = if base == RelocationBase::Absolute { "an address" } else { "a distance" };
            let complaint = format!("needs {what} in {size} bytes, for which the target has no relocation");
            complain(&self.emitter.module[user], complaint)
        })
    }

    fn write_jump_table(&self, writer: &mut impl Writer<'a>, code: &FunctionCode, index: u32) -> Result<()> {
        let table = Label::JumpTable { function: code.id, index };
        let relocation = Some(self.relocation(code.id, table, 4, RelocationBase::Field)?);
        writer.define(table);
        for &block in &code.jump_tables[index as usize] {
            let target = Label::Place { function: code.id, index: block };
            writer.datum(Datum { size: 4, target, minus: Some(table), addend: 0, relocation });
        }
        Ok(())
    }

    fn write_data(
        &self,
        writer: &mut impl Writer<'a>,
        id: GlobalId,
        here: SectionId,
        data: &Initializer,
    ) -> Result<()> {
        for chunk in data.chunks() {
            match chunk {
                Chunk::Bytes(bytes) => writer.bytes(bytes),
                Chunk::Zeros(count) => writer.zeros(count),
                Chunk::Relocation(crate::ir::Relocation { size, target: Address::Block(block), minus, addend })
                    if self.emitter.target.is_virtual() && !matches!(minus, Some(Address::Symbol(_))) =>
                {
                    let origin = if let Some(Address::Block(other)) = minus { other.as_u32().into() } else { -1 };
                    writer
                        .bytes(&(i64::from(block.as_u32()) - origin).wrapping_add(addend).to_le_bytes()[..size.into()]);
                }
                Chunk::Relocation(crate::ir::Relocation { size, target, minus, addend }) => {
                    let (target, minus) = (label_of(target), minus.map(label_of));
                    let relocation = match minus.map(|minus| self.home(minus)) {
                        None => Some(self.relocation(id, target, size, RelocationBase::Absolute)?),
                        Some(Some(home)) if home == here => {
                            Some(self.relocation(id, target, size, RelocationBase::Field)?)
                        }
                        Some(Some(home)) if self.home(target) == Some(home) && self.sections[home].entry_size == 0 => {
                            None
                        }
                        Some(_) => {
                            let complaint =
                                "subtracts an address that is in neither its section nor the other address's";
                            return Err(complain(&self.emitter.module[id], complaint));
                        }
                    };
                    writer.datum(Datum { size, target, minus, addend, relocation });
                }
            }
        }
        Ok(())
    }
}
