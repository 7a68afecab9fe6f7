//! `walks fuzz`: many walks at once, a summary, and a minimised script for each kind of failure.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bpmn_walks::corpus::{self, Sample};
use bpmn_walks::generate::GENERATORS;
use bpmn_walks::invariants::Invariant;
use bpmn_walks::minimise::{minimise, script};
use bpmn_walks::step::to_bytes;
use bpmn_walks::walk::{Count, Failure, Walk, Walker};
use itertools::Itertools;
use rayon::prelude::*;

use crate::Setup;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    setup: Setup,
    /// The seed of the first walk. Each further walk takes the next
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, default_value_t = 100)]
    walks: u64,
    /// Steps in a walk
    #[arg(long, default_value_t = 20)]
    length: usize,
    /// Start no walk after this many seconds
    #[arg(long)]
    seconds: Option<u64>,
    /// Use only these generators
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Scripts to write for each kind of failure
    #[arg(long, default_value_t = 2)]
    scripts: usize,
}

pub(crate) fn run(arguments: &Arguments) -> Result<bool> {
    let names = GENERATORS.iter().map(|generator| generator.0).collect_vec();
    ensure!(arguments.only.iter().all(|name| names.contains(&&**name)), "the generators are {}", names.join(", "));
    let samples = corpus::load(&arguments.setup.paths)?;
    let walker = Walker { driver: arguments.setup.driver()?, length: arguments.length, only: arguments.only.clone() };
    let (started, limit) = (Instant::now(), arguments.seconds.map_or(Duration::MAX, Duration::from_secs));
    let seeds =
        (arguments.seed..arguments.seed.saturating_add(arguments.walks)).take_while(|_| started.elapsed() < limit);
    let walk = |seed| (seed, walker.walk(&sample_of(&samples, seed).text, seed));
    let mut walks: Vec<_> = seeds.par_bridge().map(walk).collect();
    walks.sort_by_key(|&(seed, _)| seed);
    let steps = print_counts(&walks);

    let failures = walks.iter().flat_map(|(seed, walk)| walk.failures.iter().map(move |failure| (*seed, failure)));
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    failures.for_each(|(seed, failure)| kinds.entry(kind_of(failure)).or_default().push((seed, failure)));
    for (invariant, kinds) in &kinds.iter().chunk_by(|(kind, _)| kind.0) {
        let kinds = kinds.collect_vec();
        let count: usize = kinds.iter().map(|(_, failures)| failures.len()).sum();
        println!("\n{invariant:?}: {count} steps ({:.3}%)", 100.0 * count as f64 / steps as f64);
        for (number, ((_, kind), failures)) in (1..).zip(kinds) {
            println!("  {} × {kind}", failures.len());
            let shortest =
                failures.iter().sorted_by_key(|(_, failure)| failure.steps.len()).unique_by(|(seed, _)| seed);
            for &(seed, failure) in shortest.take(arguments.scripts) {
                let sample = sample_of(&samples, seed);
                let (name, model) = (format!("{seed}-{invariant:?}-{number}.sh"), format!("{seed}.bpmn"));
                arguments.setup.save(&model, to_bytes(&sample.text))?;
                let path =
                    arguments.setup.save(&name, script(&model, &minimise(&walker.driver, &sample.text, failure)))?;
                println!("    --seed {seed} on {}: {}", sample.name, path.display());
            }
        }
    }
    Ok(kinds.is_empty())
}

fn sample_of(samples: &[Sample], seed: u64) -> &Sample {
    &samples[fastrand::Rng::with_seed(!seed).u64(..samples.len() as u64) as usize]
}

/// What a detail says before its first colon is the same for failures of one kind.
fn kind_of(failure: &Failure) -> (Invariant, &str) {
    (failure.violation.invariant, failure.violation.detail.split(':').next().unwrap_or_default())
}

fn print_counts(walks: &[(u64, Walk)]) -> usize {
    let mut totals = BTreeMap::<_, Count>::new();
    for (name, count) in walks.iter().flat_map(|(_, walk)| &walk.counts) {
        let total = totals.entry(name).or_default();
        (total.steps, total.changes) = (total.steps + count.steps, total.changes + count.changes);
    }
    let (steps, changes) = totals.values().fold((0, 0), |sum, count| (sum.0 + count.steps, sum.1 + count.changes));
    println!("{} walks, {steps} steps, of which {changes} changed the file:", walks.len());
    println!("{}", totals.iter().map(|(name, count)| format!("{name} {}/{}", count.changes, count.steps)).join(", "));
    steps
}
