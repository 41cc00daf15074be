//! `cargo xtask install`, `dist` and `pack`: folders that work on a machine with no Rust.

use std::env::consts::{ARCH, DLL_EXTENSION, OS};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io, path};

use builtins_tools::{repository, try_run};

use crate::{cargo, succeeds};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
pub struct Install {
    /// The folder to get bin/, include/, lib/ and share/. It may be moved afterwards
    #[arg(long, value_name = "DIR")]
    prefix: PathBuf,
    #[command(flatten)]
    build: Build,
}

#[derive(clap::Args)]
pub struct Ship {
    /// The folder to write into [default: target/dist, or target/pack]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    build: Build,
}

#[derive(clap::Args)]
struct Build {
    /// Take what is built in this profile's folder, such as target/debug, in place of a release build
    #[arg(long, value_name = "DIR")]
    built: Option<PathBuf>,
}

impl Build {
    /// The profile's folder, with these packages in it.
    fn of(&self, packages: &[&str]) -> io::Result<PathBuf> {
        if let Some(folder) = &self.built {
            return Ok(folder.clone());
        }
        let mut build = cargo();
        build
            .args(["build", "--release", "--locked"])
            .args(packages.iter().flat_map(|name| ["--package", name]));
        let this_program = std::env::current_exe()?;
        let folder = this_program.ancestors().nth(2).expect("it is in a profile's folder").join("release");
        succeeds(&mut build).then_some(folder).ok_or_else(|| io::Error::other("the build failed"))
    }
}

impl Ship {
    fn folder(&self, default: &str) -> io::Result<PathBuf> {
        self.out.as_ref().map_or_else(|| Ok(repository().join("target").join(default)), path::absolute)
    }
}

pub fn install(Install { prefix, build }: &Install) -> io::Result<()> {
    let built = build.of(&["builtins-gen", "builtins-c"])?;
    copy(&built.join("builtins-gen"), &prefix.join("bin"))?;
    // Only `cargo build` also links them into the profile's own folder.
    for extension in ["a", DLL_EXTENSION] {
        copy(&built.join("deps/libbuiltins_c").with_extension(extension), &prefix.join("lib"))?;
    }
    copy(&repository().join("builtins-c/include/builtins_c.h"), &prefix.join("include"))?;
    for (file, folder) in [
        ("builtins_c-config.cmake", "lib/cmake/builtins_c"),
        ("builtins_c-config-version.cmake", "lib/cmake/builtins_c"),
        ("builtins_c.pc", "lib/pkgconfig"),
    ] {
        let text = fs::read_to_string(repository().join("builtins-c/package").join(file))?;
        fs::create_dir_all(prefix.join(folder))?;
        fs::write(prefix.join(folder).join(file), text.replace("@VERSION@", VERSION))?;
    }
    for item in ["generated", "docs", "README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
        copy(&repository().join(item), &prefix.join("share/builtins"))?;
    }
    Ok(())
}

pub fn dist(ship: Ship) -> io::Result<()> {
    let (name, folder, staging) =
        (format!("builtins-{VERSION}-{ARCH}-{OS}"), ship.folder("dist")?, tempfile::tempdir()?);
    install(&Install { prefix: staging.path().join(&name), build: ship.build })?;
    fs::create_dir_all(&folder)?;
    let archive = folder.join(format!("{name}.tar.gz"));
    try_run(Command::new("tar").current_dir(&staging).arg("czf").arg(&archive).arg(name))
        .map_err(io::Error::other)?;
    println!("Wrote {}", archive.display());
    Ok(())
}

pub fn pack(ship: &Ship) -> io::Result<()> {
    let (built, folder) = (ship.build.of(&["builtins-gen", "reproducible"])?, ship.folder("pack")?);
    for file in
        [built.join("builtins-gen"), built.join("reproducible"), repository().join("xtask/pack/report.sh")]
    {
        copy(&file, &folder)?;
    }
    println!("Wrote {}. Copy it to the machine with the device, and run report.sh there.", folder.display());
    Ok(())
}

/// Copies a file, or a folder with all that is in it, into `folder`.
fn copy(item: &Path, folder: &Path) -> io::Result<()> {
    let to = folder.join(item.file_name().expect("it has a name"));
    if item.is_dir() {
        return item.read_dir()?.try_for_each(|entry| copy(&entry?.path(), &to));
    }
    let copied = fs::create_dir_all(folder).and_then(|()| fs::copy(item, &to));
    copied.map(drop).map_err(|cause| {
        io::Error::other(format!("cannot copy {} to {}: {cause}", item.display(), to.display()))
    })
}
