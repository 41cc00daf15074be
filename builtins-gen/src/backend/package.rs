//! The CMake package and the pkg-config file, which point at what the back ends wrote.

use std::collections::BTreeSet;

use builtins_templates::{CMAKE_CONFIG, CMAKE_VERSION, PKG_CONFIG};
use serde_json::json;

use super::frame;
use crate::job::{File, Job};

pub(crate) fn files(job: &Job, emitted: &[File]) -> [File; 3] {
    let folders = |wanted: fn(&str) -> bool| -> BTreeSet<&str> {
        let paths = emitted.iter().filter_map(|file| file.path.split_once('/'));
        paths.filter(|(_, name)| wanted(name)).map(|(folder, _)| folder).collect()
    };
    let mut includes = folders(|name| name.ends_with(".h") || name.ends_with(".glsl"));
    // Both have a builtins.h.
    if includes.contains("opencl") {
        includes.remove("c");
    }
    let values = json!({
        "banner": job.banner(),
        "version": env!("CARGO_PKG_VERSION"),
        "folders": folders(|_| true),
        "includes": includes,
    });
    [
        frame::file("cmake/builtins-config.cmake", CMAKE_CONFIG, &values),
        frame::file("cmake/builtins-config-version.cmake", CMAKE_VERSION, &values),
        frame::file("pkgconfig/builtins.pc", PKG_CONFIG, &values),
    ]
}
