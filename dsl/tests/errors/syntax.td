def a { int Size = 1 }
def b : Sized<1;
class c { int = 2; }
def d { string Pasted = "a" # {1}; }
def e { list<int> Numbers = [1 2]; }
def f {};
def g { int Dash = –1; }
