class Register<int number> { int Number = number; }
multiclass Pair { def _low : Register<0>; }
def stack_pointer : Register<2>;

def a : Regster<1>;
def b : Register<1> { let Numbr = 2; }
def c { Register Base = stack_ponter; }
def d { int Index = stack_pointer.number; }
def e : Register<numbr = 1>;
def f { Register Found = !cast<Register>("stack_" # "pionter"); }
def g { strng Name = "g"; int Size = !szie([1]); }
defm h : Piar;
def i : Pair;

// These follow from the errors above, and add none.
def j { int Number = a.Number; Register Low = h_low; }
