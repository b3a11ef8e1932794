// Every operator, both waiting for its operands (in the class) and computed (in the def).
class Node<int arity = 2> { int Arity = arity; }
class Leaf : Node<0>;
def plus : Node;
def zero : Leaf;

class Numbers<int n> {
  list<int> Arithmetic = [!add(n, 1, 2), !sub(n, 9), !mul(n, n), !div(n, -2), !logtwo(n)];
  list<int> Logic = [!and(n, 3), !or(n, 8), !xor(n, 1), !not(n), !shl(n, 62), !sra(!sub(0, n), 1), !srl(-1, n)];
  list<bit> Order = [!eq(n, 6), !ne(n, 6), !lt(n, 6), !le(n, 6), !gt(n, 6), !ge(n, 6)];
  string Choice = !cond(!lt(n, 0) : "below", true : !if(n, "above", "zero"));
}
def numbers : Numbers<6>;

class Strings<string s> {
  list<string> Made = [!strconcat(s, "-", s), s # 1 # plus, !substr(s, 1, 2), !substr(s, 3), !subst("l", "L", s)];
  list<string> Case = [!toupper(s), !tolower(s), !interleave([s, "b"], ", "), !interleave([1, 2], s), !repr([s])];
  list<int> Found = [!find(s, "l"), !find(s, "l", 4), !size(s), !empty(s), !lt(s, "I"), !match(s, "^H[a-z]{4}$")];
  string Escapes = "tab\t, \"quotes\"" " and é";
}
def strings : Strings<"Hello">;

class Lists<list<int> l> {
  list<list<int>> Made = [!listconcat(l, [9]), l # l, !listremove(l, [2]), !listsplat(!head(l), 2), !tail(l)];
  list<list<int>> Ranges = [!range(l), !range(!size(l)), !range(!head(l), -3, -2), l[2...1, 0], l[0,], [l[1]]];
  list<int> Flat = !listflatten([l, [7]]);
  list<int> Mapped = !foreach(x, !filter(y, l, !ne(y, 2)), !mul(x, 10));
  int Sum = !foldl(0, l, sum, x, !add(sum, x));
}
def lists : Lists<[1, 2, 3]>;

class Dags<dag d> {
  list<dag> Made = [!con(d, (plus $c)), !dag(plus, [!size(d), 0], ["n", ?])];
  dag Mapped = !foreach(x, !setdagarg(d, 0, (plus zero)), !subst(zero, plus, x));
  list<dag> Set = [!setdagop(d, zero), !setdagopname(d, "top"), !setdagarg(d, "a", 5), !setdagname(d, 1, "z")];
  Node Operator = !getdagop<Node>(d);
  int Argument = !getdagarg<int>(d, "a");
  list<string> Names = [!getdagname(d, 1), !getdagopname(d)];
}
def dags : Dags<(plus:$root 1:$a, zero:$b)>;

class Defs<string name, Node node, int maybe> {
  int Arity = !cast<Node>(name).Arity;
  list<int> Tests = [!isa<Leaf>(node), !exists<Leaf>(name), !initialized(maybe)];
  string Shown = !cast<string>(node) # !repr(node);
}
def defs : Defs<"plus", zero, ?>;
