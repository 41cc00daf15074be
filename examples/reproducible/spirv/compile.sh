#!/bin/sh
# Compiles the kernels into the folder that is given, or beside this script. None of the modules is linked.
set -eu
sources=$(cd "$(dirname "$0")/../kernels" && pwd)
cd "${1:-$(dirname "$0")}"

# Without the last flag it writes `a * b + c` as `fma`, which the linker must take at its word.
clang-22 --target=spirv64v1.2 -cl-std=CL1.2 -O2 -ffp-contract=off -c "$sources/kernels.cl" -o clang.spv
# The translator refuses some of what the optimiser makes.
clang-15 --target=spir64 -cl-std=CL1.2 -O2 -Xclang -disable-llvm-passes -c -emit-llvm "$sources/kernels.cl" -o - |
    llvm-spirv-15 --spirv-max-version=1.2 -o llvm-spirv.spv
for shader in "$sources"/*.comp; do
    glslangValidator --quiet -V "$shader" -o "$(basename "$shader" .comp).spv"
done
