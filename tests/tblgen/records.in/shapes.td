include "shape.td"
def square : Shape<4>;
#ifdef MORE
def pentagon : Shape<5>;
#endif
