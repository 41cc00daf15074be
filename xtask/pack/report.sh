#!/bin/sh
# Checks and times the builtins on every OpenCL and Vulkan device of this machine, and writes report.json into the
# current folder. It needs only the drivers, and sends nothing anywhere.
#
# Arguments are for `builtins-gen verify`, in place of `--only everything --widths 1,4`. ITEMS is the number of
# work-items that each kernel is timed on.
set -u
here=$(dirname "$0")
[ $# -gt 0 ] || set -- --only everything --widths 1,4

status=0
echo "Running the kernels" >&2
kernels=$("$here/reproducible" --json --items "${ITEMS:-1048576}") || status=1
echo "Running builtins-gen verify $*" >&2
verified=$("$here/builtins-gen" verify --json "$@") || status=1

# A program that could not start has printed nothing.
printf '{\n"format_version": 1,\n"system": "%s",\n"kernels": %s,\n"verify": %s\n}\n' \
    "$(uname -srm | tr -d '"\\')" "${kernels:-null}" "${verified:-null}" > report.json || exit 1
if [ "$status" = 0 ]; then
    echo "Wrote report.json: everything passed" >&2
else
    echo "Wrote report.json: something failed, so please attach it to a bug report" >&2
fi
exit "$status"
