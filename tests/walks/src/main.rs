//! `walks`: the fuzzer, the edit benchmark and the round trip. `docs/testing.md` explains them.

mod campaign;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use bpmn_walks::benchmark::{self, median};
use bpmn_walks::step::{Driver, to_bytes};
use bpmn_walks::{corpus, round_trip, walk};
use clap::Parser;
use rayon::prelude::*;
use serde_json::json;

/// Tests the edit engine on whole folders of models. Exits with 1 if it finds a fault.
#[derive(Parser)]
enum Command {
    /// Take random steps, check each, and write a script for each kind of failure
    Fuzz(campaign::Arguments),
    /// Make nine typical edits to each model, and measure them
    Bench {
        #[command(flatten)]
        setup: Setup,
        /// Fail if a total is worse than in this earlier result (.json), or than with this binary
        #[arg(long, value_name = "FILE")]
        compare: Option<PathBuf>,
    },
    /// Check that no-ops leave every byte, and count the lines that small edits change
    RoundTrip(Setup),
    /// Take one step, given as JSON, on a file in place, and check it
    Step { file: PathBuf, step: String },
}

#[derive(clap::Args)]
struct Setup {
    /// Files and folders [default: the scenarios, and those in BPMN_CORPUS]
    paths: Vec<PathBuf>,
    /// Go through this `bpmn-lsp` rather than the libraries
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// The folder for results
    #[arg(long, value_name = "FOLDER", default_value_os_t = corpus::repository().join("target/walks"))]
    output: PathBuf,
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Fuzz(arguments) => campaign::run(&arguments),
        Command::Bench { setup, compare } => bench(&setup, compare.as_deref()),
        Command::RoundTrip(setup) => round_trips(&setup),
        Command::Step { file, step } => one_step(&file, &step),
    };
    ExitCode::from(result.inspect_err(|error| eprintln!("error: {error:#}")).map_or(2, |is_fine| u8::from(!is_fine)))
}

fn bench(setup: &Setup, compare: Option<&Path>) -> Result<bool> {
    let samples = corpus::load(&setup.paths)?;
    let earlier = match compare {
        Some(path) if path.extension().is_some_and(|it| it == "json") => Some(serde_json::from_slice(&read(path)?)?),
        Some(path) => Some(benchmark::run(&binary(path)?, &samples)),
        None => None,
    };
    let runs = benchmark::run(&setup.driver()?, &samples);
    print!("{}", benchmark::table(&runs));
    println!("Each run: {}", setup.save("bench.json", serde_json::to_vec_pretty(&runs)?)?.display());
    let regressions = earlier.map(|earlier| benchmark::regressions(&earlier, &runs)).unwrap_or_default();
    regressions.iter().for_each(|regression| println!("regression: {regression}"));
    Ok(regressions.is_empty())
}

fn round_trips(setup: &Setup) -> Result<bool> {
    let (samples, driver) = (corpus::load(&setup.paths)?, setup.driver()?);
    let trips = samples.par_iter().map(|sample| Ok((&sample.name, round_trip::measure(&driver, &sample.text)?)));
    let trips: Vec<_> = trips.collect::<Result<_>>()?;
    let identical = trips.iter().filter(|(_, trip)| trip.is_identical).count();
    println!("no-ops: {identical} of {} files are identical", trips.len());
    let renames: Vec<_> = trips.iter().filter_map(|(_, trip)| trip.rename).collect();
    let inserts: Vec<_> = trips.iter().filter_map(|(_, trip)| trip.insert).collect();
    for (edit, lines) in [("rename", renames), ("insert", inserts)] {
        let (median, most) = (median(lines.iter().map(|&count| count as f64)), lines.iter().max().unwrap_or(&0));
        println!("{edit}: {} files, old lines changed: median {median}, most {most}", lines.len());
    }
    println!("Each file: {}", setup.save("round-trip.json", format!("{:#}", json!(trips)))?.display());
    Ok(identical == trips.len())
}

fn one_step(file: &Path, step: &str) -> Result<bool> {
    let bytes = read(file)?;
    let (text, violations) =
        walk::take(&Driver::InProcess, &bpmn_syntax::decode(&bytes).text, &serde_json::from_str(step)?);
    fs::write(file, to_bytes(&text))?;
    violations.iter().for_each(|violation| println!("{violation}"));
    Ok(violations.is_empty())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn binary(path: &Path) -> Result<Driver> {
    fs::canonicalize(path).map(Driver::Binary).with_context(|| format!("cannot find {}", path.display()))
}

impl Setup {
    fn driver(&self) -> Result<Driver> {
        self.binary.as_deref().map_or(Ok(Driver::InProcess), binary)
    }

    fn save(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.output.join(name);
        let written = fs::create_dir_all(&self.output).and_then(|()| fs::write(&path, content));
        written.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}
