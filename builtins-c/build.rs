//! Names the shared library for the dynamic linker, so that a program finds it wherever it is installed.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").expect("cargo sets it").as_str() {
        "linux" | "freebsd" => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libbuiltins_c.so"),
        "macos" => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libbuiltins_c.dylib"),
        _ => {}
    }
}
