use builtins_gen::{Library, Options, Target};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let library = Library::standard().with_files(["src/defs.rs"])?;
    library.files().iter().for_each(|file| println!("cargo::rerun-if-changed={}", file.display()));
    let mut options = Options::default();
    options.targets = vec![Target::OpenCl];
    options.only = vec!["user".to_owned()];
    library.generate(&options)?.write(std::env::var("OUT_DIR")?)?;
    Ok(())
}
