// What a target adds to our bitcode for these kernels: where a work-item is, in one dimension.

#if defined(__AMDGCN__)
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define GROUP_SIZE __builtin_amdgcn_workgroup_size_x()
#define ITEM __builtin_amdgcn_workitem_id_x()
#define ITEMS __builtin_amdgcn_grid_size_x()
#elif defined(__NVPTX__)
#define GROUP __nvvm_read_ptx_sreg_ctaid_x()
#define GROUP_SIZE __nvvm_read_ptx_sreg_ntid_x()
#define ITEM __nvvm_read_ptx_sreg_tid_x()
#define ITEMS ((size_t)__nvvm_read_ptx_sreg_nctaid_x() * GROUP_SIZE)
#endif

__attribute__((overloadable)) size_t get_global_id(uint dimension) { return (size_t)GROUP * GROUP_SIZE + ITEM; }
__attribute__((overloadable)) size_t get_global_size(uint dimension) { return ITEMS; }
