// Classes, templates and exceptions, without the library's headers.
extern "C" int printf(const char *, ...);

namespace shapes {
enum class Colour : unsigned char { red = 1, green = 200 };

struct Shape {
  static const int corners_at_most = 8;
  static int count;
  Colour colour = Colour::green;
  Shape() { ++count; }
  virtual ~Shape() { --count; }
  virtual int area() const = 0;
};
int Shape::count;

template <typename T, int Scale> class Square : public virtual Shape {
  T side;
  unsigned filled : 1, shade : 5;

public:
  explicit Square(T side) : side(side), filled(1), shade(17) {}
  int area() const override {
    if (side < 0) throw side;
    return side * side * Scale + filled + shade; // in area
  }
};
} // namespace shapes

using namespace shapes;
using shapes::Shape;
typedef int (Shape::*Measure)() const;
union Word { int whole; char parts[2][2]; } word = {0x01020304};
thread_local int depth = 3;

__attribute__((noinline)) int measure(const Shape &shape, Measure how) {
  static int calls;
  auto counted = [&](int extra) { return (shape.*how)() + extra + ++calls; };
  try {
    return counted(depth);
  } catch (short negative) {
    return negative;
  }
}

int main() {
  Square<short, 2> good(4), bad(-6);
  int first = measure(good, &Shape::area), second = measure(bad, &Shape::area);
  printf("%d %d %d %d\n", first, second, Shape::count, word.parts[1][0]);
}
