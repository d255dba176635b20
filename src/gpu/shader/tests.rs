//! Every kernel, translated as wgpu does for Direct3D 12, Metal and Vulkan, on a machine that may have none of them.

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use rayon::prelude::*;

use super::*;
use strum::VariantArray;

struct Shader {
    label: String,
    text: String,
    precision: Precision,
    has_subgroups: bool,
}

/// Settings of some switches, among which any two switches meet in all four ways.
fn switch_settings() -> Vec<Vec<bool>> {
    // Each switch is on in its own three of six settings, so none of them follows from another.
    let patterns: Vec<u32> = (0..1 << 6).filter(|pattern: &u32| pattern.count_ones() == 3).collect();
    let mut settings = vec![vec![false; patterns.len()], vec![true; patterns.len()]];
    settings.extend((0..6).map(|bit| patterns.iter().map(|pattern| pattern >> bit & 1 == 1).collect()));
    settings
}

fn entries(layout: Layout, is_unusual: bool) -> Vec<Entry> {
    let mut entries = vec![Entry::Site { workgroup: 64 }, Entry::Monitor, Entry::Sample];
    if layout == Layout::Soa {
        entries.push(Entry::Tile { workgroup: 256, depth: 4, side: 22 });
        entries.extend([false, true].map(|walls| Entry::March {
            workgroup: 64,
            depth: 2,
            walls,
            partial: is_unusual,
            answers: is_unusual,
        }));
    }
    entries
}

fn shaders_of(precision: Precision, layout: Layout, collision: Collision, switches: &[bool]) -> Vec<Shader> {
    let mut switches = switches.iter().copied();
    let mut switch = || switches.next().expect("there are more switches than patterns");
    let variant = Variant {
        precision,
        layout,
        collision,
        compressible: switch(),
        eddies: switch(),
        forced: switch(),
        flagged: switch(),
        ruled: switch(),
        open_sides: switch(),
        periodic: [switch(), switch()],
        members: if switch() { 4 } else { 1 },
        force_signal: 2,
        force_planes: if switch() { 2 } else { 0 },
    };
    let extent = Extent { nx: 67, pitch: 68, rows: 20, halo: if switch() { 4 } else { 0 } };
    let shader = |entry: Entry| Shader {
        label: format!("{entry:?} of {variant:?}"),
        text: variant.source(extent, entry),
        precision,
        has_subgroups: matches!(entry, Entry::March { .. }),
    };
    entries(layout, switch()).into_iter().map(shader).collect()
}

fn standalone(text: &str) -> Shader {
    let label = text.lines().next().unwrap().to_owned();
    Shader { label, text: text.to_owned(), precision: Precision::F32, has_subgroups: false }
}

fn all_shaders() -> Vec<Shader> {
    let mut shaders = vec![standalone(COPY), standalone(TALLY)];
    for &precision in Precision::VARIANTS {
        for &layout in Layout::VARIANTS {
            for &collision in Collision::VARIANTS {
                for switches in switch_settings() {
                    shaders.extend(shaders_of(precision, layout, collision, &switches));
                }
            }
        }
    }
    shaders
}

/// What a back end is given: the module without what its entry point does not use.
struct Parsed {
    module: naga::Module,
    info: ModuleInfo,
}

impl Parsed {
    fn new(text: &str) -> Result<Parsed, String> {
        let module = naga::front::wgsl::parse_str(text).map_err(|error| error.emit_to_string(text))?;
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
        let info = validator.validate(&module).map_err(|error| error.emit_to_string(text))?;
        let entry_point = Some((naga::ShaderStage::Compute, "main"));
        let (module, info) =
            naga::back::pipeline_constants::process_overrides(&module, &info, entry_point, &Default::default())
                .map_err(|error| error.to_string())?;
        Ok(Parsed { module: module.into_owned(), info: info.into_owned() })
    }

    fn spirv(&self) -> Result<Vec<u32>, String> {
        let options = spv::Options { lang_version: (1, 3), ..Default::default() };
        spv::write_vec(&self.module, &self.info, &options, None).map_err(|error| format!("SPIR-V: {error}"))
    }

    fn msl(&self) -> Result<String, String> {
        let options = msl::Options { lang_version: (2, 3), ..Default::default() };
        let (text, translation) = msl::write_string(&self.module, &self.info, &options, &Default::default())
            .map_err(|error| format!("MSL: {error}"))?;
        translation.entry_point_names[0].as_ref().map_err(|error| format!("MSL: {error}"))?;
        Ok(text)
    }

    fn hlsl(&self, shader_model: hlsl::ShaderModel) -> Result<String, String> {
        let options = hlsl::Options {
            shader_model,
            // Direct3D has no built-in for the number of workgroups, so wgpu passes it in a buffer.
            special_constants_binding: Some(hlsl::BindTarget { register: 9, ..Default::default() }),
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        };
        let mut text = String::new();
        let reflection = hlsl::Writer::new(&mut text, &options, &Default::default())
            .write(&self.module, &self.info, None)
            .map_err(|error| format!("HLSL: {error}"))?;
        reflection.entry_point_names[0].as_ref().map_err(|error| format!("HLSL: {error}"))?;
        Ok(text)
    }
}

fn check(shader: &Shader) -> Result<(), String> {
    if shader.text.contains("// unrolled") {
        return Err("a marked loop was not unrolled".to_owned());
    }
    let parsed = Parsed::new(&shader.text)?;
    parsed.spirv()?;
    // wgpu has f64 on Vulkan alone.
    if shader.precision == Precision::F64 {
        return Ok(());
    }
    parsed.msl()?;
    let needs_dxc = shader.has_subgroups || shader.precision == Precision::F16;
    let model = if needs_dxc { hlsl::ShaderModel::V6_2 } else { hlsl::ShaderModel::V5_1 };
    hlsl_compiler::compile(&parsed.hlsl(model)?, model)
}

#[test]
fn every_kernel_translates_for_every_system_and_its_hlsl_compiles() {
    let shaders = all_shaders();
    let failure = shaders.par_iter().find_map_any(|shader| Some((&shader.label, check(shader).err()?)));
    if let Some((label, cause)) = failure {
        panic!("{label}: {cause}");
    }
}

/// naga tells an array with an alias from the same array without, and gives both constructors one name.
#[test]
fn valid_wgsl_that_becomes_invalid_hlsl_is_caught() {
    let kernel = |constructor: &str| {
        standalone(&format!(
            "alias Pair = array<f32, 2>;
            @group(0) @binding(0) var<storage, read_write> numbers: array<f32>;
            @compute @workgroup_size(1)
            fn main() {{
                let first = Pair(numbers[0], numbers[1]);
                let second = {constructor}(numbers[2], numbers[3]);
                numbers[0] = first[0] + second[1];
            }}"
        ))
    };
    check(&kernel("Pair")).unwrap();
    let complaint = check(&kernel("array")).unwrap_err();
    assert!(complaint.contains("Constructarray2_float_"), "{complaint}");
}
