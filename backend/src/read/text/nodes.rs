//! Decodes metadata nodes. A node's id is its offset in the source, so one that stands inside another has an id too.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::lexer::{Lexer, Token};
use crate::error::Result;
use crate::ir::{Field, MetadataId, Module, Node, NodeKind, Operand};

/// Skips `!{...}` or `!Name(...)`.
pub fn skip_node(lexer: &mut Lexer) -> Result<()> {
    open_node(lexer)?;
    lexer.skip()
}

/// Moves to a node's opening bracket, and returns the name before it.
fn open_node<'s>(lexer: &mut Lexer<'s>) -> Result<&'s [u8]> {
    let name = lexer.text();
    let open = if lexer.eat(Token::MetadataName) {
        Token::OpenParen
    } else if lexer.eat(Token::Exclaim) {
        Token::OpenBrace
    } else {
        return Err(lexer.expected("metadata"));
    };
    if lexer.token == open { Ok(&name[1..]) } else { Err(lexer.expected_token(open)) }
}

/// Takes a node or a reference to one.
#[inline]
pub fn take_node(module: &Module, lexer: &mut Lexer) -> Result<MetadataId> {
    if lexer.token != Token::MetadataNumber {
        let offset = lexer.offset();
        return skip_node(lexer).map(|()| MetadataId::from_u32(offset));
    }
    let offset = module.outline.metadata_offset(lexer.number as u32);
    let offset = offset.ok_or_else(|| lexer.complain("is not defined; is the file cut short?"))?;
    lexer.advance();
    Ok(MetadataId::from_u32(offset))
}

pub fn node<'s>(module: &Module<'s>, id: MetadataId) -> Result<Node<'s>> {
    let lexer = &mut Lexer::at(module.outline.source, id.as_u32());
    lexer.eat_word("distinct");
    let mut node = Node::new(NodeKind::from_keyword(open_node(lexer)?).unwrap_or(NodeKind::Other));
    let close = if node.kind == NodeKind::Tuple { Token::CloseBrace } else { Token::CloseParen };
    if matches!(node.kind, NodeKind::Subprogram | NodeKind::DerivedType | NodeKind::CompositeType) {
        node.fields.reserve(16);
    }
    lexer.advance();
    while lexer.token != close && node.kind != NodeKind::Other {
        let mut field = Some(Field::Item);
        if lexer.token == Token::Label {
            field = Field::from_keyword(&lexer.text()[..lexer.text().len() - 1]);
            lexer.advance();
        }
        if let Some(field) = field {
            node.fields.push((field, operand(module, lexer)?));
        }
        skip_operand(lexer, close)?;
    }
    Ok(node)
}

/// Skips what is left of an operand, and the comma after it.
#[inline]
fn skip_operand(lexer: &mut Lexer, close: Token) -> Result<()> {
    let mut open_vectors = 0i64;
    while lexer.token != close {
        match lexer.token {
            Token::End => return Err(lexer.expected_token(close)),
            Token::Comma if open_vectors <= 0 => return lexer.skip(),
            Token::Less => open_vectors += 1,
            Token::Greater => open_vectors -= 1,
            _ => {}
        }
        lexer.skip()?;
    }
    Ok(())
}

#[inline]
fn operand<'s>(module: &Module<'s>, lexer: &mut Lexer<'s>) -> Result<Operand<'s>> {
    Ok(match lexer.token {
        Token::Integer => integer(lexer),
        Token::Exclaim if lexer.peek() == Token::String => {
            lexer.advance();
            Operand::Text(lexer.string()?)
        }
        Token::MetadataNumber | Token::MetadataName | Token::Exclaim => Operand::Node(take_node(module, lexer)?),
        Token::String => Operand::Text(lexer.string()?),
        _ => match lexer.word() {
            b"ptr" => {
                lexer.advance();
                let symbol = (lexer.token == Token::Global).then(|| module.outline.symbol_ids.get(&lexer.name()));
                symbol.flatten().map_or(Operand::Null, |&symbol| Operand::Symbol(symbol))
            }
            [b'i', b'0'..=b'9', ..] => {
                lexer.advance();
                if lexer.token == Token::Integer { integer(lexer) } else { constants(lexer) }
            }
            _ => constants(lexer),
        },
    })
}

#[inline]
fn integer<'s>(lexer: &mut Lexer) -> Operand<'s> {
    let (text, number) = (lexer.text(), lexer.number);
    lexer.advance();
    if text.len() < 19 {
        return Operand::Int((number as i64).into());
    }
    let words = super::numbers::integer(text, 128);
    words.map_or(Operand::Null, |words| Operand::Int(i128::from(words[1]) << 64 | i128::from(words[0])))
}

/// A named constant, or flags with `|` between them. Flags that nothing here uses count as 0.
fn constants<'s>(lexer: &mut Lexer) -> Operand<'s> {
    let mut all = 0;
    loop {
        all |= match NAMED_CONSTANTS.get(lexer.word()) {
            Some(&number) => number,
            None if lexer.token == Token::Integer => lexer.number,
            None if lexer.word().starts_with(b"DI") => 0,
            None => return Operand::Null,
        };
        lexer.advance();
        if lexer.text() != b"|" {
            return Operand::Int(all.into());
        }
        lexer.advance();
    }
}

static NAMED_CONSTANTS: LazyLock<HashMap<&[u8], u64>> = LazyLock::new(|| {
    use crate::ir::debug_flags::*;
    #[rustfmt::skip]
    let own = [
        ("false", 0), ("true", 1), ("NoDebug", 0), ("FullDebug", FULL_DEBUG), ("LineTablesOnly", 2),
        ("DebugDirectivesOnly", 3), ("DW_OP_LLVM_fragment", FRAGMENT), ("DIFlagPrivate", 1), ("DIFlagProtected", 2),
        ("DIFlagPublic", 3), ("DIFlagFwdDecl", DECLARATION), ("DIFlagVirtual", VIRTUAL),
        ("DIFlagArtificial", ARTIFICIAL), ("DIFlagExplicit", EXPLICIT), ("DIFlagPrototyped", PROTOTYPED),
        ("DIFlagObjectPointer", OBJECT_POINTER), ("DIFlagVector", VECTOR), ("DIFlagStaticMember", STATIC_MEMBER),
        ("DIFlagLValueReference", LVALUE_REFERENCE), ("DIFlagRValueReference", RVALUE_REFERENCE),
        ("DIFlagExportSymbols", EXPORT_SYMBOLS), ("DIFlagBitField", BIT_FIELD), ("DIFlagNoReturn", NO_RETURN),
        ("DIFlagTypePassByValue", PASS_BY_VALUE), ("DIFlagTypePassByReference", PASS_BY_REFERENCE),
        ("DIFlagEnumClass", ENUM_CLASS), ("DISPFlagVirtual", 1), ("DISPFlagPureVirtual", 2),
        ("DISPFlagLocalToUnit", LOCAL_TO_UNIT), ("DISPFlagDefinition", DEFINITION),
        ("DISPFlagMainSubprogram", MAIN_SUBPROGRAM), ("DISPFlagDeleted", DELETED),
    ];
    let mut names: HashMap<_, _> = own.into_iter().map(|(name, number)| (name.as_bytes(), number)).collect();
    for low in 0..=u8::MAX {
        let wide = [0, 0x4100, 0x8000].map(|high| high + u16::from(low));
        let narrow =
            [gimli::DwAte(low).static_string(), gimli::DwOp(low).static_string(), gimli::DwCc(low).static_string()];
        names.extend(narrow.into_iter().flatten().map(|name| (name.as_bytes(), low.into())));
        for number in wide {
            let found = [gimli::DwTag(number).static_string(), gimli::DwLang(number).static_string()];
            names.extend(found.into_iter().flatten().map(|name| (name.as_bytes(), number.into())));
        }
    }
    names
});
