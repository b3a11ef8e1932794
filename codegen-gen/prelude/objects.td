// What assembly and objects hold besides code and data.

// These five look at the features: the first four at those of the whole module, and the last at a function's.
class ElfFlags<int bits_> {
  int Bits = bits_;
  list<Predicate> Predicates = [];
}
// A number, or a text. Neighbours with one tag add their texts together.
class BuildAttribute<int tag, string text = "", int number = 0> {
  int Tag = tag;
  string Text = text;
  int Number = number;
  list<Predicate> Predicates = [];
}
class DirectivesAtStart<string lines> {
  string Lines = lines;
  list<Predicate> Predicates = [];
}
// A section with one entry. In assembly, directives must ask for it.
class FixedSection<string name, int type, list<int> bytes_> {
  string Name = name;
  int Type = type;
  list<int> Bytes = bytes_;
  list<Predicate> Predicates = [];
}
// At most one. Exceptions are unwound as the EHABI has it, and `.eh_frame` is only for debuggers.
class UnwindIndex {
  // How the names of the sections start: for the entries, and for what does not fit in those.
  string IndexSection;
  string TableSection;
  // For a distance in 31 bits, and for a symbol that is only to be linked in.
  Relocation Distance;
  Relocation Mention;
  // The routines for codes in the index, and for those in the table.
  list<string> Personalities;
}
class DirectivesAroundFunction<string before, string after> {
  string Before = before;
  string After = after;
  list<Predicate> Predicates = [];
}

// An address space that is not just another name for the usual one. It can only be read, by patterns whose guard
// asks `dag.address_space(root)`, and its variables go in `section`. Without a section it is refused.
class AddressSpace<int number, string section = ""> {
  int Number = number;
  string Section = section;
}
