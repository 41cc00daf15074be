//! Markdown tables whose ratios are held to targets.

use builtins_benches::Row;

/// `fmin f32`, `convert f32 to i32`, `fmin Float4`.
pub fn label(row: &Row) -> String {
    match row.detail {
        "" => format!("{} {}", row.name, row.ty),
        result if row.name == "convert" => format!("convert {} to {result}", row.ty),
        vector => format!("{} {vector}", row.name),
    }
}

/// One entry of a line.
#[derive(Clone, Copy)]
pub enum Cell {
    Time(f64),
    /// A ratio with no target.
    Ratio(f64),
    AtMost(f64, f64),
    AtLeast(f64, f64),
}

/// Gathers its lines, and counts the targets.
pub struct Table {
    introduction: String,
    head: String,
    /// Each line, and whether it misses a target.
    lines: Vec<(String, bool)>,
    met: usize,
    missed: usize,
}

impl Table {
    pub fn new(title: &str, target: &str, columns: &[&str]) -> Table {
        let (names, rule) = (columns.join(" | "), "--:|".repeat(columns.len()));
        let (introduction, head) =
            (format!("\n### {title}\n\n{target}\n"), format!("\n| | {names} |\n|---|{rule}\n"));
        Table { introduction, head, lines: Vec::new(), met: 0, missed: 0 }
    }

    pub fn line(&mut self, row: &Row, cells: &[Cell]) {
        let missed = self.missed;
        let cells: Vec<String> = cells.iter().map(|&cell| self.cell(cell)).collect();
        self.lines.push((format!("| {} | {} |\n", label(row), cells.join(" | ")), self.missed > missed));
    }

    /// A ratio is judged as it is printed, to two places.
    fn cell(&mut self, cell: Cell) -> String {
        let printed = |ratio: f64| (ratio * 100.0).round() / 100.0;
        let (ratio, holds) = match cell {
            Cell::Time(value) | Cell::Ratio(value) | Cell::AtMost(value, _) | Cell::AtLeast(value, _)
                if value.is_nan() =>
            {
                return String::new();
            }
            Cell::Time(nanoseconds) => return format!("{nanoseconds:.0}"),
            Cell::Ratio(ratio) => return format!("{ratio:.2}"),
            Cell::AtMost(ratio, limit) => (ratio, printed(ratio) <= limit),
            Cell::AtLeast(ratio, limit) => (ratio, printed(ratio) >= limit),
        };
        *(if holds { &mut self.met } else { &mut self.missed }) += 1;
        if holds { format!("{ratio:.2}") } else { format!("**{ratio:.2} missed**") }
    }

    /// A long table shows its misses, and folds the other lines away.
    pub fn finish(self) -> String {
        let Table { introduction, head, lines, met, missed } = self;
        let is_long = lines.len() > 40;
        let (folded, shown): (Vec<_>, Vec<_>) = lines.into_iter().partition(|(_, misses)| is_long && !misses);
        let table = |lines: &[(String, bool)]| lines.iter().fold(head.clone(), |text, line| text + &line.0);
        let mut text = introduction;
        if !shown.is_empty() {
            text += &table(&shown);
        }
        if is_long {
            let summary = format!("<summary>The {} rows that meet the target</summary>", folded.len());
            text += &format!("\n<details>{summary}\n{}\n</details>\n", table(&folded));
        }
        format!("{text}\nMet {met}, missed {missed}.\n")
    }
}
