//! Evaluates statements into records.
//!
//! TableGen is a substitution language. An expression is typed and folded as it is read; what waits for a variable
//! stays an expression, and is folded further each time that a class is inherited, a multiclass or loop is expanded,
//! and last when a def is finished and its fields may refer to each other. The order of these passes shows in the
//! numbers of anonymous records and in the printed bodies of classes, so it is exactly that of llvm-tblgen.
//!
//! | Reading | Computing |
//! |---|---|
//! | `statement`, `body`, `expression`, `bang`, `scope` | `expand`, `inherit`, `resolve`, `fold`, `convert` |

mod bang;
mod body;
mod convert;
mod expand;
mod expression;
mod fold;
mod fold_dag;
mod fold_text;
mod inherit;
mod regex;
mod report;
mod resolve;
mod scope;
mod statement;

use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use self::body::Let;
use self::expand::{Defset, Entry};
use self::inherit::Merge;
use self::regex::Pattern;
use self::report::Reports;
use self::resolve::Binding;
use self::scope::{KEYWORDS, Scope};
use crate::model::{Health, Kind, Layout, RecordData, RecordId, Role, Site, Store, Symbol, Type, Val};
use crate::syntax::Cursor;
use crate::{Diagnostic, Span, limits};

/// Evaluation of this part has failed, and the cause is already reported.
struct Stop;

type Eval<T> = Result<T, Stop>;
type Vals = SmallVec<[Val; 16]>;

struct Multiclass {
    /// Holds the name and the template parameters.
    header: RecordId,
    entries: Rc<Vec<Entry>>,
}

pub(crate) struct Evaluator {
    store: Store,
    multiclasses: HashMap<Symbol, Multiclass>,
    globals: HashMap<Symbol, Val>,
    type_aliases: HashMap<Symbol, Type>,
    anonymous_count: usize,

    // What encloses the syntax that is being read.
    scopes: Vec<Scope>,
    /// The variables of enclosing `!foreach`, `!filter` and `!foldl`.
    bound: Vec<(Symbol, Val)>,
    record: Option<RecordId>,
    multiclass: Option<Symbol>,
    loops: Vec<Vec<Entry>>,
    lets: Vec<Let>,
    defsets: Vec<Defset>,

    // Stacks that the passes under way share.
    bindings: Vec<Binding>,
    resolved_fields: Vec<resolve::Progress>,
    passes: u32,
    cycles_met: u32,

    /// The def that each `Class<arguments>` made.
    instances: HashMap<Val, Val>,
    /// The `listed_span` of each `Class<arguments>` that waits for a variable, by its form without spans.
    listed_spans: HashMap<Val, Span>,
    merges: HashMap<[*const Layout; 2], Rc<Merge>>,
    patterns: HashMap<Symbol, Rc<Pattern>>,
    empty_layout: Arc<Layout>,
    /// Stands in as the current record while the body of a `!foreach` is read outside any.
    placeholder: RecordId,
    text_buffer: Vec<u8>,

    reports: Reports,
    /// The expression or field to blame if folding fails.
    blamed: Span,
    /// The records under construction, outermost first.
    building: Vec<RecordId>,
    depth: usize,
    steps: usize,
    step_limit: usize,
}

impl Evaluator {
    pub fn new() -> Evaluator {
        let mut evaluator = Evaluator {
            store: Store::default(),
            multiclasses: HashMap::default(),
            globals: HashMap::default(),
            type_aliases: HashMap::default(),
            anonymous_count: 0,
            scopes: Vec::new(),
            bound: Vec::new(),
            record: None,
            multiclass: None,
            loops: Vec::new(),
            lets: Vec::new(),
            defsets: Vec::new(),
            bindings: Vec::new(),
            resolved_fields: Vec::new(),
            passes: 0,
            cycles_met: 0,
            instances: HashMap::default(),
            listed_spans: HashMap::default(),
            merges: HashMap::default(),
            patterns: HashMap::default(),
            empty_layout: Arc::default(),
            placeholder: RecordId::new(0),
            text_buffer: Vec::new(),
            reports: Reports::default(),
            blamed: Span::default(),
            building: Vec::new(),
            depth: 0,
            steps: 0,
            step_limit: 0,
        };
        for keyword in KEYWORDS {
            evaluator.store.symbol(keyword);
        }
        evaluator.placeholder = evaluator.new_record(Val::UNSET, Role::Def, Span::default());
        evaluator
    }

    /// Evaluates the next outermost statements. Breaks if it is no use going on.
    pub fn run(&mut self, statements: Cursor<'_>) -> ControlFlow<()> {
        if self.statements(statements).is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    pub fn finish(self) -> (Store, Vec<Diagnostic>) {
        (self.store, self.reports.diagnostics)
    }

    fn new_record(&mut self, name: Val, role: Role, span: Span) -> RecordId {
        self.add_record(RecordData {
            name,
            role,
            health: Health::Sound,
            ty: Type::ANY_RECORD,
            order: 0,
            span,
            listed_span: span,
            parents: SmallVec::new(),
            lineage: 0,
            has_subclasses: false,
            layout: Arc::clone(&self.empty_layout),
            slots: Vec::new(),
            params: Vec::new(),
            checks: Vec::new(),
            instantiations: SmallVec::new(),
            unlisted: 0,
        })
    }

    fn add_record(&mut self, record: RecordData) -> RecordId {
        const STEPS_PER_RECORD: usize = 24;
        self.steps += STEPS_PER_RECORD + record.slots.len() / 4;
        self.store.records.push(record);
        RecordId::new(self.store.records.len() - 1)
    }

    fn anonymous_symbol(&mut self) -> Symbol {
        self.anonymous_count += 1;
        self.store.symbol(&format!("anonymous_{}", self.anonymous_count - 1))
    }

    fn anonymous_name(&mut self) -> Val {
        let name = self.anonymous_symbol();
        self.store.intern(Kind::Anonymous(name), Type::STRING, &[])
    }

    fn variable(&mut self, name: Symbol, ty: Type) -> Val {
        self.store.intern(Kind::Variable(name), ty, &[])
    }

    /// Counts work against the limits.
    #[inline]
    fn spend(&mut self, steps: usize) -> Eval<()> {
        self.steps += steps;
        if self.steps > self.step_limit { Err(self.out_of_steps()) } else { Ok(()) }
    }

    /// Runs `work` one level deeper.
    #[inline]
    fn descend<T>(&mut self, work: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<T> {
        self.depth += 1;
        if self.depth > limits::RECURSION {
            return Err(self.refuse("recursion is deeper", limits::RECURSION));
        }
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// A node with these operands, not folded.
    fn make(&mut self, kind: Kind, ty: Type, operands: &[Val]) -> Eval<Val> {
        self.check_length(operands.len() as u64)?;
        self.spend(4 + operands.len() / 2)?;
        let value = self.store.intern(kind, ty, operands);
        let node = self.store.node(value);
        if usize::from(node.depth) > limits::VALUE_DEPTH {
            return Err(self.refuse("this value is nested deeper", limits::VALUE_DEPTH));
        }
        if node.parts as usize > limits::VALUE_PARTS {
            return Err(self.refuse("this value has more parts", limits::VALUE_PARTS));
        }
        Ok(value)
    }

    fn check_length(&mut self, length: u64) -> Eval<()> {
        if length > limits::LIST_LENGTH as u64 {
            return Err(self.refuse("this list or range has more elements", limits::LIST_LENGTH));
        }
        Ok(())
    }

    fn list_type(&mut self, element: Type) -> Eval<Type> {
        if self.store.types.depth(element) > limits::VALUE_DEPTH {
            return Err(self.refuse("this type is nested deeper", limits::VALUE_DEPTH));
        }
        Ok(self.store.types.list(element))
    }

    fn bits_type(&mut self, width: usize) -> Eval<Type> {
        if width > limits::BITS_WIDTH {
            return Err(self.refuse("there are more bits here", limits::BITS_WIDTH));
        }
        Ok(self.store.types.bits(width))
    }

    fn make_list(&mut self, element: Type, elements: &[Val]) -> Eval<Val> {
        let ty = self.list_type(element)?;
        self.make(Kind::List, ty, elements)
    }

    fn make_bits(&mut self, bits: &[Val]) -> Eval<Val> {
        let ty = self.bits_type(bits.len())?;
        self.make(Kind::Bits, ty, bits)
    }

    /// A string, or code, of what `write` appends to an empty buffer.
    fn make_text(&mut self, is_code: bool, write: impl FnOnce(&Store, &mut Vec<u8>)) -> Eval<Val> {
        self.text_buffer.clear();
        write(&self.store, &mut self.text_buffer);
        if self.text_buffer.len() > limits::STRING_BYTES {
            return Err(self.refuse("this string has more bytes", limits::STRING_BYTES));
        }
        self.spend(4 + self.text_buffer.len() / 16)?;
        let text = self.store.symbols.intern(&self.text_buffer);
        Ok(if is_code {
            self.store.intern(Kind::Code(text, Site::default()), Type::STRING, &[])
        } else {
            Val::string(text)
        })
    }
}
