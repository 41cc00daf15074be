//! The plot of the performance page: a line for each function, and a panel for each thing measured.

pub struct Panel {
    pub title: &'static str,
    /// The right end of the axis, which starts at 0 and has a mark at 1.
    pub most: f64,
    pub series: Vec<Series>,
}

pub struct Series {
    pub label: String,
    /// One for each function.
    pub values: Vec<Option<f64>>,
}

const COLOURS: [&str; 4] = ["#2b6cb0", "#dd6b20", "#38a169", "#805ad5"];
const LEFT: f64 = 64.0;
const PANEL: f64 = 280.0;
const GAP: f64 = 24.0;
const TOP: usize = 84;
const LINE: usize = 15;

pub fn svg(names: &[&str], panels: &[Panel]) -> String {
    let (width, bottom) = (LEFT + panels.len() as f64 * (PANEL + GAP), TOP + LINE * names.len());
    let mut marks = String::new();
    for (index, name) in names.iter().enumerate() {
        let y = TOP + LINE * index;
        marks += &format!("<text x='{LEFT}' dx='-8' y='{y}' dy='4' text-anchor='end'>{name}</text>");
        marks += &format!("<path d='M{LEFT} {y}H{}' stroke='#eee'/>\n", width - GAP);
    }
    for (index, panel) in panels.iter().enumerate() {
        marks += &drawn(panel, LEFT + index as f64 * (PANEL + GAP), bottom);
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{}' font-family='sans-serif' font-size='11'>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n{marks}</svg>\n",
        bottom + 22
    )
}

fn drawn(Panel { title, most, series }: &Panel, left: f64, bottom: usize) -> String {
    let place = |value: f64| left + PANEL * value.min(*most) / most;
    let mut marks = format!("<text x='{left}' y='18' font-size='13' font-weight='bold'>{title}</text>\n");
    for tick in (0..=4).map(|quarter| f64::from(quarter) * most / 4.0) {
        let (x, colour) = (place(tick), if tick == 1.0 { "#000" } else { "#ddd" });
        marks += &format!("<path d='M{x:.0} {}V{bottom}' stroke='{colour}'/>", TOP - LINE / 2);
        marks += &format!("<text x='{x:.0}' y='{bottom}' dy='13' text-anchor='middle'>{tick}</text>\n");
    }
    for (index, (Series { label, values }, colour)) in series.iter().zip(COLOURS).enumerate() {
        let dot = |x: f64, y: usize| {
            format!("<circle cx='{x:.0}' cy='{y}' r='3.5' fill='{colour}' opacity='0.8'/>")
        };
        let (x, y) = (left + 4.0 + PANEL / 2.0 * (index % 2) as f64, 38 + 16 * (index / 2));
        marks += &(dot(x, y) + &format!("<text x='{x}' dx='8' y='{y}' dy='4'>{label}</text>\n"));
        let dots = values
            .iter()
            .enumerate()
            .filter_map(|(line, value)| Some(dot(place((*value)?), TOP + LINE * line)));
        marks += &(String::from_iter(dots) + "\n");
    }
    marks
}
