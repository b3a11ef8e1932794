class Shape<int sides> { int Sides = sides; }
