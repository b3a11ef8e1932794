//! Calls across compilers. Signatures are written in C, so that clang applies the target's ABI to them.
//!
//! The callee checks each scalar of its arguments, and the caller those of the result and some values of its own that
//! live across the call. Each check leaves a 1 in the memory.

use crate::lab::{C_LINE, Case, Lab, MEMORY_BYTES, Machine, Sources, Way};
use dagsel_harness::Failure;
use fastrand::Rng;

const ONES: [u8; MEMORY_BYTES] = [1; MEMORY_BYTES];

/// The most values that the caller keeps of each kind.
const KEPT: usize = 14;

/// Each with the name under which it can be left out.
const SCALARS: [(&str, &str); 22] = [
    ("_Bool", "i1"),
    ("signed char", "i8"),
    ("unsigned char", "i8"),
    ("short", "i16"),
    ("unsigned short", "i16"),
    ("int", "i32"),
    ("int", "i32"),
    ("unsigned", "i32"),
    ("long", "i32"),
    ("long", "i32"),
    ("long long", "i64"),
    ("unsigned long long", "i64"),
    ("__int128", "wide"),
    ("float", "float"),
    ("float", "float"),
    ("double", "double"),
    ("double", "double"),
    ("long double", "long-double"),
    ("float _Complex", "float"),
    ("double _Complex", "double"),
    ("ints", "vectors"),
    ("floats", "vectors"),
];

const PREAMBLE: &str = "typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(8)));
extern unsigned char memory[];
";

#[derive(Clone)]
enum Shape {
    /// A type, and where its value comes from.
    Scalar(&'static str, u64),
    Struct(&'static str, Vec<Shape>),
    Array(Box<Shape>, usize),
}

#[derive(Clone)]
pub struct Signature {
    result: Option<Shape>,
    params: Vec<Shape>,
    /// How many of them are named, if the function is variadic.
    named: Option<usize>,
    kept: usize,
}

fn shape(machine: &Machine, rng: &mut Rng, scalars: &[&'static str], depth: u32) -> Shape {
    match rng.u32(..8 + depth * 8) {
        0..3 if depth < 3 => {
            let kinds = ["union", "struct __attribute__((packed))", "struct __attribute__((aligned(16)))"];
            let kind = kinds[..if machine.pointer_bits > 16 { 3 } else { 2 }].get(rng.usize(..20));
            let kind = kind.filter(|_| machine.has("irregular-arguments")).unwrap_or(&"struct");
            let is_empty = machine.has("empty-structs") && rng.u32(..20) == 0;
            let count = if is_empty { 0 } else { rng.choice([1, 2, 2, 2, 3, 4, 6]).unwrap_or(1) };
            Shape::Struct(kind, (0..count).map(|_| shape(machine, rng, scalars, depth + 1)).collect())
        }
        3 | 4 if depth > 0 => Shape::Array(shape(machine, rng, scalars, 3).into(), rng.usize(1..=5)),
        _ => Shape::Scalar(scalars[rng.usize(..scalars.len())], rng.u64(..)),
    }
}

pub fn generate(machine: &Machine, seed: u64) -> Signature {
    let (mut rng, most) = (Rng::with_seed(seed), (machine.capacity / 50).min(300));
    let mut all = std::iter::repeat_with(|| signature(machine, rng.fork()));
    let is_wide = |shape: &&Shape| ["long double", "__int128"].iter().any(|name| shape.declare("").contains(name));
    let is_allowed = |it: &Signature| {
        (machine.has("variadic-aggregates") || !it.has_variadic_aggregate())
            && (machine.has("irregular-arguments") || it.params[1..].iter().filter(is_wide).all(Shape::is_plain))
    };
    all.find(|signature| is_allowed(signature) && signature.write(0).2 <= most).expect("there is no end to them")
}

fn signature(machine: &Machine, mut rng: Rng) -> Signature {
    let least_word = |name: &str| match name {
        "ints" | "floats" if !machine.has("irregular-arguments") => u32::MAX,
        "floats" if !machine.has("float") => u32::MAX,
        "__int128" => 64,
        "ints" | "floats" => 32,
        _ => 0,
    };
    let exists = |&(name, class): &(&str, &str)| machine.has(class) && machine.pointer_bits >= least_word(name);
    let all: Vec<_> = SCALARS.into_iter().filter(exists).map(|scalar| scalar.0).collect();
    let count = rng.choice([1, 2, 4, 16]).unwrap_or(1);
    let scalars: Vec<_> = (0..count).map(|_| all[rng.usize(..all.len())]).collect();
    let count = rng.usize(1..=if machine.recipe.capacity.is_some() { 6 } else { 20 });
    Signature {
        result: (rng.u32(..8) > 0).then(|| shape(machine, &mut rng, &scalars, 0)),
        params: (0..count).map(|_| shape(machine, &mut rng, &scalars, 0)).collect(),
        named: (rng.u32(..3) == 0 && machine.has("variadic")).then(|| rng.usize(1..=count)),
        kept: if rng.bool() && machine.has("floats") { KEPT } else { 0 },
    }
}

impl Shape {
    fn is_plain(&self) -> bool {
        matches!(self, Self::Scalar(ty, _) if !ty.ends_with("_Complex") && !["ints", "floats"].contains(ty))
    }

    fn declare(&self, name: &str) -> String {
        match self {
            Self::Scalar(ty, _) => format!("{ty} {name}"),
            Self::Array(element, count) => element.declare(&format!("{name}[{count}]")),
            Self::Struct(kind, fields) => {
                let fields: String =
                    fields.iter().zip(0..).map(|(it, at)| it.declare(&format!("f{at}")) + "; ").collect();
                format!("{kind} {{ {fields}}} {name}")
            }
        }
    }

    /// Each scalar within: how to reach it, its type and its value.
    fn scalars(&self, path: &str, salt: u64) -> Vec<(String, String)> {
        let one = |path: String, ty: &str, salt: u64, seed: u64| {
            let bits = Rng::with_seed(seed ^ salt).u64(..);
            let value = match ty {
                "_Bool" => (bits & 1).to_string(),
                "__int128" => format!("(({ty}){bits}ull << 63 | 5)"),
                "float" | "double" | "long double" => format!("({ty}){}.1L", bits as i16),
                _ => format!("({ty}){bits}ull"),
            };
            (path, value)
        };
        match *self {
            Self::Scalar(ty, seed) if let Some(part) = ty.strip_suffix(" _Complex") => ["__real__", "__imag__"]
                .iter()
                .zip(salt..)
                .map(|(it, at)| one(format!("{it} {path}"), part, at, seed))
                .collect(),
            Self::Scalar(ty @ ("ints" | "floats"), seed) => {
                let lane = |at| one(format!("{path}[{at}]"), ty.trim_end_matches('s'), salt + at, seed);
                (0..if ty == "ints" { 4 } else { 2 }).map(lane).collect()
            }
            Self::Scalar(ty, seed) => vec![one(path.into(), ty, salt, seed)],
            Self::Array(ref element, count) => {
                (0..count as u64).flat_map(|at| element.scalars(&format!("{path}[{at}]"), salt + at * 4)).collect()
            }
            Self::Struct(kind, ref fields) => {
                let fields = fields.iter().take(if kind == "union" { 1 } else { fields.len() });
                fields.zip(0..).flat_map(|(field, at)| field.scalars(&format!("{path}.f{at}"), salt)).collect()
            }
        }
    }

    fn smaller(&self) -> Vec<Self> {
        match self {
            Self::Scalar("int", _) => Vec::new(),
            Self::Scalar(_, seed) => vec![Self::Scalar("int", *seed)],
            Self::Array(element, _) => vec![(**element).clone()],
            Self::Struct(kind, fields) => {
                let bare = fields.iter().filter(|field| !matches!(field, Self::Array(..))).cloned();
                let lists = smaller_lists(fields).filter(|fields| !fields.is_empty());
                bare.chain(lists.map(|fields| Self::Struct(kind, fields))).collect()
            }
        }
    }
}

/// With an item left out, or made smaller.
fn smaller_lists(items: &[Shape]) -> impl Iterator<Item = Vec<Shape>> {
    let put = move |at: usize, new: &[Shape]| [&items[..at], new, &items[at + 1..]].concat();
    let changed = move |at: usize| items[at].smaller().into_iter().map(move |item| put(at, &[item]));
    (0..items.len()).map(move |at| put(at, &[])).chain((0..items.len()).flat_map(changed))
}

impl Signature {
    fn has_variadic_aggregate(&self) -> bool {
        self.named.is_some_and(|named| !self.params[named..].iter().all(Shape::is_plain))
    }

    /// The caller, the callee, and the number of checks.
    fn write(&self, number: usize) -> (String, String, usize) {
        let mut count = 0;
        let mut check = |scalars: Vec<(String, String)>| -> String {
            let first = count;
            count += scalars.len();
            scalars
                .iter()
                .zip(first..)
                .map(|((path, value), at)| format!("memory[{at}] = {path} == {value};\n"))
                .collect()
        };
        let set = |shape: &Shape, ty: &str, name: &str| {
            let sets: String =
                shape.scalars(name, 0).iter().map(|(path, value)| format!("{path} = {value}; ")).collect();
            format!("{ty} {name}; {sets}\n")
        };
        let (result, named) = (format!("r{number}"), self.named.unwrap_or(self.params.len()));
        let mut types =
            format!("typedef {};\n", self.result.as_ref().map_or(format!("void {result}"), |it| it.declare(&result)));
        let (mut caller, mut callee, mut params, mut args) = (String::new(), String::new(), Vec::new(), Vec::new());
        for (at, shape) in self.params.iter().enumerate() {
            let (ty, name) = (format!("t{number}_{at}"), format!("a{at}"));
            types += &format!("typedef {};\n", shape.declare(&ty));
            caller += &set(shape, &ty, &name);
            if at < named {
                params.push(format!("{ty} {name}"));
            } else {
                let passed = match shape {
                    Shape::Scalar("float", _) => "double",
                    Shape::Scalar("unsigned short", _) => "unsigned",
                    Shape::Scalar("_Bool" | "signed char" | "unsigned char" | "short", _) => "int",
                    _ => &ty,
                };
                callee += &format!("{ty} {name} = __builtin_va_arg(list, {passed});\n");
            }
            callee += &check(shape.scalars(&name, 0));
            args.push(name);
        }
        if self.named.is_some() {
            params.push("...".into());
            callee = format!("__builtin_va_list list; __builtin_va_start(list, a{});\n{callee}", named - 1);
        }
        // Both sides want all registers, so each that the callee must preserve is put to the test.
        let (mut loads, mut stores, mut kept) = (String::new(), String::new(), Vec::new());
        for (at, (ty, array)) in
            (0..self.kept).flat_map(|at| [("long", "longs"), ("double", "doubles")].map(|it| (at, it)))
        {
            loads += &format!("{ty} {array}{at} = {array}[{at}]; ");
            stores += &format!("{array}[{at}] = {array}{at}; ");
            kept.push((format!("{array}{at}"), format!("{array}[{at}]")));
        }
        let (head, call) = (
            format!("{result} callee{number}({})", params.join(", ")),
            format!("callee{number}({});\n", args.join(", ")),
        );
        callee += &format!("{loads}\n{stores}\n");
        caller += &match &self.result {
            None => format!("{loads}\n{call}"),
            Some(shape) => {
                callee += &(set(shape, &result, "r") + "return r;\n");
                format!("{loads}\n{result} r = {call}{}", check(shape.scalars("r", 0)))
            }
        };
        caller += &check(kept);
        (
            format!("{types}{head};\nvoid case{number}(void) {{\n{caller}}}\n"),
            format!("{types}{head} {{\n{callee}}}\n"),
            count,
        )
    }

    fn in_c(cases: &[&Self], main: &str) -> [String; 2] {
        let values = |start: usize| {
            let list: String = (start..start + KEPT).map(|value| format!("{value}, ")).collect();
            format!(
                "{PREAMBLE}static volatile long longs[] = {{{list}}};\nstatic volatile double doubles[] = {{{list}}};\n"
            )
        };
        let (mut caller, mut callee) = (values(100), values(200));
        for (case, number) in cases.iter().zip(0..) {
            let (calls, is_called, _) = case.write(number);
            caller += &calls;
            callee += &is_called;
        }
        [format!("{caller}unsigned char memory[{MEMORY_BYTES}];\n{main}"), callee]
    }

    fn with_main(&self) -> [String; 2] {
        let count = self.expected().len();
        let main =
            format!("int main(void) {{ case0(); for (int i = 0; i < {count}; i++) if (memory[i] != 1) return 1; }}\n");
        Self::in_c(&[self], &main)
    }
}

fn translate(lab: &Lab, sources: [String; 2]) -> Result<Vec<String>, Failure> {
    let quoted = |c: &str| c.lines().map(|line| format!("{C_LINE}{line}\n")).collect::<String>();
    sources.iter().map(|c| Ok(lab.translate(c, "-O1 -fPIC")? + &quoted(c))).collect()
}

impl Case for Signature {
    fn sources(cases: &[&Self], lab: &Lab) -> Result<Sources, Failure> {
        Ok(Sources { modules: translate(lab, Self::in_c(cases, ""))?, lines: Vec::new() })
    }

    fn self_checking(&self, lab: &Lab) -> Result<Vec<String>, Failure> {
        translate(lab, self.with_main())
    }

    fn expected(&self) -> &[u8] {
        &ONES[..self.write(0).2]
    }

    /// A check takes a few instructions on each side.
    fn weight(&self) -> (usize, usize) {
        let (caller, _, checks) = self.write(0);
        (checks * 4, caller.len() - caller.matches("int ").count() * 3)
    }

    fn smaller(&self, first: usize) -> impl Iterator<Item = (usize, Self)> {
        let mut all = vec![Self { kept: 0, ..self.clone() }, Self { named: None, ..self.clone() }];
        all.extend(self.kept.checked_sub(1).map(|kept| Self { kept, ..self.clone() }));
        let results = self.result.iter().flat_map(Shape::smaller).map(Some).chain([None]);
        all.extend(results.map(|result| Self { result, ..self.clone() }));
        for params in smaller_lists(&self.params).filter(|params| !params.is_empty()) {
            for named in [0, 1].map(|less| self.named.map(|named| (named - less).clamp(1, params.len()))) {
                all.push(Self { params: params.clone(), named, ..self.clone() });
            }
        }
        // On some targets that would be another failure, and clang's.
        all.retain(|smaller| self.has_variadic_aggregate() || !smaller.has_variadic_aggregate());
        let weight = self.weight();
        all.into_iter().enumerate().skip(first).filter(move |(_, smaller)| smaller.weight() < weight)
    }

    fn witness(&self, lab: &Lab, way: &Way) -> Result<Option<&'static str>, Failure> {
        let passes = |lab: &Lab, way: &Way| {
            let [caller, callee] = self.with_main();
            lab.workshop.write("caller.c", caller)?;
            lab.workshop.write("callee.c", callee)?;
            lab.succeeds(&[], "caller.c callee.c", way)
        };
        if passes(lab, way)? {
            return Ok(Some("the target's C compiler"));
        }
        // That compiler may be built on the same code generator.
        let Some(host) = lab.machine.host() else { return Ok(None) };
        Ok(passes(&Lab::new(&host)?, &Way { model: "static", ..way.clone() })?.then_some("a native build"))
    }
}
