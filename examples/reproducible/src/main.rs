//! Runs the kernels on every device of this machine, and compares their bits with the Rust reference's.

use std::error::Error;
use std::process::{Command, ExitCode, Stdio};

use builtins_gen::internal::device::{Api, Choice};
use clap::{Parser, ValueEnum};
use reproducible::WIDTH;
use reproducible::routes::{Comparison, Route};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Runs six kernels on each OpenCL and Vulkan device, with the driver's builtins and made reproducible.
#[derive(Parser)]
struct Args {
    /// The work-items of each kernel, rounded up to a multiple of 64
    #[arg(long, default_value_t = 16384, value_parser = clap::value_parser!(u32).range(1..=(65535 * 64)))]
    items: u32,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    /// Be the process that loads one driver: `vulkan` or `opencl`, the device's number, and perhaps a route
    #[arg(long, hide = true, num_args = 2..=3)]
    worker: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Device {
    name: String,
    routes: Vec<Route>,
}

#[derive(Serialize)]
struct Table {
    device: String,
    route: Route,
    items: usize,
    kernels: Vec<Comparison>,
    error: Option<String>,
}

/// Drivers print to standard output too, so a worker's answer follows this.
const ANSWER: &str = "answer: ";
/// No more devices than this are tried for each API.
const MOST_DEVICES: usize = 16;

fn main() -> ExitCode {
    let args = Args::parse();
    let items = (args.items as usize).next_multiple_of(WIDTH);
    if let [api, index, route @ ..] = &args.worker[..] {
        let answer = work(api, index, route.first(), items).map_err(|error| error.to_string());
        println!("\n{ANSWER}{}", serde_json::json!(answer));
        return ExitCode::SUCCESS;
    }
    let mut tables = Vec::new();
    for api in ["opencl", "vulkan"] {
        for index in (0..MOST_DEVICES).map(|index| index.to_string()) {
            let device: Device = match ask(&[api, &index], items) {
                Ok(device) => device,
                Err(error) if error.contains("has no device number") => break,
                Err(error) => {
                    eprintln!("warning: cannot open {api}'s device {index}: {error}");
                    continue;
                }
            };
            for route in device.routes {
                let ran = ask(&[api, &index, &spelling(route)], items);
                let (error, kernels) = (ran.as_ref().err().cloned(), ran.unwrap_or_default());
                tables.push(Table { device: device.name.clone(), route, items, kernels, error });
                tables.last().filter(|_| !args.json).into_iter().for_each(print);
            }
        }
    }
    if args.json {
        println!("{:#}", serde_json::json!(tables));
    }
    verdict(&tables)
}

fn spelling(route: Route) -> String {
    route.to_possible_value().expect("no route is hidden").get_name().to_owned()
}

/// A worker describes its device, or runs one route on it.
fn work(
    api: &str,
    index: &str,
    route: Option<&String>,
    items: usize,
) -> Result<serde_json::Value, Box<dyn Error>> {
    let context =
        Choice::new(if api == "vulkan" { Api::Vulkan } else { Api::OpenCl }, index.parse()?).open()?;
    Ok(match route {
        Some(route) => serde_json::json!(Route::from_str(route, false)?.compare(&context, items)?),
        None => serde_json::json!(Device {
            name: context.description().name,
            routes: Route::all_to(&context).into()
        }),
    })
}

/// A driver that crashes or hangs takes only its worker along.
fn ask<T: DeserializeOwned>(arguments: &[&str], items: usize) -> Result<T, String> {
    const TIME_LIMIT: &str = "BUILTINS_TIME_LIMIT";
    let mut worker = Command::new(std::env::current_exe().map_err(|cause| cause.to_string())?);
    worker.arg(format!("--items={items}")).arg("--worker").args(arguments).stderr(Stdio::inherit());
    worker.env(TIME_LIMIT, std::env::var_os(TIME_LIMIT).unwrap_or("300".into()));
    let output = worker.output().map_err(|cause| cause.to_string())?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let answer = printed.lines().find_map(|line| serde_json::from_str(line.strip_prefix(ANSWER)?).ok());
    answer.unwrap_or_else(|| Err(format!("the driver ended its process ({})", output.status)))
}

fn print(Table { device, route, items, kernels, error }: &Table) {
    println!("{device}, from {}", spelling(*route));
    if let Some(error) = error {
        return println!("  failed: {error}\n");
    }
    println!("  {:16}{:>14}{:>14}{:>8}", "unlike Rust", "as it is", "reproducible", "time");
    for Comparison { kernel, driver, reproducible } in kernels {
        let [before, after] = [driver, reproducible].map(|run| format!("{} of {items}", run.differing_items));
        println!("  {kernel:16}{before:>14}{after:>14}{:>7.2}x", reproducible.seconds / driver.seconds);
    }
    println!();
}

fn verdict(tables: &[Table]) -> ExitCode {
    let differs = |it: &Comparison| it.reproducible.differing_items > 0;
    let failed = tables.iter().filter(|it| it.error.is_some() || it.kernels.iter().any(differs)).count();
    if tables.is_empty() {
        eprintln!(
            "error: found no device\n  = help: on Debian or Ubuntu, `apt install pocl-opencl-icd mesa-vulkan-drivers`"
        );
    } else if failed > 0 {
        eprintln!("error: {failed} of {} routes failed, or did not give Rust's bits", tables.len());
    } else {
        eprintln!("Made reproducible, every kernel gave Rust's bits on every device.");
        return ExitCode::SUCCESS;
    }
    ExitCode::FAILURE
}
