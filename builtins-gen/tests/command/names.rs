//! Which definition a name means: a user's hides a standard one, and rustc's reading is never
//! contradicted in silence.

use std::sync::Arc;

use builtins_core::library::Checking;
use builtins_core::source::Source;
use builtins_gen::internal::{definitions, library_of};
use builtins_gen::{Library, Options, Target, Value};

use crate::{folder_with, run};

/// What a later release might add. The values only tell the definitions apart.
const ARRIVALS: &str = "
    #[builtin] pub fn exp(x: i32) -> i32 { x + 100 }
    #[builtin] pub fn sqrt(x: i32) -> i32 { x + 200 }
    #[builtin(alias = inner)] pub fn dot(x: i32, y: i32) -> i32 { x * y }
    #[builtin] pub fn length(x: i32) -> i32 { sqrt(dot(x, x)) }";

const STORED: &str = "use builtins::prelude::*;
    #[builtin] pub fn exp(x: u32) -> u32 { sqrt(x) << 1 }
    #[builtin] fn sqrt(x: u32) -> u32 { x >> 1 }
    #[builtin] pub fn dot(x: u32, y: u32) -> u32 { exp(x) ^ min(x, y) }";

fn later_release() -> Library {
    let arrivals = [Source::new("later.rs", "later", ARRIVALS)];
    library_of(definitions(&Library::standard()).with(&arrivals, Checking::Now).unwrap())
}

/// The lanes of `name type:value ...`, or `None` if there is no such overload.
fn eval(library: &Library, call: &str) -> Option<Vec<u64>> {
    let (name, args) = call.split_once(' ').unwrap();
    let args = Vec::from_iter(args.split(' ').map(|arg| arg.parse::<Value>().unwrap()));
    Some(library.eval(name, &args).ok()?.lanes().to_vec())
}

fn header(library: &Library, only: &str, file: &str) -> String {
    let mut options = Options::default();
    options.targets = vec![Target::OpenCl];
    options.only = only.split(',').map(str::to_owned).collect();
    String::from_utf8(library.generate(&options).unwrap().file(file).unwrap().to_vec()).unwrap()
}

#[test]
fn a_stored_file_keeps_its_meaning_when_its_names_become_standard() {
    let [before, after] =
        [Library::standard(), later_release()].map(|it| it.with_source("own.rs", STORED).unwrap());
    assert_eq!(after.warnings(), [""; 0]);
    assert_eq!(header(&before, "user", "opencl/builtins.h"), header(&after, "user", "opencl/builtins.h"));
    assert_eq!(eval(&after, "dot uint:7 uint:3"), Some(vec![5]));
    for hidden in ["exp int:1", "dot int:1 int:1", "inner int:1 int:1", "sqrt int:1", "sqrt uint:1"] {
        assert_eq!(eval(&after, hidden), None, "{hidden}");
    }
    let both = header(&after, "user,later", "opencl/builtins.h");
    assert!(both.contains("uint bi_exp(uint x)") && both.contains("int bi_length(int x)"), "{both}");
    assert!(!both.contains("bi_exp(int x)") && !both.contains("bi_sqrt"), "{both}");
}

#[test]
fn standard_callers_and_other_libraries_keep_the_standard_one() {
    let standard = later_release();
    let own = standard.with_source("own.rs", STORED).unwrap();
    assert_eq!(eval(&own, "length int:3"), Some(vec![209]));
    assert_eq!(eval(&standard, "sqrt int:3"), Some(vec![203]));
    let caller =
        own.with_source("more.rs", "#[builtin] pub fn f(x: i32) -> i32 { length(x) + exp(6) as i32 }");
    assert_eq!(eval(&caller.unwrap(), "f int:3"), Some(vec![215]));
    let again = own.with_source("more.rs", "#[builtin] pub fn exp(x: f32) -> f32 { x }").unwrap_err();
    assert!(again.to_string().contains("`exp` is already defined"), "{again}");
}

#[test]
fn a_name_on_devices_or_an_alias_gives_way_alone() {
    let text = "#[builtin] pub fn convert_int(x: f32) -> i32 { convert::<i32>(x) + 1 }
        #[builtin] pub fn amd_min3(x: i32) -> i32 { min3(x, 5, 6) }
        #[builtin(alias = fabs)] pub fn away(x: f32) -> f32 { -fabs(x) }
        #[builtin(name = \"convert_{type}_sat\", widths(2))] pub fn zeros<U: Word>(x: u8) -> U { U::ZERO }";
    let library = Library::standard().with_source("own.rs", text).unwrap();
    for (call, expected) in [
        ("convert_int float:2", Some(vec![3])),
        ("convert_int double:2", None),
        ("convert_int2 float2:2", Some(vec![2, 2])),
        ("amd_min3 int:9", Some(vec![5])),
        ("min3 int:3 int:2 int:4", Some(vec![2])),
        ("fabs float:0", Some(vec![0x8000_0000])),
        ("convert_int2_sat uchar2:7", Some(vec![0, 0])),
        ("convert_int_sat uchar:7", Some(vec![7])),
    ] {
        assert_eq!(eval(&library, call), expected, "{call}");
    }
    let ours = header(&library, "convert_int,convert_uint", "opencl/builtins.h");
    assert!(!ours.contains("bi_convert_int(double") && ours.contains("bi_convert_uint(double"), "{ours}");
    let redirects = header(&library, "min3,amd_min3", "opencl/builtins_std.h");
    assert!(
        redirects.contains("amd_min3 bi_amd_min3") && !redirects.contains("amd_min3 bi_min3"),
        "{redirects}"
    );
}

/// `f(1, 2)` is 1 with the standard `step`, and 3 with this one.
const OWN_STEP: &str = "#[builtin] pub(crate) fn step(x: f32, y: f32) -> f32 { x + y }";
const CALLS_STEP: &str =
    "#[builtin] pub fn f(x: f32, y: f32) -> f32 { step(x, y) * step(x, y) / step(x, y) }";

/// The value of `f(1, 2)`, and the warnings. `@` stands for the definition of `f`.
fn with_step(text: &str, gives_own_step: bool) -> (String, String) {
    let folder = folder_with(text.replace('@', CALLS_STEP));
    std::fs::write(folder.path().join("util.rs"), OWN_STEP).unwrap();
    let more = if gives_own_step { " --defs util.rs" } else { "" };
    let outcome = run(folder.path(), &format!("eval --defs defs.rs{more} f float:1 float:2"));
    let warnings = outcome.stderr.clone();
    (outcome.succeeds().split_whitespace().last().unwrap().to_owned(), warnings)
}

#[test]
fn an_import_that_no_given_file_answers_gets_a_warning() {
    let expected = "\
warning: no given file defines the `step` that comes from here, so the standard one is called
 --> defs.rs:2:18
  |
2 | use crate::util::step;
  |                  ^^^^
  |
  = help: if it is your own, give its file too; if not, import it from `builtins`

";
    assert_eq!(
        with_step("use builtins::prelude::*;\nuse crate::util::step;\n@", false),
        ("1".into(), expected.into())
    );
    assert_eq!(with_step("mod util; use util::step; @", false), ("3".into(), String::new()));
    for text in [
        "use crate::util::step; @",
        "use super::{util::{other, r#step}}; @",
        "use crate::util::step::{self}; @",
        "use builtins::builtin; use crate::util::*; @",
        "use crate::util::step; mod inner { use super::*; @ }",
        "use crate::util::step; mod inner { use super::step; @ }",
        "mod inner { #[marked] fn step(x: f32, y: f32) -> f32 { x + y } @ }",
    ] {
        let (value, warnings) = with_step(text, false);
        assert!(
            value == "1" && warnings.matches("warning: no given file").count() == 1,
            "{text}\n{warnings}"
        );
        assert_eq!(with_step(text, true), ("3".into(), String::new()), "{text}");
    }
}

#[test]
fn a_call_that_can_only_be_the_standard_one_gets_no_warning() {
    for text in [
        "@",
        "use builtins::prelude::*; use crate::util::*; @",
        "use builtins::prelude::*; mod inner { use super::*; @ }",
        "use builtins::prelude::*; mod unrelated { use crate::util::step; } @",
    ] {
        assert_eq!(with_step(text, false), ("1".into(), String::new()), "{text}");
    }
}

#[test]
fn the_standard_one_stays_within_reach_by_its_import() {
    assert_eq!(with_step("use builtins::{builtin, step}; @", true), ("1".into(), String::new()));
    let (value, warnings) = with_step("use builtins::prelude::*; @", true);
    assert!(
        value == "3" && warnings.contains("of util.rs, where rustc would call the standard one"),
        "{warnings}"
    );
}

#[test]
fn an_alias_of_a_scalar_type_is_refused() {
    let definition = "#[builtin] pub fn f(x: f32) -> u16 { let y: f16 = convert(x); y.to_bits() }";
    let load = |text: &str| Library::standard().with_source("defs.rs", &text.replace('@', definition));
    for text in [
        "use builtins::bf16 as f16; @",
        "use half::{bf16 as r#f16}; @",
        "type f16 = builtins::bf16; @",
        "type f32 = f64; @",
        "struct u16; @",
        "use builtins::bf16 as f16; mod inner { use super::*; @ }",
        "mod types { pub use builtins::bf16 as f16; } use self::types::f16; @",
        "mod types { pub type u16 = u32; } use self::types::*; @",
    ] {
        let shown = load(text).expect_err(text).to_string();
        assert!(
            shown.contains("is an alias of another type") && shown.matches("error:").count() == 1,
            "{shown}"
        );
    }
    for text in [
        "use half::f16; @",
        "use half::f16 as f16; @",
        "type f16 = half::f16; @",
        "use builtins::f16 as bf16; @",
        "mod unrelated { use builtins::bf16 as f16; } @",
    ] {
        assert_eq!(eval(&load(text).unwrap(), "f float:1"), Some(vec![0x3c00]), "{text}");
    }
}

fn standard_of(files: &[(&str, &str)]) -> Result<Library, String> {
    let sources: Vec<Arc<Source>> =
        files.iter().map(|(family, text)| Source::new("file.rs", family, text)).collect();
    let loaded = builtins_core::library::Library::default().with(&sources, Checking::Now);
    loaded.map(library_of).map_err(|mistakes| mistakes[0].message.clone())
}

#[test]
fn a_family_has_its_helpers_to_itself() {
    let files = [
        ("one", "mod part; family!(on_request);"),
        ("one", "#[builtin] pub fn first(x: u32) -> u32 { twice(helper(x)) }"),
        ("one", "#[builtin] pub(super) fn helper(x: u32) -> u32 { x + 1 }"),
        (
            "two",
            "#[builtin] pub fn second(x: u32) -> u32 { helper(x) } #[builtin] fn helper(x: u32) -> u32 { x + 2 }",
        ),
        ("two", "#[builtin] pub(crate) fn twice(x: u32) -> u32 { x * 2 }"),
    ];
    let library = standard_of(&files).unwrap();
    assert_eq!(
        [eval(&library, "first uint:10"), eval(&library, "second uint:10")],
        [Some(vec![22]), Some(vec![12])]
    );
    assert_eq!(
        Vec::from_iter(definitions(&library).builtins().iter().map(|it| it.is_on_request())),
        [true, false]
    );

    let mistake = |file| standard_of(&[&files[..], &[file]].concat()).unwrap_err();
    assert_eq!(
        mistake(("three", "#[builtin] fn f(x: u32) -> u32 { helper(x) }")),
        "unknown builtin `helper`"
    );
    assert_eq!(
        mistake(("three", "#[builtin] pub fn twice(x: u32) -> u32 { x }")),
        "`twice` is already defined"
    );
    assert!(mistake(("three", "family!(on_demand);")).starts_with("unknown option"));
}

#[test]
fn a_users_own_family_macro_means_nothing_to_the_generator() {
    let text = "family!(on_request, anything); #[builtin] pub fn f(x: u32) -> u32 { x }";
    let library = Library::standard().with_source("defs.rs", text).unwrap();
    assert!(!definitions(&library).get("f").unwrap().is_on_request());
}
