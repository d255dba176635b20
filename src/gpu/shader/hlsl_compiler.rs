//! Compiles translated HLSL in the tests: with glslang, or with the DXC that `NINEFOLD_TEST_DXC` names.

use std::process::Command;

use naga::back::hlsl::ShaderModel;

/// glslang reads the HLSL of FXC's time, and not all of that. What it lacks is spelled here in a way that it knows.
fn for_glslang(line: &str) -> String {
    // It has no cast of zero to an array: `float f[9] = (float[9])0;`.
    if let Some((declaration, _)) = line.split_once(" = (").filter(|_| line.ends_with("])0;")) {
        return format!("{declaration};");
    }
    // It cannot call a function for a constant: `static const uint A[2] = Constructarray2_uint_(0u, 1u);`.
    if let Some((declaration, call)) = line.split_once(" = Constructarray").filter(|_| line.starts_with("static const"))
    {
        let (_, arguments) = call.split_once('(').unwrap();
        return format!("{declaration} = {{{}}};", arguments.strip_suffix(");").unwrap());
    }
    // Typed loads came with DXC.
    line.replace(".Load<half>(", ".Load(").replace(".Load<half2>(", ".Load2(")
}

/// The error is what the compiler printed.
pub fn compile(text: &str, model: ShaderModel) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kernel.hlsl");
    let mut compiler;
    if let Some(dxc) = std::env::var_os("NINEFOLD_TEST_DXC") {
        std::fs::write(&path, text).unwrap();
        compiler = Command::new(dxc);
        // These are wgpu's options.
        compiler.args(["-E", "main", "-HV", "2018", "-no-warnings", "-Ges"]);
        if model >= ShaderModel::V6_2 {
            compiler.args(["-T", "cs_6_2", "-enable-16bit-types"]);
        } else {
            compiler.args(["-T", "cs_6_0"]);
        }
    } else {
        std::fs::write(&path, text.lines().map(for_glslang).collect::<Vec<_>>().join("\n")).unwrap();
        compiler = Command::new("glslangValidator");
        compiler.args(["-D", "-V", "-Od", "-S", "comp", "-e", "main", "--target-env", "vulkan1.1"]);
    }
    let output = compiler.arg(&path).current_dir(folder.path()).output().expect("scripts/test installs glslang");
    if output.status.success() {
        return Ok(());
    }
    Err(format!("{}: {}", output.status, String::from_utf8_lossy(&[output.stdout, output.stderr].concat())))
}
