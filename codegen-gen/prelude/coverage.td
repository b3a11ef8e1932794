// What the generator needs to prove that every operation reaches a pattern.

// Operations that the target can't do at these types, and what users are told. An empty list stands for all.
class Unsupported<list<SDNode> nodes, list<ValueType> types, string reason> {
  list<SDNode> Nodes = nodes;
  list<ValueType> Types = types;
  string Reason = reason;
}

// The proof is for these, for the legal types, and for integers of up to two registers.
class Proven<list<ValueType> types> { list<ValueType> Types = types; }
def : Proven<[i1, i8, i16, i32, i64, f32, f64]>;

// The rest says what the pipeline's own code does, and must change with it. `builds` are the operations that it makes.
class Lowering<list<SDNode> nodes, list<SDNode> builds = []> {
  list<SDNode> Nodes = nodes;
  list<SDNode> Builds = builds;
}

// Made only where they are legal, or by a lowering below. A constant with no pattern is loaded from read-only data.
class Optional<list<SDNode> nodes> : Lowering<nodes>;
def : Optional<[fpimm, zextload, sextload, truncstore, float_to_bits, bits_to_float, push_result, pop_result]>;
def : Optional<[unaligned_load, unaligned_store, prefetch, flush_windows]>;
def : Optional<[atomic_load, atomic_store, atomic_swap, atomic_load_add, atomic_load_and, atomic_load_or,
                atomic_load_xor, atomic_cmp_swap, atomic_cmp_swap_pair]>;
def : Optional<[got_symbol, local_tls_symbol, got_tls_symbol, descriptor_symbol, dynamic_tls_symbol, thread_pointer,
                guard_address, builtin_setjmp, builtin_longjmp]>;
def : Optional<[addc, adde, subc, sube, cmpc, cmpe, chain_lt, chain_ge, chain_ult, chain_uge, chain_eq, chain_ne]>;
def : Optional<[carry, no_carry, borrow, no_borrow, overflow, no_overflow, mulc]>;

defvar everyWidth = [add, sub, mul, and, or, xor, shl, srl, sra, select, ctpop, ctlz, cttz, ctlz_zero_undef,
                     cttz_zero_undef, bswap, bitreverse, sext_inreg, zext, sext, anyext, trunc, seteq, setne, setlt,
                     setle, setgt, setge, setult, setule, setugt, setuge];

// Of an integer that lives in a wider one. What is built works on that, with the narrow one as its inner type.
class Promoted<list<SDNode> nodes, list<SDNode> builds = []> : Lowering<nodes, builds>;
def : Promoted<everyWidth # [sdiv, udiv, srem, urem, smin, smax, umin, umax, abs, usubsat, mulhu, mulhs, fp_to_sint,
                             fp_to_uint, sint_to_fp, uint_to_fp]>;
def : Promoted<[load], [zextload]>;
def : Promoted<[store], [truncstore]>;

// Of an integer that lives in two halves. Each is also done on the halves.
class Halved<list<SDNode> nodes, list<SDNode> builds = []> : Lowering<nodes, builds>;
def : Halved<everyWidth # [load, store]>;
def : Halved<[mul], [mulhu]>;

// Of a float that lives in an integer.
class Softened<list<SDNode> nodes> : Lowering<nodes>;
def : Softened<[load, store, select]>;

// After rules and library calls: the operation, or else `wide`, on a wider integer that has a pattern or a routine.
class Widened<list<SDNode> nodes, list<SDNode> wide = []> : Lowering<nodes, wide>;
def : Widened<[mul, sdiv, udiv, srem, urem, shl, srl, sra]>;
def : Widened<[fp_to_sint, fp_to_uint], [fp_to_sint]>;
def : Widened<[sint_to_fp, uint_to_fp], [sint_to_fp]>;

// On a float of 16 bits, all but these are done on f32.
class NeverOnWiderFloat<list<SDNode> nodes> : Lowering<nodes>;
def : NeverOnWiderFloat<[fpround, bitconvert, load, store, select]>;

// The last resort, where a float is involved.
class Rebuilt<list<SDNode> nodes, list<SDNode> builds> : Lowering<nodes, builds>;
def : Rebuilt<[bitconvert], [load, store]>;
def : Rebuilt<[select], [bitconvert]>;
def : Rebuilt<[setone, setfueq], [setolt, setogt]>;
def : Rebuilt<[fp_to_sint, fp_to_uint, sint_to_fp, uint_to_fp], [bitconvert, shl, srl, select]>;
def : Rebuilt<[seto, setuo], [setoeq]>;
