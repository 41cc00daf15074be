//! Installing what is missing, on Debian.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Source, Tool, tools_folder, try_run};

/// Installs `tools`, and returns a message for each step that failed. A failure does not stop the rest.
pub fn install(tools: &[Tool]) -> Vec<String> {
    let mut sources = Vec::new();
    for tool in tools {
        if !sources.contains(&tool.source) {
            sources.push(tool.source);
        }
    }
    let mut steps = Vec::new();
    if sources.iter().any(|source| !matches!(source, Source::Conda { .. })) {
        steps.push(step("updating Debian's package lists", apt_get_as_root().and_then(update)));
    }
    let mut system_packages = Vec::new();
    for source in sources {
        match source {
            Source::Debian(packages) => system_packages.extend_from_slice(packages),
            Source::Unpacked(package) => steps.push(step(package, unpack(package, &source.root()))),
            Source::Conda { environment, packages } => {
                steps.push(step(environment, create_environment(packages, &source.root())));
            }
        }
    }
    if !system_packages.is_empty() {
        steps.push(step("Debian's packages", install_on_system(&system_packages)));
    }
    steps.into_iter().filter_map(Result::err).collect()
}

fn step(name: &str, outcome: Result<(), String>) -> Result<(), String> {
    eprintln!("  {name}: {}", if outcome.is_ok() { "done" } else { "failed" });
    outcome
}

fn apt_get_as_root() -> Result<Command, String> {
    let is_root = try_run(Command::new("id").arg("-u"))?.trim() == "0";
    // Both take variables before the program.
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]);
    Ok(command)
}

fn update(mut apt_get: Command) -> Result<(), String> {
    try_run(apt_get.arg("update")).map(drop)
}

fn install_on_system(packages: &[&str]) -> Result<(), String> {
    try_run(apt_get_as_root()?.args(["install", "--yes", "--no-install-recommends"]).args(packages)).map(drop)
}

/// `root` appears last, so a killed run leaves nothing that looks installed.
fn unpack(package: &str, root: &Path) -> Result<(), String> {
    let staging = tools_folder().join("download");
    let failed = |cause| format!("cannot unpack {package} in {}: {cause}", staging.display());
    if staging.exists() {
        fs::remove_dir_all(&staging).map_err(failed)?;
    }
    fs::create_dir_all(&staging).map_err(failed)?;
    try_run(Command::new("apt-get").args(["download", package]).current_dir(&staging))?;
    let archive =
        fs::read_dir(&staging).map_err(failed)?.next().ok_or(format!("{package} did not download"))?;
    let contents = staging.join("contents");
    try_run(Command::new("dpkg").arg("--extract").arg(archive.map_err(failed)?.path()).arg(&contents))?;
    fs::rename(contents, root).and_then(|()| fs::remove_dir_all(&staging)).map_err(failed)
}

fn create_environment(packages: &[&str], root: &Path) -> Result<(), String> {
    let mut micromamba = Command::new("micromamba");
    micromamba.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]);
    try_run(micromamba.arg("--prefix").arg(root).args(packages)).map(drop).map_err(|failure| {
        format!("{failure}\n  = help: conda-forge's packages need `micromamba` on the PATH")
    })
}
