//! Global variables, aliases, ifuncs and the headers of functions.

use std::borrow::Cow;
use std::ops::Range;

use super::lexer::{Name, Token};
use super::parser::Parser;
use crate::error::{Error, Result};
use crate::ir::{
    Aggregate, Align, Constant, Function, FunctionAttrs, GlobalId, InitializerWriter, Linkage, Param, ParamAttrs,
    Structor, Symbol, SymbolKind, TlsModel, Type, UnnamedAddr, Value, Variable, Visibility, check_param,
};

/// What the variables with reserved names say.
#[derive(Default)]
pub struct Directives {
    pub constructors: Vec<Structor>,
    pub destructors: Vec<Structor>,
    pub used: Vec<GlobalId>,
    pub compiler_used: Vec<GlobalId>,
}

fn new_symbol<'s>(offset: u32) -> Symbol<'s> {
    Symbol {
        name: Cow::Borrowed(b""),
        verbatim_name: false,
        kind: SymbolKind::Directive,
        linkage: Linkage::External,
        visibility: Visibility::Default,
        dso_local: false,
        unnamed_addr: UnnamedAddr::No,
        thread_local: None,
        section: None,
        comdat: None,
        align: None,
        address_space: 0,
        debug_info: None,
        offset,
    }
}

impl<'s> Parser<'_, 's> {
    /// Reads the symbol's name, and returns it as the source has it.
    fn symbol_name(&mut self, symbol: &mut Symbol<'s>) -> Result<Name<'s>> {
        let offset = self.lexer.offset();
        let name = self.lexer.expect_name(Token::Global)?;
        symbol.name = match &name {
            Name::Number(number) => format!("__unnamed_{number}").into_bytes().into(),
            Name::Text(text) if let Some(rest) = text.strip_prefix(b"\x01") => {
                symbol.verbatim_name = true;
                rest.to_vec().into()
            }
            Name::Text(text) => text.clone(),
        };
        if symbol.name.is_empty() || symbol.name.contains(&0) {
            return Err(Error::at(offset, "a symbol's name must not be empty or hold a NUL"));
        }
        Ok(name)
    }

    /// Reads linkage, preemption and visibility, and tells whether the linkage was stated.
    fn binding(&mut self, symbol: &mut Symbol<'s>) -> Result<bool> {
        let linkage = self.lexer.eat_keyword(Linkage::from_keyword);
        symbol.linkage = linkage.unwrap_or(Linkage::External);
        let stated_local = !self.lexer.eat_word("dso_preemptable") && self.lexer.eat_word("dso_local");
        symbol.visibility = self.lexer.eat_keyword(Visibility::from_keyword).unwrap_or(Visibility::Default);
        let _ = self.lexer.eat_word("dllimport") || self.lexer.eat_word("dllexport");
        let is_hidden = symbol.visibility != Visibility::Default;
        if symbol.linkage.is_local() && is_hidden {
            return Err(Error::at(
                symbol.offset,
                format!("a symbol can't be `{}` and `{}`", symbol.linkage, symbol.visibility),
            ));
        }
        symbol.dso_local =
            stated_local || symbol.linkage.is_local() || is_hidden && symbol.linkage != Linkage::ExternWeak;
        Ok(linkage.is_some())
    }

    fn unnamed_addr(&mut self) -> UnnamedAddr {
        let lookup = |word: &[u8]| match word {
            b"unnamed_addr" => Some(UnnamedAddr::Global),
            b"local_unnamed_addr" => Some(UnnamedAddr::Local),
            _ => None,
        };
        self.lexer.eat_keyword(lookup).unwrap_or(UnnamedAddr::No)
    }

    /// Takes one of the properties that all kinds of symbol have, if one comes next.
    fn placement(&mut self, symbol: &mut Symbol<'s>, name: &Name<'s>) -> Result<bool> {
        let offset = self.lexer.offset();
        if self.lexer.eat_word("align") {
            symbol.align = Some(self.alignment()?);
        } else if self.lexer.eat_word("section") {
            symbol.section = Some(self.lexer.string()?).filter(|section| !section.is_empty());
            if symbol.section.as_ref().is_some_and(|section| section.contains(&0)) {
                return Err(Error::at(offset, "a section's name must not hold a NUL"));
            }
        } else if self.lexer.eat_word("comdat") {
            let name = match self.lexer.token {
                Token::OpenParen => &self.parenthesized(|parser| parser.lexer.expect_name(Token::Comdat))?,
                _ => name,
            };
            let id = self.module.outline.comdat_ids.get(name);
            symbol.comdat = Some(*id.ok_or_else(|| Error::at(offset, format!("`${name}` is not defined")))?);
        } else if self.lexer.word() == b"partition" {
            return Err(self.lexer.complain("is not supported"));
        } else if self.lexer.token == Token::MetadataName {
            self.symbol_attachments(&mut symbol.debug_info)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// `@name = ...`
    pub fn data_symbol(&mut self, directives: &mut Directives) -> Result<Symbol<'s>> {
        let mut symbol = new_symbol(self.lexer.offset());
        let name = self.symbol_name(&mut symbol)?;
        self.lexer.expect(Token::Equals)?;
        let is_declaration =
            self.binding(&mut symbol)? && matches!(symbol.linkage, Linkage::External | Linkage::ExternWeak);
        if self.lexer.eat_word("thread_local") {
            symbol.thread_local = Some(match self.lexer.token {
                Token::OpenParen => {
                    self.parenthesized(|parser| parser.lexer.expect_keyword("a TLS model", TlsModel::from_keyword))?
                }
                _ => TlsModel::GeneralDynamic,
            });
        }
        symbol.unnamed_addr = self.unnamed_addr();
        if let b"alias" | b"ifunc" = self.lexer.word() {
            self.alias(&mut symbol)?;
            while self.lexer.eat(Token::Comma) && self.placement(&mut symbol, &name)? {}
        } else {
            self.variable(&mut symbol, &name, is_declaration, directives)?;
        }
        self.lexer.expect(Token::End).map(|()| symbol)
    }

    fn alias(&mut self, symbol: &mut Symbol<'s>) -> Result<()> {
        let is_alias = self.lexer.word() == b"alias";
        if matches!(symbol.linkage, Linkage::Common | Linkage::Appending | Linkage::ExternWeak) {
            return Err(self.lexer.complain(format!("can't have `{}` linkage", symbol.linkage)));
        }
        self.lexer.advance();
        let ty = self.type_or_function()?;
        self.lexer.expect(Token::Comma)?;
        let offset = self.lexer.offset();
        let value = if self.lexer.word() == b"ptr" { self.typed_constant()? } else { self.expression()? };
        symbol.address_space = self.body.type_of(value).address_space().unwrap_or(0);
        symbol.kind = match self.body.constant(value) {
            Some(Constant::Global { symbol: target, addend }) if is_alias => SymbolKind::Alias { target, addend, ty },
            Some(Constant::Global { symbol: resolver, addend: 0 }) => SymbolKind::IFunc { resolver },
            _ => return Err(Error::at(offset, "a target other than a symbol and an offset is not supported")),
        };
        Ok(())
    }

    fn variable(
        &mut self,
        symbol: &mut Symbol<'s>,
        name: &Name<'s>,
        is_declaration: bool,
        directives: &mut Directives,
    ) -> Result<()> {
        symbol.address_space = self.address_space()?.unwrap_or(0);
        let externally_initialized = self.lexer.eat_word("externally_initialized");
        let is_constant = self.lexer.eat_word("constant");
        if !is_constant && !self.lexer.eat_word("global") {
            return Err(self.lexer.expected("`global`, `constant`, `alias` or `ifunc`"));
        }
        let ty = if is_declaration { self.ty()? } else { self.sized_type()? };
        let size = self.types().size(ty);
        let is_directive = symbol.linkage == Linkage::Appending;
        let mut initializer = None;
        if is_directive {
            let value = self.constant(ty)?;
            self.directive(symbol, value, directives)?;
        } else if !is_declaration {
            let mut writer = InitializerWriter::default();
            self.initializer(ty, 0, &mut writer)?;
            initializer = Some(writer.finish(size));
        }

        let (mut code_model, mut attrs) = (None, FunctionAttrs::default());
        while self.lexer.eat(Token::Comma) {
            match self.lexer.word() {
                b"no_sanitize_address" | b"no_sanitize_hwaddress" | b"sanitize_address_dyninit" => self.lexer.advance(),
                b"sanitize_memtag" => return Err(self.lexer.complain("is not supported")),
                _ if self.lexer.eat_word("code_model") => code_model = Some(self.lexer.string()?),
                _ if self.placement(symbol, name)? => {}
                _ => return Err(self.lexer.expected("a property such as `align` or `section`")),
            }
        }
        self.function_attrs(&mut attrs)?;
        if is_directive || symbol.section.as_deref() == Some(b"llvm.metadata") {
            return Ok(());
        }
        if symbol.linkage == Linkage::Common
            && (is_constant || !initializer.as_ref().is_some_and(|data| data.is_zero()))
        {
            return Err(Error::at(symbol.offset, "a `common` variable must be zero and not `constant`"));
        }
        let string_unit = match (self.types().aggregate(ty), &initializer) {
            (Some(Aggregate::Array { element: element @ (Type::I8 | Type::I16 | Type::I32), .. }), Some(data)) => {
                Some(self.types().size(element) as u8).filter(|&unit| data.is_terminated_string(unit.into()))
            }
            _ => None,
        };
        symbol.kind = SymbolKind::Variable(Variable {
            ty,
            size,
            align: self.variable_align(symbol, ty, is_declaration),
            is_constant,
            externally_initialized,
            initializer,
            string_unit,
            code_model,
            attrs,
        });
        Ok(())
    }

    fn variable_align(&self, symbol: &Symbol, ty: Type, is_declaration: bool) -> Align {
        let types = self.types();
        match symbol.align {
            // Padding would break arrays that the linker gathers in a section, and others placed a declaration.
            Some(stated) if symbol.section.is_some() || is_declaration => stated,
            Some(stated) => stated.max(types.align(ty)),
            None if is_declaration => types.align(ty),
            None if types.size(ty) > 16 => types.preferred_align(ty).max(Align::covering(16)),
            None => types.preferred_align(ty),
        }
    }

    fn directive(&self, symbol: &Symbol, value: Value, directives: &mut Directives) -> Result<()> {
        let body = &*self.body;
        let elements = |value| match body.constant(value) {
            Some(Constant::Elements(list)) => &body[list],
            _ => &[],
        };
        let address = |value| match body.constant(value) {
            Some(Constant::Global { symbol, addend: 0 }) => Some(symbol),
            // A cast to another address space.
            Some(Constant::Expr(id)) if let crate::ir::InstKind::Cast { value, .. } = body[id] => {
                if let Some(Constant::Global { symbol, .. }) = body.constant(value) { Some(symbol) } else { None }
            }
            _ => None,
        };
        let malformed = || Error::at(symbol.offset, format!("`@{}` has a malformed entry", symbol.display_name()));
        let structors = |list: &mut Vec<Structor>| {
            for &entry in elements(value) {
                match *elements(entry) {
                    [] => {}
                    [_, function, _] if body.constant(function) == Some(Constant::Zero) => {}
                    [priority, function, associated] => list.push(Structor {
                        priority: body.as_u64(priority).ok_or_else(malformed)?.min(65_535) as u32,
                        function: address(function).ok_or_else(malformed)?,
                        associated: address(associated),
                    }),
                    _ => return Err(malformed()),
                }
            }
            Ok(())
        };
        let symbols =
            || elements(value).iter().map(|&entry| address(entry).ok_or_else(malformed)).collect::<Result<_>>();
        match &*symbol.name {
            b"llvm.global_ctors" => structors(&mut directives.constructors)?,
            b"llvm.global_dtors" => structors(&mut directives.destructors)?,
            b"llvm.used" => directives.used = symbols()?,
            b"llvm.compiler.used" => directives.compiler_used = symbols()?,
            b"llvm.global.annotations" => {}
            _ => return Err(Error::at(symbol.offset, "`appending` linkage is only for `@llvm.used` and its kin")),
        }
        Ok(())
    }

    /// A `declare`, or a `define` up to its body.
    pub fn function_symbol(&mut self, body: Option<Range<u32>>) -> Result<Symbol<'s>> {
        let mut symbol = new_symbol(self.lexer.offset());
        let mut function =
            Function { body_size: body.as_ref().map(|body| body.end - body.start), ..Default::default() };
        self.lexer.advance();
        self.symbol_attachments(&mut symbol.debug_info)?;
        self.binding(&mut symbol)?;
        function.convention = self.calling_convention()?;
        function.result_attrs = self.param_attrs()?;
        function.result = self.ty()?;
        let name = self.symbol_name(&mut symbol)?;
        function.is_intrinsic = !symbol.verbatim_name && symbol.name.starts_with(b"llvm.");
        function.variadic = self.parameters(|parser, param| {
            parser.lexer.eat(Token::Local);
            function.params.push(param);
            Ok(())
        })?;
        symbol.unnamed_addr = self.unnamed_addr();
        symbol.address_space = self.address_space()?.unwrap_or(self.module.data_layout.program_address_space);
        loop {
            self.function_attrs(&mut function.attrs)?;
            if self.lexer.eat_word("gc") {
                function.gc = Some(self.lexer.string()?);
            } else if self.lexer.eat_word("personality") {
                let offset = self.lexer.offset();
                let value = self.typed_constant()?;
                let Some(Constant::Global { symbol, addend: 0 }) = self.body.constant(value) else {
                    return Err(Error::at(offset, "a personality other than a symbol is not supported"));
                };
                function.personality = Some(symbol);
            } else if !self.placement(&mut symbol, &name)? {
                break;
            }
        }
        match body {
            Some(body) if self.lexer.offset() != body.start => return Err(self.lexer.expected("an attribute or `{`")),
            None if self.lexer.token != Token::End => return Err(self.lexer.expected("an attribute")),
            _ => {}
        }
        symbol.align = symbol.align.or(function.attrs.align);
        self.finish_function(symbol, function)
    }

    fn finish_function(&self, mut symbol: Symbol<'s>, function: Function<'s>) -> Result<Symbol<'s>> {
        let fail = |message: String| Err(Error::at(symbol.offset, message));
        let is_defined = function.body_size.is_some();
        let linkage_fits = match symbol.linkage {
            Linkage::External => true,
            Linkage::Common | Linkage::Appending => false,
            Linkage::ExternWeak => !is_defined,
            _ => is_defined,
        };
        if !linkage_fits {
            let form = if is_defined { "definition" } else { "declaration" };
            return fail(format!("a function {form} can't have `{}` linkage", symbol.linkage));
        }
        if is_defined && function.is_intrinsic {
            return fail("a name that begins with `llvm.` is an intrinsic, and can't be defined".into());
        }
        let check = |ty, attrs| check_param(self.types(), ty, attrs, function.is_intrinsic);
        let params = function.params.iter().map(|param| (param.ty, &param.attrs));
        let result = Some((function.result, &function.result_attrs)).filter(|_| !function.result.is_void());
        params
            .chain(result)
            .try_for_each(|(ty, attrs)| check(ty, attrs))
            .map_err(|error| error.or_at(symbol.offset))?;
        symbol.kind = SymbolKind::Function(function);
        Ok(symbol)
    }

    /// Reads a function's parameters and tells whether it is variadic. `each` reads the name, if there is one.
    pub fn parameters(&mut self, mut each: impl FnMut(&mut Self, Param) -> Result<()>) -> Result<bool> {
        let mut variadic = false;
        self.lexer.expect(Token::OpenParen)?;
        self.list(Token::CloseParen, |parser| {
            variadic = parser.ellipsis()?;
            if variadic {
                return Ok(());
            }
            let mut param = Param { ty: parser.ty()?, attrs: parser.param_attrs()? };
            parser.complete_byval(&mut param.attrs);
            each(parser, param)
        })?;
        Ok(variadic)
    }

    /// Declares an intrinsic from a call of it.
    pub fn called_intrinsic(&mut self) -> Result<Symbol<'s>> {
        let mut symbol = new_symbol(self.lexer.offset());
        self.lexer.advance();
        let head = self.call_head()?;
        let mut function = Function { result: head.result, is_intrinsic: true, ..Default::default() };
        symbol.address_space = head.address_space;
        self.symbol_name(&mut symbol)?;
        if let Some(params) = head.params {
            function.params.extend(params.types.iter().map(|&ty| Param { ty, attrs: ParamAttrs::default() }));
            function.variadic = params.variadic;
        } else {
            self.parameters(|parser, param| {
                function.params.push(Param { attrs: ParamAttrs::default(), ..param });
                let mut open_vectors = 0;
                loop {
                    match parser.lexer.token {
                        Token::Comma if open_vectors <= 0 => return Ok(()),
                        Token::CloseParen | Token::End => return Ok(()),
                        Token::Less => open_vectors += 1i64,
                        Token::Greater => open_vectors -= 1,
                        _ => {}
                    }
                    parser.lexer.skip()?;
                }
            })?;
        }
        self.finish_function(symbol, function)
    }
}
