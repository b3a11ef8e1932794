//! Damaged IR goes through the whole compiler, and a damaged description through the whole generator. An error is fine;
//! a panic, a hang or an internal error is not. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a campaign of this.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

type Edit = (u8, Index, Index);

static PROGRAMS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let files = walkdir::WalkDir::new("tests/run").sort_by_file_name().into_iter().map(|entry| entry.unwrap());
    let files = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "ll"));
    let code = |text: String| text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with(';')).collect();
    files.map(|file| code(std::fs::read_to_string(file.path()).unwrap())).collect()
});

/// The sources in `tests/sources`, with debug information, as clang writes them with `form`.
fn from_clang(form: &str) -> Vec<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let compile = |(source, level): (&str, &str)| {
        let words = format!("{form} {level} -g -emit-llvm --target=x86_64-linux-gnu tests/sources/{source} -o");
        dagsel_harness::Tool::new("clang-22", "clang-22").words(&words).arg(folder.path().join("out")).run().unwrap();
        std::fs::read(folder.path().join("out")).unwrap()
    };
    [("constants.c", "-O2"), ("classes.cpp", "-O2"), ("classes.cpp", "-O0")].map(compile).to_vec()
}

static BITCODE: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| from_clang("-c"));
static WITH_DEBUG_INFO: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| from_clang("-S"));

fn outcome(source: &[u8], is_object: bool) -> String {
    let format = if is_object { dagsel::Format::Object } else { dagsel::Format::Assembly };
    let error = dagsel::compile(source, &dagsel::Options { format, verify: true, ..Default::default() }).err();
    error.map(|error| error.to_string()).unwrap_or_default()
}

const NUMBERS: &[&str] = &["0", "1", "3", "7", "65", "129", "255", "65535", "2147483648", "18446744073709551615"];
const TYPES: &[&str] =
    &["i1", "i7", "i65", "i200", "half", "fp128", "ptr", "<3 x i9>", "<1 x double>", "{}", "[0 x i8]"];

/// Most edits put a word in place of one like it, so that the damage gets past the parser.
fn damage(text: &str, edits: &[Edit]) -> String {
    let pattern = regex_lite::Regex::new(r"[%@$!]?[\w.]+|\s+|.").unwrap();
    let mut words: Vec<_> = pattern.find_iter(text).map(|word| word.as_str()).collect();
    let class = |word: &str| match *word.as_bytes() {
        [b'0'..=b'9', ..] => b'0',
        [b'i', b'0'..=b'9', ..] => b'i',
        [b'a'..=b'z', ..] => b'a',
        [b'A'..=b'Z', ..] => b'A',
        [first, ..] if first.is_ascii_punctuation() && word.len() > 1 => first,
        _ => b' ',
    };
    for (kind, at, other) in edits {
        let named: Vec<_> = (0..words.len()).filter(|&at| class(words[at]) != b' ').collect();
        let (anywhere, at) = (at.index(words.len()), *at.get(&named));
        let alike: Vec<_> = words.iter().copied().filter(|word| class(word) == class(words[at])).collect();
        let old = words[at];
        match (kind % 8, class(old)) {
            (0, _) => words[anywhere] = "",
            (1, _) => words[anywhere] = *other.get(&words),
            (2..6, b'0') => words[at] = *other.get(NUMBERS),
            (2..6, b'i') => words.iter_mut().filter(|word| **word == old).for_each(|word| *word = *other.get(TYPES)),
            _ => words[at] = *other.get(&alike),
        }
    }
    words.concat()
}

/// Fails if the work panics or does not end, and leaves its input in a file.
fn survives<T: AsRef<[u8]> + Clone + Send + 'static>(
    name: &str,
    text: T,
    work: impl FnOnce(&T) -> String + Send + 'static,
) -> Result<(), TestCaseError> {
    let ((sender, receiver), input) = (mpsc::channel(), text.clone());
    std::thread::spawn(move || sender.send(work(&input)));
    match receiver.recv_timeout(Duration::from_secs(120)) {
        Ok(message) if !message.contains("internal error") => Ok(()),
        outcome => {
            let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, text).unwrap();
            Err(TestCaseError::fail(format!("{path}: {outcome:?}")))
        }
    }
}

fn config(cases: u32) -> ProptestConfig {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    ProptestConfig { cases, rng_seed, failure_persistence, max_shrink_iters: 0, ..Default::default() }
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn damaged_ir(sample: Index, target: Index, optimize: bool, edits in prop::collection::vec(any::<Edit>(), 1..3)) {
        let built = dagsel_harness::recipes().iter().filter(|recipe| dagsel::description(&recipe.triple).is_ok());
        let triple = Some(target.get(&Vec::from_iter(built)).triple.clone());
        let options = dagsel::Options { triple, optimize, verify: true, ..Default::default() };
        survives("damaged.ll", damage(sample.get::<String>(&PROGRAMS), &edits), move |text| {
            let error = dagsel::compile(text.as_bytes(), &options).err();
            error.map(|error| format!("{error}, with {options:?}")).unwrap_or_default()
        })?;
    }
}

proptest! {
    #![proptest_config(config(500))]

    /// Most edits flip one bit, which leaves the stream in step.
    #[test]
    #[ignore = "needs clang-22"]
    fn damaged_bitcode(sample: Index, is_object: bool, edits in prop::collection::vec(any::<(u8, Index)>(), 1..3)) {
        let mut bytes = sample.get::<Vec<u8>>(&BITCODE).clone();
        for (kind, at) in edits {
            *at.get_mut(&mut bytes) ^= if kind < 224 { 1 << (kind % 8) } else { kind };
        }
        survives("damaged.bc", bytes, move |bytes| outcome(bytes, is_object))?;
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    #[ignore = "needs clang-22"]
    fn damaged_debug_info(sample: Index, is_object: bool, edits in prop::collection::vec(any::<Edit>(), 1..9)) {
        let text = str::from_utf8(sample.get::<Vec<u8>>(&WITH_DEBUG_INFO)).unwrap();
        let (code, metadata) = text.split_at(text.find("\n!0 = ").unwrap());
        let text = code.to_owned() + &damage(metadata, &edits);
        survives("damaged.ll", text, move |text| outcome(text.as_bytes(), is_object))?;
    }
}

proptest! {
    #![proptest_config(config(20))]

    #[test]
    fn damaged_description(edits in prop::collection::vec(any::<Edit>(), 1..3)) {
        survives("damaged.td", damage(include_str!("../codegen-gen/tests/toy.td"), &edits), |text| {
            let loaded = dagsel_codegen_gen::loader().load_text("damaged.td", text);
            dagsel_codegen_gen::readable_code(&loaded).err().map(|error| error.to_string()).unwrap_or_default()
        })?;
    }
}
