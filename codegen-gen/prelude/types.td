// The value types that a target can make legal. The pipeline handles all others in terms of these.

class ValueType<string kind, int width, int lanes = 0> {
  string Kind = kind;
  int Width = width;
  int Lanes = lanes;
}
class VectorType<int lanes, ValueType element> : ValueType<element.Kind, element.Width, lanes>;

def Void  : ValueType<"Special", 0>;
// The condition flags. A value of this type is computed anew in front of each use.
def Flags : ValueType<"Special", 1>;

foreach width = [1, 8, 16, 32, 64, 128] in
  def i#width : ValueType<"Integer", width>;
foreach width = [16, 32, 64, 80, 128] in
  def f#width : ValueType<"Float", width>;
def bf16    : ValueType<"OtherFloat", 16>;
def ppcf128 : ValueType<"OtherFloat", 128>;

foreach size = [64, 128, 256] in
  foreach element = [i8, i16, i32, i64, f16, bf16, f32, f64] in {
    defvar lanes = !div(size, element.Width);
    def "v" # lanes # !cast<string>(element) : VectorType<lanes, element>;
  }

// Stands for the target's pointer type.
def iPTR : ValueType<"Pointer", 0>;

// Constraints number a node's results first, then its operands.
class SDTypeConstraint<int operand> { int Operand = operand; }
class SDTypeRelation<int operand, int other> : SDTypeConstraint<operand> { int Other = other; }

class SDTCisVT<int operand, ValueType type> : SDTypeConstraint<operand> { ValueType Type = type; }
class SDTCisPtrTy<int operand> : SDTCisVT<operand, iPTR>;
// These two allow vectors as well.
class SDTCisInt<int operand> : SDTypeConstraint<operand>;
class SDTCisFP<int operand> : SDTypeConstraint<operand>;
class SDTCisVec<int operand> : SDTypeConstraint<operand>;
class SDTCisScalar<int operand> : SDTypeConstraint<operand>;
// 0 or 1: i1, or a vector of them, until types are legal, and then the target's narrowest integer.
class SDTCisBool<int operand> : SDTypeConstraint<operand>;
class SDTCisSameAs<int operand, int other> : SDTypeRelation<operand, other>;
class SDTCisSameSizeAs<int operand, int other> : SDTypeRelation<operand, other>;
class SDTCisSameNumEltsAs<int operand, int other> : SDTypeRelation<operand, other>;
class SDTCisOpSmallerThanOp<int operand, int other> : SDTypeRelation<operand, other>;
// A lane of the vector; for integers, the narrowest legal type that holds one.
class SDTCisEltOfVec<int operand, int other> : SDTypeRelation<operand, other>;

class SDTypeProfile<int results, int operands, list<SDTypeConstraint> constraints, list<int> keys = [0]> {
  int NumResults = results;
  int NumOperands = operands;
  list<SDTypeConstraint> Constraints = constraints;
  // The one or two types on which it depends whether the operation is legal.
  list<int> LegalityKeys = keys;
}
