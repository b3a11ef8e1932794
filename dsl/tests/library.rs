//! What a tool built on the crate sees: values, spans and files.

use std::fs;

use dagsel_dsl::{Bit, Loader, Severity, closest};

const SOURCE: &str = "
def add;
class Inst<int cost> {
  int Cost = cost;
  bits<4> Encoding;
  bits<2> rd;
  let Encoding{3...1} = {1, rd};
  dag Pattern;
  code Guard = [{ x > 1 }];
}
multiclass Binary<dag operands> {
  def _rr : Inst<!add(1, 2)> { let Pattern = !con((add:$root 1:$a), operands); }
}
defm ADD : Binary<(add /* second */ $b)>;
dump \"done\";
";

#[test]
fn values_keep_their_meaning_and_their_place() {
    let records = Loader::new().load_text("inst.td", SOURCE).unwrap();
    let text = |span| records.sources().text(span);
    let add = records.def("ADD_rr").unwrap();
    assert_eq!(records.derived_from("Inst").collect::<Vec<_>>(), [add]);
    assert_eq!(text(add.span()), "_rr");
    assert_eq!(records.sources().location(add.instantiations()[0]).to_string(), "inst.td:14:12");

    assert_eq!(add.get("Cost").unwrap().as_int(), Some(3));
    assert_eq!(text(add.field_span("Cost").unwrap()), "!add(1, 2)");
    let encoding = add.get("Encoding").unwrap().as_bits().unwrap();
    assert_eq!(encoding, [Bit::Unset, Bit::Field("rd", 0), Bit::Field("rd", 1), Bit::One]);
    assert_eq!(text(add.get("Guard").unwrap().code_span().unwrap()), " x > 1 ");

    let pattern = add.get("Pattern").unwrap().as_dag().unwrap();
    assert_eq!((pattern.operator().as_def(), pattern.name()), (records.def("add"), Some("root")));
    let args: Vec<_> = pattern.args().iter().map(|arg| (arg.name, arg.value.is_unset(), text(arg.span))).collect();
    assert_eq!(args, [(Some("a"), false, "1:$a"), (Some("b"), true, "$b")]);

    let remarks: Vec<_> = records.remarks().iter().map(|remark| (remark.severity(), remark.message())).collect();
    assert_eq!(remarks, [(Severity::Note, "done")]);
}

#[test]
fn files_are_listed_even_after_an_error() {
    let folder = tempfile::Builder::new().prefix("with space é").tempdir().unwrap();
    let paths = ["main.td", "the part.td"].map(|name| folder.path().join(name));
    fs::write(&paths[0], "include \"the part.td\"\n#ifdef BROKEN\ndef b : Missing;\n#endif\n").unwrap();
    fs::write(&paths[1], "def a;").unwrap();
    let loader = Loader::new().include_dir(&folder);
    assert_eq!(loader.load(&paths[0]).unwrap().files().collect::<Vec<_>>(), paths);
    assert_eq!(loader.define("BROKEN").load(&paths[0]).unwrap_err().files().collect::<Vec<_>>(), paths);
}

#[test]
fn long_files_keep_their_order() {
    let source: String = (0..5000).map(|n| format!("def d{} {{ int N = !add(d{n}.N, 1); }}\n", n + 1)).collect();
    let records = Loader::new().load_text("long.td", &format!("def d0 {{ int N = 0; }}\n{source}")).unwrap();
    assert!(records.defs().map(|def| def.get("N").unwrap().as_int().unwrap()).eq(0..=5000));
}

#[test]
fn the_closest_name_wins() {
    assert_eq!(closest("Regsiter", ["Registers", "Register", "Resistor"]), Some("Register"));
    assert_eq!(closest("gpr", ["fpr", "GPR"]), Some("GPR"));
    assert_eq!(closest("x", ["y"]), None);
    assert_eq!(closest("", ["y"]), None);
    assert_eq!(closest("load", ["store"]), None);
}
