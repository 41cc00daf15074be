//! Broken modules get an error that says where. These tests need only Rust.

use std::fs;

use builtins_gen::{Library, LinkOptions};
use builtins_tests::tools::repository;
use rspirv::spirv::Op;

use crate::support::{self, bytes, instructions, link, replacing, words};

/// The fuzzer's seeds: compilers' modules, and whatever it has found.
fn seed(name: &str) -> Vec<u8> {
    fs::read(repository().join("fuzz/seeds/link").join(name)).unwrap()
}

fn error(module: &[u8]) -> String {
    Library::standard().link(module, &replacing()).expect_err("the module is refused").to_string()
}

/// The offset of the first instruction with this opcode.
fn offset_of(module: &[u8], op: Op) -> usize {
    let before = instructions(module).into_iter().take_while(|words| support::op(words) != op);
    5 + before.map(|words| words.len()).sum::<usize>()
}

#[test]
fn each_mistake_is_reported_at_its_word() {
    let module = seed("kernel.spv");
    let at = |op| offset_of(&module, op);
    let first_word = |count: u32, op: Op| count << 16 | op as u32;
    let (name, float, call, label) = (at(Op::Name), at(Op::TypeFloat), at(Op::FunctionCall), at(Op::Label));
    let (void_id, name_length) = (words(&module)[at(Op::TypeVoid) + 1], words(&module)[name] as usize >> 16);
    for (changed, word, blamed, message) in [
        (0, 0x7f45_4c46, 0, "no magic number"),
        (1, 0x0002_0000, 1, "0x00020000 is no version 1.x"),
        (3, 0, 3, "the bound on ids is 0,"),
        (3, 4_000_000_000, 3, "the bound on ids is 4000000000,"),
        (name, Op::Name as u32, name, "an instruction claims 0 words"),
        (name, first_word(0xffff, Op::Name), name, "an instruction claims 65535 words"),
        (name + name_length - 1, 0x4141_4141, name, "OpName has a string with no end"),
        (float, first_word(3, Op::TypeInt), float, "OpTypeInt lacks an operand"),
        (float + 1, 0, float, "OpTypeFloat defines %0, which is not between 0 and the bound"),
        (float + 1, 1 << 20, float, "OpTypeFloat defines %1048576, which is not between"),
        (label + 1, void_id, label, "again, after word"),
        (float, first_word(3, Op::Label), float, "OpLabel is out of place"),
        (call + 1, 1 << 20, call, "OpFunctionCall uses %1048576, which is not below the bound"),
        (call + 3, void_id, call, "which is no function"),
        (at(Op::EntryPoint) + 2, void_id, at(Op::EntryPoint), "which is no function"),
        (at(Op::MemoryModel), first_word(3, Op::Nop), at(Op::MemoryModel), "no OpMemoryModel"),
    ] {
        let mut broken = words(&module);
        broken[changed] = word;
        let error = error(&bytes(&broken));
        assert!(error.starts_with(&format!("malformed SPIR-V at word {blamed}: ")), "{message}: {error}");
        assert!(error.contains(message), "{message}: {error}");
    }
}

#[test]
fn a_module_that_is_cut_short_is_refused() {
    let module = seed("shader.spv");
    // Up to here it is a whole module that holds nothing.
    let empty = 4 * offset_of(&module, Op::EntryPoint);
    for length in (0..module.len()).filter(|&length| length != empty) {
        assert!(error(&module[..length]).starts_with("malformed SPIR-V at word "), "at {length} bytes");
    }
}

#[test]
fn no_change_to_one_word_makes_the_linker_panic() {
    let (library, options) = (Library::standard(), replacing());
    let (mut linked, mut refused) = (0, 0);
    for original in ["kernel.spv", "shader.spv"].map(|name| words(&seed(name))) {
        for (index, &word) in original.iter().enumerate() {
            for change in [0, u32::MAX, word.wrapping_add(1), word.wrapping_sub(1 << 16)] {
                let mut changed = original.clone();
                changed[index] = change;
                match library.link(&bytes(&changed), &options) {
                    Ok(_) => linked += 1,
                    Err(error) if error.to_string().starts_with("malformed SPIR-V at word ") => refused += 1,
                    Err(error) => panic!("{change:#x} at word {index}: {error}"),
                }
            }
        }
    }
    assert!(linked > 500 && refused > 500, "{linked} linked, {refused} refused");
}

#[test]
fn what_the_fuzzer_starts_from_and_has_found_links_once_and_for_all() {
    let seeds = Vec::from_iter(fs::read_dir(repository().join("fuzz/seeds/link")).unwrap());
    assert!(seeds.len() >= 2);
    for module in seeds.into_iter().map(|entry| fs::read(entry.unwrap().path()).unwrap()) {
        for options in [LinkOptions::default(), replacing()] {
            link(&module, &options);
        }
    }
}
