//! `lbm devices`.

use crate::cli::print::{self, ResultFormat};
use crate::cli::table::TextTable;
use crate::gpu::{Adapter, inventory};
use crate::machine::{cores, cpu_name};
use crate::text::bytes;

pub fn devices(format: ResultFormat) {
    print::result(format, &inventory(), &describe_all);
    // This says why there is no GPU, and what to do about it.
    if let Err(error) = Adapter::select(None) {
        print::message(&error.to_string());
    }
}

fn describe_all() -> String {
    let adapters: String = Adapter::all().iter().map(describe).collect();
    let picked = match Adapter::automatic() {
        Some(adapter) => format!("{}: {}", adapter.capabilities.index, adapter.capabilities.name),
        None => "the cpu, as there is no hardware GPU to use".to_owned(),
    };
    format!("{adapters}cpu: {}, {} threads\n\nauto picks {picked}", cpu_name(), cores())
}

fn describe(adapter: &Adapter) -> String {
    let gpu = &adapter.capabilities;
    let exclusion = if adapter.is_allotted() { "" } else { ", left out by CUDA_VISIBLE_DEVICES" };
    let memory = match gpu.memory_bytes {
        Some(size) => bytes(size as f64),
        None => "shared with the host, or not told".to_owned(),
    };
    let workgroup_memory = bytes(f64::from(gpu.workgroup_memory_bytes));
    let subgroups = match gpu.subgroup_sizes {
        Some([least, most]) if least == most => format!("{most} lanes"),
        Some([least, most]) => format!("{least} to {most} lanes"),
        None => "none".to_owned(),
    };
    let has_f16 = if gpu.f16 { "yes" } else { "no" };
    let has_f64 = if gpu.f64 { "yes" } else { "no" };

    let mut table = TextTable::default();
    table.row(&["   driver", &format!("{}, {}", gpu.api, gpu.driver)]);
    table.row(&["   memory", &memory]);
    table.row(&["   largest binding", &bytes(gpu.max_binding_bytes as f64)]);
    table.row(&["   workgroups", &format!("{} threads, {workgroup_memory}", gpu.max_workgroup_size)]);
    table.row(&["   subgroups", &subgroups]);
    table.row(&["   f16, f64", &format!("{has_f16}, {has_f64}")]);
    format!("{}: {} ({}{exclusion})\n{table}\n", gpu.index, gpu.name, gpu.kind)
}
