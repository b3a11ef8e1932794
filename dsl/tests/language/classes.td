// Template arguments, inheritance, fields and `let`.
class Later;
class Part<string name, int size = 8, int bytes = !div(size, 8)> {
  string Name = name;
  int Bytes = bytes;
  int Twice = !mul(Bytes, 2);
  Later Next = ?;
}
class Later { int Depth = 1; }
class Tagged { string Tag = NAME # "!"; int Missing; field int Open = Missing; }
deftype Sizes = list<int>;

def defaults : Part<"d">;
def positional : Part<"p", 32>;
def named : Part<bytes = 3, name = "n">;
def late_binding : Part<"l"> { let Bytes = 10; }
def two_parents : Part<"t">, Later { Sizes All = [Bytes, Depth]; }
def 3digits : Later { defvar hidden = 5; let Depth = hidden; code Body = [{ a } b }]; }
def itself : Later { Later Me = itself; }
let Bytes = 1, Name = "outer" in {
  def outer : Part<"o">;
  let Bytes = 2 in def inner : Part<"i"> { let Name = "own"; }
}

// Equal instances are one def.
class Factorial<int n> { int Value = !if(!le(n, 1), 1, !mul(n, Factorial<!sub(n, 1)>.Value)); }
class First<int n> { Part Made = Part<"x", n>; }
class Second<int m> { Part Made = Part<"x", !mul(m, 2)>; int Product = Factorial<m>.Value; }
def first : First<8>;
def second : Second<4>;
def : Later;
def tagged : Tagged;
