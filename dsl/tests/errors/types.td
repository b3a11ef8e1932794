class Sized<int size> { int Size = size; }
def a : Sized<"four">;
def b : Sized;
def c : Sized<1, 2>;
def d { list<int> Mixed = [1, "two"]; }
def e { bits<4> Nibble; let Nibble{4} = 1; }
def f { int Ratio = !div(1, 0); }
def g { list<int> Two = [1, 2]; int Third = Two[2]; }
def h { int Choice = !cond(false : 1); }
defvar nothing = [];
foreach i = 0...9 in def repeated # i : Sized<i> { let Size = "once"; }
