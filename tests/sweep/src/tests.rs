//! The sample of the sweeps that every test run takes, and faults that they must find.

use builtins_gen::{Library, internal};

use builtins_core::Scalar;
use builtins_slices::Column;

use crate::blocks::BLOCK;
use crate::sweep::{Code, Sweep};

fn with_kernel(signature: &str, kernel: fn(&[&[u8]], &mut [u8])) -> Sweep {
    let host = Code { name: "the host", run: Box::new(move |x, out| kernel(x, out[0].all_mut())) };
    let library = Library::standard();
    let mut overloads = internal::definitions(&library).builtins().iter().flat_map(|b| b.overloads());
    Sweep {
        overload: overloads.find(|overload| overload.to_string() == signature).unwrap(),
        codes: vec![host],
    }
}

#[test]
fn the_small_sweeps_pass() {
    for sweep in Sweep::all().iter().filter(|sweep| !sweep.is_large()) {
        assert_eq!(sweep.run().err(), None, "{sweep}");
    }
}

#[test]
fn the_quick_references_agree_with_the_oracles_and_on_some_blocks_with_the_host() {
    for sweep in Sweep::all().iter().filter(|sweep| sweep.is_large() && sweep.is_in_reach()) {
        let blocks = (builtins_tests::seed() as u32 % 4099..=u32::MAX / BLOCK as u32).step_by(4099);
        assert_eq!(sweep.run_blocks(blocks).err(), None, "{sweep}");
    }
}

#[test]
fn some_of_the_hard_cases_pass() {
    for sweep in Sweep::all().iter().filter(|sweep| !sweep.is_in_reach()) {
        assert_eq!(sweep.run_drawn(sweep.inputs() / 256, builtins_tests::seed()).err(), None, "{sweep}");
    }
}

#[test]
fn every_arithmetic_sweep_has_the_formula_that_vulkan_gets() {
    for sweep in Sweep::all().iter().filter(|sweep| sweep.family() == "arithmetic") {
        let has_vulkans = sweep.codes.iter().any(|code| code.name == "Vulkan's formula");
        assert_eq!(has_vulkans, sweep.overload.result.scalar != Scalar::BF16, "{sweep}");
    }
}

/// The host is right, and a second code is `wrong`.
fn with_wrong_formula(signature: &str, wrong: fn(&[f32]) -> f32) -> Option<Sweep> {
    let mut sweep = Sweep::all().into_iter().find(|sweep| sweep.overload.to_string() == signature);
    assert!(sweep.is_some() || std::env::var_os(builtins_oracle::ONLY_VARIABLE).is_some());
    let run = move |x: &[&[u8]], out: &mut [Column]| {
        for (index, result) in bytemuck::cast_slice_mut(out[0].all_mut()).iter_mut().enumerate() {
            *result = wrong(&Vec::from_iter(x.iter().map(|x| bytemuck::cast_slice::<u8, f32>(x)[index])));
        }
    };
    sweep.as_mut()?.codes[1] = Code { name: "the wrong one", run: Box::new(run) };
    sweep
}

#[test]
fn a_formula_that_rounds_twice_is_found() {
    let in_double = |x: &[f32]| (f64::from(x[0]) * f64::from(x[1]) + f64::from(x[2])) as f32;
    let Some(sweep) = with_wrong_formula("float2 fma(float2, float2, float2)", in_double) else { return };
    assert!(sweep.run_drawn(BLOCK as u64, 1).unwrap_err().contains("the wrong one gives"));
}

#[test]
fn a_result_beyond_its_bound_or_unlike_the_hosts_is_found() {
    let Some(mut sweep) = with_wrong_formula("float2 rsqrt(float2)", |x| x[0].sqrt().recip()) else { return };
    let blocks = || (1f32.to_bits() / BLOCK as u32..4f32.to_bits() / BLOCK as u32).step_by(64);
    assert!(sweep.run_blocks(blocks()).unwrap_err().contains(", and the host float:"));
    sweep.codes = vec![sweep.codes.remove(1)];
    assert!(sweep.run_blocks(blocks()).unwrap_err().contains(", not float:"));
}

#[test]
fn one_wrong_result_among_all_pairs_is_found() {
    let sweep = with_kernel("ushort2 max(ushort2, ushort2)", |x, out| {
        let [a, b] = [x[0], x[1]].map(bytemuck::cast_slice::<u8, u16>);
        for ((result, &a), &b) in bytemuck::cast_slice_mut(out).iter_mut().zip(a).zip(b) {
            *result = a.max(b) - u16::from((a, b) == (0xffff, 0xfffe));
        }
    });
    let fault = "for [ushort:0xffff, ushort:0xfffe] the host gives ushort:0xfffe, not ushort:0xffff";
    assert_eq!(sweep.run().unwrap_err(), fault);
}

#[test]
fn one_wrong_result_in_a_small_sweep_is_found() {
    let sweep = with_kernel("uchar2 min(uchar2, uchar2)", |x, out| {
        for ((result, &a), &b) in out.iter_mut().zip(x[0]).zip(x[1]) {
            *result = a.min(b) + u8::from((a, b) == (0xff, 0x17));
        }
    });
    assert_eq!(
        sweep.run().unwrap_err(),
        "for [uchar:0xff, uchar:0x17] the host gives uchar:0x18, not uchar:0x17"
    );
}
