//! From a SPIR-V module to its results: a pipeline, buffers, and one dispatch.

use std::io::Cursor;
use std::time::{Duration, Instant};

use ash::prelude::VkResult;
use ash::vk;

use super::{Context, failed};
use crate::Error;
use crate::device::watchdog::watched;

const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;

impl Context {
    /// Compiles a shader and runs it once. See [`Pipeline::run`].
    pub fn run(&self, module: &[u8], groups: u32, buffers: &mut [&mut [u8]]) -> Result<(), Error> {
        self.compile(module, buffers.len())?.run(groups, buffers)
    }

    /// Has the driver compile the entry point `main` of a shader with this many buffers.
    pub fn compile(&self, module: &[u8], buffers: usize) -> Result<Pipeline<'_>, Error> {
        let words = ash::util::read_spv(&mut Cursor::new(module));
        let words = words.map_err(|cause| Error::input(format!("the shader is not SPIR-V: {cause}")))?;
        let mut pipeline = Pipeline { context: self, handles: PipelineHandles::default() };
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: the words outlive the call.
        let shader = unsafe { self.api.create_shader_module(&info, None) };
        let created = shader.map(|shader| pipeline.handles.shader = shader);
        // A driver may crash on a module that the layers have objected to, so stop before it compiles.
        self.device.instance.check_messages()?;
        let created =
            created.and_then(|()| watched("compiling a shader", || pipeline.create(buffers as u32)));
        self.device.instance.check_messages()?;
        created.map_err(failed("compiling the shader"))?;
        Ok(pipeline)
    }
}

/// A compiled shader.
pub struct Pipeline<'a> {
    context: &'a Context,
    handles: PipelineHandles,
}

/// Destroying a null handle does nothing, so a failure may come at any step.
#[derive(Default)]
struct PipelineHandles {
    shader: vk::ShaderModule,
    set_layout: vk::DescriptorSetLayout,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

impl Pipeline<'_> {
    /// Runs `groups` work-groups, and copies each buffer back. Buffer `i` is the storage buffer at
    /// binding `i` of set 0.
    pub fn run(&self, groups: u32, buffers: &mut [&mut [u8]]) -> Result<(), Error> {
        self.timed(groups, buffers).map(drop)
    }

    /// As [`Pipeline::run`], and gives the time that it took without the copies.
    pub fn timed(&self, groups: u32, buffers: &mut [&mut [u8]]) -> Result<Duration, Error> {
        let run = || Dispatch { pipeline: self, handles: DispatchHandles::default() }.run(groups, buffers);
        let ran = watched("running a shader", run);
        self.context.device.instance.check_messages()?;
        ran.map_err(failed("running the shader"))
    }

    fn create(&mut self, buffers: u32) -> VkResult<()> {
        let (api, handles, compute) = (&self.context.api, &mut self.handles, vk::ShaderStageFlags::COMPUTE);
        let storage = vk::DescriptorSetLayoutBinding::default().descriptor_type(STORAGE).descriptor_count(1);
        let bindings = Vec::from_iter((0..buffers).map(|index| storage.binding(index).stage_flags(compute)));
        let stage =
            vk::PipelineShaderStageCreateInfo::default().stage(compute).module(handles.shader).name(c"main");
        // SAFETY: each object is made from live objects of this device.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            handles.set_layout = api.create_descriptor_set_layout(&info, None)?;
            let sets = [handles.set_layout];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
            handles.layout = api.create_pipeline_layout(&info, None)?;
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(handles.layout);
            let pipelines = api.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            handles.pipeline = pipelines.map_err(|(_, code)| code)?[0];
        }
        Ok(())
    }
}

impl Drop for Pipeline<'_> {
    fn drop(&mut self) {
        let (api, handles) = (&self.context.api, &self.handles);
        // SAFETY: no dispatch is running, and each handle is ours or null.
        unsafe {
            api.destroy_pipeline(handles.pipeline, None);
            api.destroy_pipeline_layout(handles.layout, None);
            api.destroy_descriptor_set_layout(handles.set_layout, None);
            api.destroy_shader_module(handles.shader, None);
        }
    }
}

/// What one run creates.
struct Dispatch<'a> {
    pipeline: &'a Pipeline<'a>,
    handles: DispatchHandles,
}

#[derive(Default)]
struct DispatchHandles {
    descriptor_pool: vk::DescriptorPool,
    command_pool: vk::CommandPool,
    buffers: Vec<vk::Buffer>,
    memories: Vec<vk::DeviceMemory>,
}

impl Dispatch<'_> {
    fn run(&mut self, groups: u32, buffers: &mut [&mut [u8]]) -> VkResult<Duration> {
        let mapped = buffers.iter().map(|bytes| self.upload(bytes)).collect::<VkResult<Vec<_>>>()?;
        let set = self.describe_buffers()?;
        let start = Instant::now();
        self.submit(set, groups)?;
        let time = start.elapsed();
        for (bytes, memory) in buffers.iter_mut().zip(mapped) {
            // SAFETY: the memory is mapped, coherent and this large, and the device is idle.
            bytes.copy_from_slice(unsafe { std::slice::from_raw_parts(memory, bytes.len()) });
        }
        Ok(time)
    }

    /// Adds a buffer that holds `bytes`, and returns where it is mapped.
    fn upload(&mut self, bytes: &[u8]) -> VkResult<*const u8> {
        let Context { api, device, .. } = self.pipeline.context;
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER;
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the memory is of a type and size that the buffer asks for, and is mapped whole.
        unsafe {
            let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
            let buffer = api.create_buffer(&info, None)?;
            self.handles.buffers.push(buffer);
            let needs = api.get_buffer_memory_requirements(buffer);
            let kinds = device.instance.api.get_physical_device_memory_properties(device.handle);
            let fits = |(index, kind): &(u32, &vk::MemoryType)| {
                needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(visible)
            };
            let kind = (0..).zip(kinds.memory_types_as_slice()).find(fits);
            let (index, _) = kind.ok_or(vk::Result::ERROR_MEMORY_MAP_FAILED)?;
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
            let memory = api.allocate_memory(&info, None)?;
            self.handles.memories.push(memory);
            api.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = api.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u8>();
            mapped.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            Ok(mapped)
        }
    }

    fn describe_buffers(&mut self) -> VkResult<vk::DescriptorSet> {
        let (api, handles) = (&self.pipeline.context.api, &mut self.handles);
        let sizes = [vk::DescriptorPoolSize { ty: STORAGE, descriptor_count: handles.buffers.len() as u32 }];
        // SAFETY: the pool has room for the one set, whose layout has a binding for each buffer.
        unsafe {
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            handles.descriptor_pool = api.create_descriptor_pool(&info, None)?;
            let layouts = [self.pipeline.handles.set_layout];
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(handles.descriptor_pool);
            let set = api.allocate_descriptor_sets(&info.set_layouts(&layouts))?[0];
            for (binding, &buffer) in (0..).zip(&handles.buffers) {
                let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding);
                api.update_descriptor_sets(&[write.descriptor_type(STORAGE).buffer_info(&whole)], &[]);
            }
            Ok(set)
        }
    }

    /// Dispatches, and waits until the host can see the results.
    fn submit(&mut self, set: vk::DescriptorSet, groups: u32) -> VkResult<()> {
        let (Context { api, family, .. }, handles) = (self.pipeline.context, &mut self.handles);
        let PipelineHandles { pipeline, layout, .. } = self.pipeline.handles;
        let barrier = vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::SHADER_WRITE);
        let barriers = [barrier.dst_access_mask(vk::AccessFlags::HOST_READ)];
        let (shader, host) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
        // SAFETY: the commands name live objects, and a `Context` is not shared between threads.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(*family);
            handles.command_pool = api.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(handles.command_pool);
            let commands = api.allocate_command_buffers(&info.command_buffer_count(1))?[0];
            api.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            api.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            api.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::COMPUTE, layout, 0, &[set], &[]);
            api.cmd_dispatch(commands, groups, 1, 1);
            api.cmd_pipeline_barrier(
                commands,
                shader,
                host,
                vk::DependencyFlags::empty(),
                &barriers,
                &[],
                &[],
            );
            api.end_command_buffer(commands)?;
            let queue = api.get_device_queue(*family, 0);
            api.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&[commands])],
                vk::Fence::null(),
            )?;
            api.queue_wait_idle(queue)
        }
    }
}

impl Drop for Dispatch<'_> {
    fn drop(&mut self) {
        let (api, handles) = (&self.pipeline.context.api, &self.handles);
        // SAFETY: the queue is idle or lost, and each handle is ours or null.
        unsafe {
            api.destroy_command_pool(handles.command_pool, None);
            api.destroy_descriptor_pool(handles.descriptor_pool, None);
            handles.buffers.iter().for_each(|&buffer| api.destroy_buffer(buffer, None));
            handles.memories.iter().for_each(|&memory| api.free_memory(memory, None));
        }
    }
}
