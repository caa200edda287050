//! Compiles the library that is preloaded into students' programs, for the binary to embed.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src/run/preload");
    println!("cargo::rerun-if-changed=src/run/shared");
    // The compiler notices a changed file of a bundled exercise, but not a new one.
    println!("cargo::rerun-if-changed=cases");
    let variable = |name| env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"));
    assert_eq!(variable("CARGO_CFG_TARGET_OS"), "linux", "grader runs on Linux: use WSL 2 or a container");

    // It loads into the machine's own programs, so it is for glibc whatever the grader links with. It
    // names no version of libc, and so loads on old ones too.
    let target = format!("{}-unknown-linux-gnu", variable("CARGO_CFG_TARGET_ARCH"));
    let status = Command::new(variable("RUSTC"))
        .args(["src/run/preload/lib.rs", "--crate-name=preload", "--crate-type=cdylib", "--edition=2024"])
        .args(["-Copt-level=2", "-Cpanic=abort", "-Clto", "-Cstrip=symbols", "--target", &target])
        .args(["-Clink-arg=-nostartfiles", "-Clink-arg=-Wl,--no-as-needed,-l:libdl.so.2"])
        .args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .args(["--out-dir", &variable("OUT_DIR")])
        .status();
    assert!(status.is_ok_and(|status| status.success()), "the preloaded library did not compile");
}
