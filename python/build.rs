//! Lets macOS's linker leave Python's symbols to the interpreter, also in a build without maturin.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}
