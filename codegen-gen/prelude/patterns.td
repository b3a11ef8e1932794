// Patterns and rules.
//
// Rust in `[{ }]` sees `dag`, the node that the pattern starts at as `root`, the width of that node's first legality
// key as `bits`, and each named operand: a constant as an `i64`, sign-extended, and anything else as a `Value`.
// A result must use each operand that is matched, unless its name starts with `_`.

def set;
def ops;
def outs;
def ins;
def node;

class Feature<string name, string description, list<Feature> implies = []> {
  string Name = name;
  string Description = description;
  list<Feature> Implies = implies;
}
class Processor<string name, list<Feature> features> {
  string Name = name;
  list<Feature> Features = features;
}
// These two come from the command line and the function, not from the processor.
def PositionIndependent : Feature<"", "">;
def OptimizeForSize     : Feature<"", "">;

class Predicate<list<Feature> with, list<Feature> without = []> {
  list<Feature> With = with;
  list<Feature> Without = without;
}
def IsPIC      : Predicate<[PositionIndependent]>;
def IsNotPIC   : Predicate<[], [PositionIndependent]>;
def OptForSize : Predicate<[OptimizeForSize]>;

class Requires<list<Predicate> predicates> { list<Predicate> Predicates = predicates; }

class Guard<code test> { code Test = test; }
class When<Guard guard> { Guard Condition = guard; }
class If<code test> : When<Guard<test>>;
// The rule applies only where these operations are legal, at the types that its result gives them.
class IfLegal<list<SDNode> nodes> { list<SDNode> MustBeLegal = nodes; }

def WidthIsPowerOfTwo : Guard<[{ bits.is_power_of_two() }]>;
// For an atomic access that needs no fence.
def IsRelaxed : Guard<[{ matches!(dag.ordering(root), Ordering::Unordered | Ordering::Monotonic) }]>;

// Of the patterns that match, the one that says the most wins, and of those the first.
class PatternBase<dag source, dag result> {
  dag Source = source;
  dag Result = result;
  list<Predicate> Predicates = [];
  Guard Condition = ?;
  int AddedComplexity = 0;
}
// Selects instructions.
class Pat<dag source, dag result> : PatternBase<source, result>;

class Rule<dag source, dag result> : PatternBase<source, result> {
  list<SDNode> MustBeLegal = [];
  // The operations that a result in Rust may build.
  list<SDNode> Builds = [];
}
// Simplifies. Once operations are legal, it applies only if all that it builds is legal.
class Combine<dag source, dag result> : Rule<source, result>;
// Replaces an operation that is not legal. A target's own come before the generic ones.
class Expand<dag source, dag result> : Rule<source, result>;
class Building<list<SDNode> nodes> { list<SDNode> Builds = nodes; }

// An operation that the library does, if it is neither legal nor expanded. `types` are its legality keys.
class Libcall<SDNode node, list<ValueType> types, string name> {
  SDNode Node = node;
  list<ValueType> Types = types;
  string Name = name;
}

// `(replace $x)`: the result is an operand.
def replace;
// `(rust [{ ... }])`: Rust that builds the result of a rule. It gives an `Option<Value>`; with `None` the rule does
// not apply.
def rust;
// `(retype $x)` in the result of a `Pat`: the same register, as another type.
def retype;
// `(flags_of $link)` in the result of a `Pat`: the flags that a link in a chain of carries leaves.
def flags_of;
// `(Output<1> (DIV ...))`: an instruction's output other than the first.
class Output<int index> { int Index = index; }

// `(one_use (add ...))`: matches only if nothing else uses the node.
def one_use;
// `(nsw (add ...))`: matches only a node with the flag; in a result, sets it.
class NodeFlag;
def nsw      : NodeFlag;
def nuw      : NodeFlag;
def exact    : NodeFlag;
def disjoint : NodeFlag;
def nneg     : NodeFlag;
def contract : NodeFlag;
def arcp     : NodeFlag;
def nsz      : NodeFlag;
def nnan     : NodeFlag;
def reassoc  : NodeFlag;

// A guard here sees the fragment's own node as `node`.
class PatFrags<dag operands, list<dag> fragments, code test = [{}]> : SDPatternOperator {
  dag Operands = operands;
  list<dag> Fragments = fragments;
  code Test = test;
}
class PatFrag<dag operands, dag fragment, code test = [{}]> : PatFrags<operands, [fragment], test>;
class PatLeaf<dag fragment, code test = [{}]> : PatFrag<(ops), fragment, test>;

def not  : PatFrag<(ops node:$x), (xor $x, -1)>;
def ineg : PatFrag<(ops node:$x), (sub 0, $x)>;
// An `or` of values with no bit in common is an addition too.
def add_like : PatFrags<(ops node:$a, node:$b), [(add $a, $b), (disjoint (or $a, $b))]>;
// Accesses of one type, to stand where `zextloadi8` or `truncstorei8` could.
class LoadOf<ValueType type, SDPatternOperator operation = load> : PatFrag<(ops node:$p), (type (operation $p))>;
class StoreOf<ValueType type> : PatFrag<(ops node:$a, node:$p), (store type:$a, $p)>;

// A constant that passes a test, which sees it as `imm` and its width as `bits`.
class ImmLeaf<ValueType type, code test> {
  ValueType Type = type;
  code Test = test;
}
// A function of a constant, which sees it as `imm` and its width as `bits`.
class SDNodeXForm<code body> { code Body = body; }

// Rust that turns a value into the parts of a compound operand: a function
// `fn(&Dag, Value) -> Option<[Part; parts]>` in the target's hooks.rs.
class ComplexPattern<ValueType type, int parts, string function> {
  ValueType Type = type;
  int NumOperands = parts;
  string Function = function;
  // If it is set, the function gets it as a third argument.
  int Argument = ?;
  // Whether it never gives `None`. Only then does a pattern that uses it make an operation legal.
  bit AlwaysMatches = false;
}
// The commonest address, which needs no Rust: a register or a stack object, and an offset that is a multiple of `step`
// from `least` to `most`. The offset from a stack object may be any, as the frame has the last word on it.
class BaseAndOffset<ValueType type, int least, int most, int step = 1> : ComplexPattern<type, 2, ""> {
  int Least = least;
  int Most = most;
  int Step = step;
  let AlwaysMatches = true;
}
