//! Global variables, aliases, ifuncs and the headers of functions.

use std::ops::Range;

use super::lexer::{Name, Token};
use super::parser::Parser;
use crate::error::{Error, Result};
use crate::ir::{
    Function, FunctionAttrs, InitializerWriter, Linkage, Param, ParamAttrs, Symbol, TlsModel, UnnamedAddr, Visibility,
};
use crate::read::definitions::{self, Data, Directives, new_symbol};

impl<'s> Parser<'_, 's> {
    /// Reads the symbol's name, and returns it as the source has it.
    fn symbol_name(&mut self, symbol: &mut Symbol<'s>) -> Result<Name<'s>> {
        let offset = self.lexer.offset();
        let name = self.lexer.expect_name(Token::Global)?;
        match &name {
            Name::Number(number) => definitions::number(symbol, *number),
            Name::Text(text) => definitions::name(symbol, text.clone()).map_err(|error| error.or_at(offset))?,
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
        definitions::bind(symbol, stated_local)?;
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
            definitions::section(symbol, self.lexer.string()?).map_err(|error| error.or_at(offset))?;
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
        self.lexer.advance();
        let ty = self.type_or_function()?;
        self.lexer.expect(Token::Comma)?;
        let offset = self.lexer.offset();
        let value = if self.lexer.word() == b"ptr" { self.typed_constant()? } else { self.expression()? };
        definitions::alias(symbol, self.body, is_alias.then_some(ty), value).map_err(|error| error.or_at(offset))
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
            directives.add(self.body, symbol, value)?;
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
        let data = Data { ty, is_constant, externally_initialized, initializer, code_model, attrs };
        definitions::variable(symbol, self.types(), data)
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
                function.personality =
                    Some(definitions::personality(self.body, value).map_err(|error| error.or_at(offset))?);
            } else if !self.placement(&mut symbol, &name)? {
                break;
            }
        }
        match body {
            Some(body) if self.lexer.offset() != body.start => return Err(self.lexer.expected("an attribute or `{`")),
            None if self.lexer.token != Token::End => return Err(self.lexer.expected("an attribute")),
            _ => {}
        }
        definitions::function(&mut symbol, self.types(), function).map(|()| symbol)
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
            let param = Param { ty: parser.ty()?, attrs: parser.param_attrs()? };
            each(parser, param)
        })?;
        Ok(variadic)
    }

    /// Declares an intrinsic from a call of it.
    pub fn called_intrinsic(&mut self) -> Result<Symbol<'s>> {
        let mut symbol = new_symbol(self.lexer.offset());
        self.lexer.advance();
        let head = self.call_head()?;
        let mut function = Function { result: head.result, ..Default::default() };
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
        definitions::function(&mut symbol, self.types(), function).map(|()| symbol)
    }
}
