//! Runs the kernels through the CUDA driver, checks them against the CPU and times them: `cargo run --example gpu`.
//! With a file of PTX as its argument, such as llc's for `kernels.ll`, it runs that instead.

use cudarc::driver::{CudaContext, LaunchArgs, LaunchConfig, PushKernelArg};
use std::error::Error;
use std::time::Instant;

const COUNT: u32 = 1 << 24;
const SIZE: u32 = 512;

/// The first launch also loads the code, so two are made.
fn launch_twice(
    arguments: &mut LaunchArgs<'_>,
    context: &CudaContext,
    shape: LaunchConfig,
) -> Result<String, Box<dyn Error>> {
    let mut start = Instant::now();
    for _ in 0..2 {
        start = Instant::now();
        // SAFETY: the arguments have the types that the kernel declares, and the shape keeps it within their buffers.
        unsafe { arguments.launch(shape) }?;
        context.synchronize()?;
    }
    Ok(format!("{:.1?}", start.elapsed()))
}

fn main() -> Result<(), Box<dyn Error>> {
    let ptx = match std::env::args().nth(1) {
        Some(file) => std::fs::read_to_string(file)?,
        None => String::from_utf8(dagsel::compile(include_bytes!("kernels.ll"), &Default::default())?.bytes)?,
    };
    // SAFETY: looking for the driver's library runs only its own start-up code.
    if !unsafe { cudarc::driver::sys::is_culib_present() } {
        return Err("this needs NVIDIA's driver, and a GPU".into());
    }
    let context = CudaContext::new(0)?;
    let (stream, module) = (context.default_stream(), context.load_module(cudarc::nvrtc::Ptx::from_src(ptx))?);
    let report = |name: &str, is_right: bool, time: String| {
        println!("{name:<10}{time:>10}");
        is_right.then_some(()).ok_or_else(|| format!("`{name}` gave a wrong result"))
    };
    let in_a_row = LaunchConfig { grid_dim: (COUNT / 256, 1, 1), block_dim: (256, 1, 1), shared_mem_bytes: 0 };
    // Small whole numbers, whose sums are exact in any order.
    let numbers: Vec<u32> = (0..COUNT).map(|at| at.wrapping_mul(2_654_435_761) >> 28).collect();
    let floats: Vec<f32> = numbers.iter().map(|&number| number as f32).collect();

    let (kernel, x, mut y) = (module.load_function("saxpy")?, stream.clone_htod(&floats)?, stream.clone_htod(&floats)?);
    let time =
        launch_twice(stream.launch_builder(&kernel).arg(&COUNT).arg(&3f32).arg(&x).arg(&mut y), &context, in_a_row)?;
    report("saxpy", stream.clone_dtoh(&y)?.iter().zip(&floats).all(|(y, x)| *y == 7.0 * x), time)?;

    let (kernel, terms, mut total) =
        (module.load_function("reduce")?, stream.clone_htod(&numbers)?, stream.alloc_zeros::<u32>(1)?);
    let time = launch_twice(stream.launch_builder(&kernel).arg(&terms).arg(&mut total), &context, in_a_row)?;
    report("reduce", stream.clone_dtoh(&total)? == [2 * numbers.iter().sum::<u32>()], time)?;

    let (size, kernel) = (SIZE as usize, module.load_function("multiply")?);
    let (a, b) = floats[..2 * size * size].split_at(size * size);
    let (left, right, mut product) =
        (stream.clone_htod(a)?, stream.clone_htod(b)?, stream.alloc_zeros::<f32>(size * size)?);
    let tiled = LaunchConfig { grid_dim: (SIZE / 16, SIZE / 16, 1), block_dim: (16, 16, 1), shared_mem_bytes: 0 };
    let time = launch_twice(
        stream.launch_builder(&kernel).arg(&SIZE).arg(&left).arg(&right).arg(&mut product),
        &context,
        tiled,
    )?;
    let expected =
        (0..size * size).map(|at| (0..size).map(|k| a[at / size * size + k] * b[k * size + at % size]).sum::<f32>());
    Ok(report("multiply", stream.clone_dtoh(&product)?.into_iter().eq(expected), time)?)
}
