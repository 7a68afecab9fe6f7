//! `render`: a picture of a file, and a report on it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bpmn_ide::pictures::{self, Story, WantedRun};
use bpmn_render::{Around, Options, Picture};
use clap::ValueEnum;
use serde_json::json;

use super::report::{Refusal, report_stream, say};
use super::{Outcome, printable_lines};
use crate::file::{self, SourceFile};
use crate::project::is_bpmn;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  bpmn-lsp render order.bpmn -o order.svg
  bpmn-lsp render order.bpmn --problems -o problems.png
  bpmn-lsp render order.bpmn --around Activity_ChargeCard --theme dark -o card.svg")]
pub(super) struct Arguments {
    /// The file to draw, or - for stdin
    file: PathBuf,
    /// Where to write the picture, or - for stdout [default: a temporary file]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The kind of picture [default: by the output's name; PNG for a temporary file, SVG for stdout]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The zoom
    #[arg(long, default_value_t = Options::default().scale)]
    scale: f64,
    /// The longest edge in pixels, or 0 for no limit; a larger picture is scaled down
    #[arg(long, value_name = "PIXELS", default_value_t = Options::default().max_size)]
    max_size: u32,
    /// The colours
    #[arg(long, value_enum, default_value_t = Theme::Light)]
    theme: Theme,
    /// A TrueType or OpenType file, for characters in a PNG that the bundled font lacks
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
    /// The process, collaboration or collapsed sub-process to draw [default: the first diagram]
    #[arg(long, value_name = "ID")]
    plane: Option<String>,
    /// Put a halo on these elements
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    highlight: Vec<String>,
    /// List the layout problems, and number them in the picture
    #[arg(long)]
    problems: bool,
    /// Show the run of a flow/ finding with its tokens: of the one on this element, else of the first
    #[arg(long, value_name = "ID")]
    run: Option<Option<String>>,
    /// Also write numbered tiles, if the picture would be too small to read
    #[arg(long)]
    tiles: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    crop: Crop,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Crops (at most one)")]
struct Crop {
    /// The neighbourhood of an element
    #[arg(long, value_name = "ID")]
    around: Option<String>,
    /// How many steps the neighbourhood reaches
    #[arg(long, value_name = "N", requires = "around", default_value_t = Around::usual_depth())]
    depth: usize,
    /// Let the neighbourhood enter and leave sub-processes
    #[arg(long, requires = "around")]
    inner: bool,
    /// The shortest way between two nodes
    #[arg(long, value_name = "FROM,TO", value_parser = ends)]
    path: Option<(String, String)>,
    /// Sequence flows that the way must take, in their order
    #[arg(long, value_name = "IDS", value_delimiter = ',', requires = "path")]
    via: Vec<String>,
    /// A pool, lane, sub-process or process
    #[arg(long, value_name = "ID")]
    scope: Option<String>,
    /// Just these elements
    #[arg(long, value_delimiter = ',')]
    ids: Option<Vec<String>>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Svg,
    Png,
}

#[derive(Clone, Copy, ValueEnum)]
enum Theme {
    Light,
    Dark,
    HighContrast,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let options = arguments.options()?;
    let to_stdout = arguments.output.as_deref().is_some_and(file::is_stdio);
    if to_stdout && options.tiles {
        bail!("tiles are several files, so they cannot go to stdout");
    }
    if let Some(output) = arguments.output.as_deref().filter(|&output| is_bpmn(output)) {
        bail!("{} is a name for a model, not for its picture", output.display());
    }
    let analysis = SourceFile::read_strictly(&arguments.file)?.analyse(pictures::settings_with_all_runs());
    let mut out = report_stream(to_stdout);
    let run = arguments.run.clone().map(|element| element.map_or(WantedRun::First(true), WantedRun::On));
    let drawn = match pictures::draw(&analysis, options.clone(), run) {
        Ok(drawn) => drawn,
        Err(error) => {
            match arguments.json {
                true => writeln!(out, "{:#}", json!({ "error": error }))?,
                false => error.print(),
            }
            return Ok(error.outcome());
        }
    };
    let picture = &drawn.picture;
    let output = arguments.output.clone().map_or_else(|| temporary_file(options.format), Ok)?;
    file::write(&output, &picture.image.bytes)?;
    for tile in &picture.tiles {
        file::write(&numbered(&output, tile.n), &tile.image.bytes)?;
    }
    if arguments.json {
        let file = |tile: Option<usize>| tile.map_or_else(|| output.clone(), |number| numbered(&output, number));
        writeln!(out, "{:#}", drawn.to_json("file", |_, tile| json!(file(tile).display().to_string())))?;
    } else {
        write!(out, "{}", printable_lines(&text_report(picture, &output)))?;
        drawn.story.iter().try_for_each(|story| write!(out, "{}", printable_lines(&told(story))))?;
        picture.notes.iter().for_each(|note| say("note", note));
    }
    Ok(Outcome::Fine)
}

fn told(story: &Story) -> String {
    let steps = story.steps.iter().zip(1..).map(|(step, number)| format!("  {number}. {step}\n"));
    [format!("{}: {}\n", story.code, story.message)].into_iter().chain(steps).collect()
}

/// The format that an output's name stands for.
pub(super) fn format_of(output: &Path) -> Result<bpmn_render::Format> {
    let format = output.extension().and_then(|extension| bpmn_render::Format::of_extension(extension.to_str()?));
    format.with_context(|| format!("cannot tell the format of {}: end its name in .svg or .png", output.display()))
}

impl Arguments {
    fn options(&self) -> Result<Options> {
        let format = match (self.format, &self.output) {
            (Some(Format::Svg), _) => bpmn_render::Format::Svg,
            (Some(Format::Png), _) | (None, None) => bpmn_render::Format::Png,
            (None, Some(output)) if file::is_stdio(output) => bpmn_render::Format::Svg,
            (None, Some(output)) => format_of(output)?,
        };
        let theme = match self.theme {
            Theme::Light => bpmn_render::Theme::Light,
            Theme::Dark => bpmn_render::Theme::Dark,
            Theme::HighContrast => bpmn_render::Theme::HighContrast,
        };
        let crop = &self.crop;
        Ok(Options {
            format,
            scale: self.scale,
            max_size: self.max_size,
            theme,
            plane: self.plane.clone(),
            around: crop.around.clone().map(|id| Around { id, depth: crop.depth, inner: crop.inner }),
            path: crop.path.clone().map(|(from, to)| bpmn_render::Path { from, to, via: crop.via.clone() }),
            scope: crop.scope.clone(),
            ids: crop.ids.clone(),
            highlight: self.highlight.clone(),
            problems: self.problems,
            tiles: self.tiles,
            changes: None,
            run: None,
            font: self.font.as_deref().map(file::read_font).transpose()?,
        })
    }
}

fn ends(text: &str) -> Result<(String, String)> {
    let (from, to) = text.split_once(',').context("give two ids with a comma between them")?;
    Ok((from.to_owned(), to.to_owned()))
}

fn temporary_file(format: bpmn_render::Format) -> Result<PathBuf> {
    let suffix = format!(".{}", format.extension());
    let file = tempfile::Builder::new().prefix("bpmn-").suffix(&suffix).tempfile();
    Ok(file.context("cannot create a temporary file")?.keep()?.1)
}

/// `order-2.png` for `order.png`.
fn numbered(output: &Path, number: usize) -> PathBuf {
    let mut name = output.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    output.with_file_name(name).with_added_extension(output.extension().unwrap_or_default())
}

/// The files that were written, one a line, and then the problems.
fn text_report(picture: &Picture, output: &Path) -> String {
    let whole = Some(output.to_owned()).filter(|output| !file::is_stdio(output));
    let files = whole.into_iter().chain(picture.tiles.iter().map(|tile| numbered(output, tile.n)));
    files.map(|file| file.display().to_string()).chain(problem_lines(picture)).map(|line| line + "\n").collect()
}

/// What the numbers in a picture stand for.
pub(super) fn problem_lines(picture: &Picture) -> impl Iterator<Item = String> {
    picture.problems.iter().map(|listed| {
        let detail = listed.problem.detail.map(|detail| format!(" ({detail})")).unwrap_or_default();
        let place = match listed.tile {
            Some(tile) => format!(" [tile {tile}]"),
            None if listed.drawn => String::new(),
            None => " [no badge]".to_owned(),
        };
        format!("{}. {}{detail}: {}{place}", listed.n, listed.problem.kind.name(), listed.problem.ids.join(", "))
    })
}
