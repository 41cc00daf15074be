//! `examples/vulkan-shader`. The kernel's example has its test beside it.

use std::process::Command;

use builtins::{Float4, med3, op_is_normal, op_select};
use builtins_gen::internal::device::vulkan::{Context, Validation};
use builtins_tests::tools::{Runtime, follow_guide, repository};

#[test]
#[ignore = "needs glslang, spirv-val and lavapipe; run cargo xtask test"]
fn the_shader_links_as_its_guide_shows_and_runs() {
    Runtime::Lavapipe.enter(|| {
        let folder = repository().join("examples/vulkan-shader");
        follow_guide(&folder, "builtins-gen", || Command::new(builtins_tests::built_command()));

        let mut samples =
            [[3.0, 1.0, 1e-45, 2.0], [1.0, f32::NAN, 0.0, f32::INFINITY], [2.0, 2.0, 1.0, f32::INFINITY]]
                .map(Float4::from);
        let mut filtered = Float4::splat(7.0);
        let buffers = &mut [bytemuck::bytes_of_mut(&mut samples), bytemuck::bytes_of_mut(&mut filtered)];
        let module = std::fs::read(folder.join("linked.spv")).unwrap();
        Context::first(Validation::On).unwrap().run(&module, 1, buffers).unwrap();

        let median = med3(samples[0], samples[1], samples[2]);
        assert_eq!(filtered, op_select(op_is_normal(median), median, Float4::splat(0.0)));
        assert_eq!(filtered.to_array(), [2.0, 1.0, 0.0, 0.0]);
    });
}
