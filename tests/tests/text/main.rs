//! The text outputs under the compilers that read them. `devices` runs OpenCL C and GLSL against the oracle.

mod control;
mod glsl;
mod hostile;
mod known;
mod mlir;
mod opencl;
mod piglit;
mod pointers;
mod shared;
mod snapshots;
mod standard_names;
mod symbols;
mod three_bytes;
mod vocabulary;

use std::path::PathBuf;

use builtins_gen::{Library, Options, Output, Profile, Target};
use serde_json::Value as Json;
use tempfile::TempDir;

const PROFILES: [Profile; 2] = [Profile::Exact, Profile::Native];

/// `only` is as for `--only`; empty gives the default.
fn options(target: Target, profile: Profile, only: &str) -> Options {
    let mut options = Options::default();
    options.targets = vec![target];
    options.profile = profile;
    options.only = builtins_tests::only(only);
    options
}

/// An output, in a folder of its own.
struct Generated {
    output: Output,
    folder: TempDir,
}

impl Generated {
    fn new(library: &Library, options: &Options) -> Generated {
        let (output, folder) = (library.generate(options).unwrap(), tempfile::tempdir().unwrap());
        output.write(&folder).unwrap();
        Generated { output, folder }
    }

    fn standard(options: &Options) -> Generated {
        Generated::new(&Library::standard(), options)
    }

    fn text(&self, path: &str) -> &str {
        str::from_utf8(self.output.file(path).unwrap_or_else(|| panic!("no {path}"))).unwrap()
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    /// Puts a file beside the generated ones.
    fn add(&self, path: &str, text: &str) -> PathBuf {
        std::fs::write(self.path(path), text).unwrap();
        self.path(path)
    }

    /// The rows of the manifest.
    fn exports(&self) -> Vec<Json> {
        let mut manifest: Json = serde_json::from_str(self.text("manifest.json")).unwrap();
        serde_json::from_value(manifest["exports"].take()).unwrap()
    }
}

/// The symbol of each function that a row of the manifest has in OpenCL C. `key` is `forms` or `forms32`.
fn symbols_of<'a>(row: &'a Json, key: &str) -> Vec<&'a str> {
    let entry = &row["targets"]["opencl"];
    let forms = entry[key].as_object().or(entry["forms"].as_object());
    let symbols = forms.map_or(vec![&entry["symbol"]], |forms| forms.values().collect());
    symbols.into_iter().map(|symbol| symbol.as_str().unwrap()).collect()
}

fn with_definitions(text: &str) -> Library {
    Library::standard().with_source("user.rs", text).unwrap()
}

fn refusal(library: &Library, options: &Options) -> String {
    library.generate(options).map(|_| ()).expect_err("a refusal").to_string()
}
