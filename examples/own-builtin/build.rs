use builtins_gen::{Library, Options, Target};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src/defs.rs");
    let mut options = Options::default();
    options.targets = vec![Target::OpenCl];
    options.only = vec!["user".to_owned()];
    Library::standard().with_files(["src/defs.rs"])?.generate(&options)?.write(std::env::var("OUT_DIR")?)?;
    Ok(())
}
