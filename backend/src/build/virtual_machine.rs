//! What a virtual machine needs to know of functions, calls and pointers.

use super::{Lowering, unsupported};
use crate::Result;
use crate::dag::{Ty, Value};
use crate::ir::{self, Call, Callee, CastOp, Def, GlobalId, InstKind, ParamAttrs, ParamFlags, Type};
use crate::mir::{Shape, Signature, Symbol};

const GLOBAL_SPACE: u32 = 1;

impl Lowering<'_> {
    /// The integer that holds the contents of a `byval` argument, on a machine that passes those.
    pub(super) fn contents_type(&self, attrs: &ParamAttrs) -> Result<Option<Ty>> {
        if !attrs.flags.contains(ParamFlags::BYVAL) || !self.dag.description.target.is_ptx() {
            return Ok(None);
        }
        self.shape_of_bytes(attrs.byval_size.max(1).into(), 1).map(|shape| Some(Ty::int(shape.bytes * 8)))
    }

    fn shape_of_bytes(&self, bytes: u64, alignment: u64) -> Result<Shape> {
        if bytes > (Ty::MAX_BITS / 8).into() {
            return unsupported(format_args!("an argument or a result of over {} bytes", Ty::MAX_BITS / 8));
        }
        Ok(Shape { bytes: bytes as u32, alignment: (bytes != 0).then_some(alignment.min(128) as u32), spare: 0 })
    }

    fn shape(&self, ty: Type, attrs: &ParamAttrs) -> Result<Shape> {
        if attrs.flags.contains(ParamFlags::BYVAL) {
            return self.shape_of_bytes(attrs.byval_size.max(1).into(), attrs.align.map_or(1, ir::Align::bytes));
        }
        match if ty == Type::VOID { 0 } else { self.types.size(ty) } {
            bytes @ 0..=8 if !ty.is_aggregate() && !ty.is_vector() => {
                Ok(Shape { bytes: bytes as u32, ..Shape::default() })
            }
            bytes => self.shape_of_bytes(bytes, self.types.align(ty).bytes()),
        }
    }

    fn signature<'p>(
        &self,
        convention: u8,
        result: Type,
        arguments: impl Iterator<Item = (Type, &'p ParamAttrs)>,
        is_variadic: bool,
    ) -> Result<Signature> {
        let (dag, mut signature) = (&*self.dag, Signature::default());
        let (has_shapes, pointer) = (dag.description.target.is_ptx(), dag.description.target.pointer_class);
        if self.returns_in_memory(convention, result)? {
            signature.parameters.push(pointer);
        } else {
            signature.results = dag.classes_of(&self.passed_types(convention, result)?)?.into_iter().collect();
        }
        if has_shapes {
            signature.shapes.push(self.shape(result, &ParamAttrs::default())?);
        }
        for (ty, attrs) in arguments {
            let contents = self.contents_type(attrs)?.map(|ty| Ok([ty].into_iter().collect()));
            let classes = dag.classes_of(&contents.unwrap_or_else(|| self.passed_types(convention, ty))?)?;
            if let Some(shape) = has_shapes.then(|| self.shape(ty, attrs)).transpose()?.filter(|it| it.bytes != 0) {
                signature.shapes.push(Shape { spare: shape.bytes.div_ceil(8) - classes.len() as u32, ..shape });
            }
            signature.parameters.extend(classes);
        }
        if is_variadic {
            signature.parameters.push(pointer);
            signature
                .shapes
                .extend(has_shapes.then_some(Shape { bytes: dag.pointer_type().bytes(), ..Shape::default() }));
        }
        Ok(signature)
    }

    /// Records the signature of a function of the module.
    pub(super) fn note_declaration(&mut self, id: GlobalId) -> Result<()> {
        let (base, target) = (self.module.aliased(id), self.dag.description.target);
        let Some(function) = self.module.function(base) else { return Ok(()) };
        // Here every pointer is a generic address, and other compilers pass these as offsets.
        let is_offset = |ty: Type| ty.address_space().is_some_and(|space| space > GLOBAL_SPACE);
        let mut types = function.params.iter().map(|it| it.ty).chain([function.result]);
        if target.is_ptx() && !self.module[base].linkage.is_local() && types.any(is_offset) {
            return unsupported("a pointer to shared, constant or local memory in the type of an external function");
        }
        let arguments = function.params.iter().map(|it| (it.ty, &it.attrs));
        let signature = self.signature(
            self.convention(function.convention, function.variadic)?,
            function.result,
            arguments,
            function.variadic,
        )?;
        let function = Some(Symbol::Global(id.as_u32()));
        self.dag.function.signatures.push(Signature { function, is_declared: true, ..signature });
        Ok(())
    }

    /// Completes the signature of the call that was just made.
    pub(super) fn note_call(&mut self, call: &Call, convention: u8, result: Type) -> Result<()> {
        let named = self.body[call.args][..call.fixed_args as usize].iter();
        let arguments = named.map(|it| (self.body.type_of(it.value), &it.attrs));
        let signature = self.signature(convention, result, arguments, call.variadic)?;
        let is_wrong = matches!(call.callee, Callee::Direct(id) if self.contradicts(id, &signature));
        if is_wrong {
            return unsupported("on this machine, a call whose type is not that of its function");
        }
        self.dag.function.signatures.last_mut().into_iter().for_each(|last| last.shapes.clone_from(&signature.shapes));
        Ok(())
    }

    fn contradicts(&self, id: GlobalId, signature: &Signature) -> bool {
        let is_open = self.module.function(id).is_some_and(|it| it.attrs.get("no-prototype").is_some());
        let mut all = self.dag.function.signatures.iter().rev();
        let declared = all.find(|it| it.is_declared && it.function == Some(Symbol::Global(id.as_u32())));
        !is_open && declared.is_none_or(|declared| !declared.agrees_with(signature))
    }

    /// The address space that a generic pointer is known to lie in, or else 0.
    pub(super) fn known_space(&self, mut pointer: ir::Value) -> u8 {
        for _ in 0..8 {
            match (self.body.type_of(pointer).address_space().unwrap_or(0), self.body.def(pointer)) {
                (space @ (1 | 3..=5), _) => return space as u8,
                (_, Def::Inst(inst)) => match self.body[inst].kind {
                    InstKind::Gep { base, .. } | InstKind::Cast { op: CastOp::AddrSpaceCast, value: base } => {
                        pointer = base
                    }
                    _ => break,
                },
                _ => {
                    let mut arguments = self.body.arguments().zip(&self.function.params);
                    let is_passed =
                        arguments.any(|(it, param)| it == pointer && !param.attrs.flags.contains(ParamFlags::BYVAL));
                    return if is_passed && self.function.is_kernel() { GLOBAL_SPACE as u8 } else { 0 };
                }
            }
        }
        0
    }

    /// Such a machine has no addresses within code, so a block goes by a number that is not null.
    pub(super) fn block_address(&mut self, function: GlobalId, block: ir::BlockAddressId) -> Value {
        if self.dag.description.target.is_virtual() {
            return self.dag.constant(self.dag.pointer_type(), i64::from(block.as_u32()) + 1);
        }
        self.dag.symbol(Symbol::BlockAddress { function: function.as_u32(), block: block.as_u32() }, true)
    }
}
