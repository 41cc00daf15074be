// Builds one OpenCL kernel twice: as it is, and behind builtins_std.h.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 4 };

// Floats as bits: the two zeros either way round, a signalling NaN beside 1, and two NaNs.
static cl_uint xs[COUNT] = {0x00000000, 0x80000000, 0x7f800001, 0x7fc00001};
static cl_uint bounds[COUNT] = {0x80000000, 0x00000000, 0x3f800000, 0xffc00002};

static void check(cl_int status, const char *step) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "cannot %s: OpenCL error %d\n", step, status);
        exit(1);
    }
}

static cl_mem buffer(cl_context context, cl_uint *values) {
    cl_int status;
    cl_mem memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, COUNT * sizeof *values, values, &status);
    check(status, "create a buffer");
    return memory;
}

static void run(cl_device_id device, const char *source, const char *options, cl_uint *results) {
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "create a context");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "create the program");
    status = clBuildProgram(program, 1, &device, options, NULL, NULL);
    if (status != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL);
        fputs(log, stderr);
    }
    check(status, "build the program");
    cl_kernel kernel = clCreateKernel(program, "limit", &status);
    check(status, "create the kernel");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "create a queue");

    cl_mem buffers[] = {buffer(context, xs), buffer(context, bounds), buffer(context, results)};
    for (cl_uint i = 0; i < 3; i++) {
        check(clSetKernelArg(kernel, i, sizeof buffers[i], &buffers[i]), "set an argument");
    }
    size_t count = COUNT;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL), "run the kernel");
    check(clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, sizeof xs, results, 0, NULL, NULL), "read");

    for (cl_uint i = 0; i < 3; i++) {
        clReleaseMemObject(buffers[i]);
    }
    clReleaseCommandQueue(queue);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseContext(context);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s FOLDER_OF_THE_HEADERS (run it beside limit.cl)\n", argv[0]);
        return 2;
    }
    char options[4096];
    snprintf(options, sizeof options, "-I . -I %s", argv[1]);

    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");

    cl_uint driver[COUNT] = {0}, exact[COUNT] = {0};
    run(device, "#include \"limit.cl\"\n", options, driver);
    run(device, "#include \"builtins_std.h\"\n#include \"limit.cl\"\n", options, exact);

    printf("%-26s%-10s%s\n", "", "driver", "builtins_std.h");
    for (int i = 0; i < COUNT; i++) {
        printf("fmin(%08x, %08x)  %08x  %08x\n", xs[i], bounds[i], driver[i], exact[i]);
    }
    return 0;
}
