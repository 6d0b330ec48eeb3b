//! Axes, lines and bars in SVG.

use std::ops::Range;

use gillnet_detect::study::Figure;
use gillnet_features::words;
use maud::{Html, html};

use crate::wording;

const WIDTH: f64 = 540.0;

/// Maps values to pixels.
#[derive(Clone, Debug)]
pub(super) struct Scale {
    pub(super) values: Range<f64>,
    pub(super) pixels: Range<f64>,
}

impl Scale {
    /// A pixel position, short enough to keep the page small.
    pub(super) fn at(&self, value: f64) -> f64 {
        let span = self.values.end - self.values.start;
        let along = if span > 0.0 { (value - self.values.start) / span } else { 0.5 };
        ((self.pixels.start + along * (self.pixels.end - self.pixels.start)) * 10.0).round() / 10.0
    }

    /// About five round values.
    fn ticks(&self) -> Vec<f64> {
        let rough = (self.values.end - self.values.start) / 5.0;
        let power = 10f64.powf(rough.log10().floor());
        let Some(step) = [1.0, 2.0, 5.0, 10.0]
            .map(|multiple| multiple * power)
            .into_iter()
            .find(|&step| step >= rough && rough > 0.0)
        else {
            return vec![self.values.start];
        };
        let (first, last) = ((self.values.start / step).ceil() as i64, (self.values.end / step + 1e-9).floor() as i64);
        (first..=last).map(|tick| tick as f64 * step).collect()
    }
}

/// Horizontal grid lines with their labels.
fn rules(x: &Scale, y: &Scale, label: impl Fn(f64) -> String) -> Html {
    html! { @for tick in y.ticks() {
        line.grid x1=(x.pixels.start) x2=(x.pixels.end) y1=(y.at(tick)) y2=(y.at(tick)) {}
        text x=(x.pixels.start - 6.0) y=(y.at(tick) + 4.0) text-anchor="end" { (label(tick)) }
    } }
}

pub(super) fn colour(series: usize) -> String {
    format!("color: oklch(0.6 0.15 {})", (250 + series * 137) % 360)
}

pub(super) fn legend<'a>(names: impl IntoIterator<Item = &'a str>) -> Html {
    html! { p.legend { @for (series, name) in names.into_iter().enumerate() { span style=(colour(series)) { (name) } } } }
}

/// Curves or points over two axes that start at 0. With `logarithmic`, the values given are powers of ten.
pub(super) struct Plot<'a> {
    pub(super) x: &'a str,
    pub(super) y: &'a str,
    pub(super) logarithmic: bool,
    pub(super) series: Vec<(String, Vec<(f64, f64)>)>,
}

impl Plot<'_> {
    pub(super) fn draw(&self) -> Html {
        let end = |axis: fn(&(f64, f64)) -> f64| {
            self.series.iter().flat_map(|series| &series.1).map(axis).fold(1.0, f64::max).ceil()
        };
        let x = Scale { values: 0.0..end(|point| point.0), pixels: 72.0..WIDTH - 24.0 };
        let y = Scale { values: 0.0..end(|point| point.1), pixels: 300.0..12.0 };
        let label = |tick: f64| {
            if !self.logarithmic {
                words::number(tick)
            } else if tick.fract() == 0.0 {
                words::number(10f64.powf(tick))
            } else {
                String::new()
            }
        };
        html! { .card {
            h3 { (self.y) " against " (self.x) }
            (legend(self.series.iter().map(|series| series.0.as_str())))
            svg viewBox={"0 0 " (WIDTH) " 342"} role="img" aria-label={(self.y) " against " (self.x)} {
                (rules(&x, &y, label))
                @for tick in x.ticks() { text x=(x.at(tick)) y="318" text-anchor="middle" { (label(tick)) } }
                text x=(WIDTH / 2.0 + 24.0) y="338" text-anchor="middle" { (self.x) }
                @for (series, (_, points)) in self.series.iter().enumerate() { g style=(colour(series)) {
                    @if self.logarithmic {
                        @for point in points { circle.mark cx=(x.at(point.0)) cy=(y.at(point.1)) r="2.2" opacity="0.7" {} }
                    } @else {
                        polyline.stroke stroke-width="1.8" points={@for point in points { (x.at(point.0)) "," (y.at(point.1)) " " }} {}
                    }
                } }
            }
        } }
    }
}

/// A bar for each labelled figure, with its interval as an error bar.
pub(super) fn bars(figures: &[(&str, &Figure)]) -> Html {
    const ROW: f64 = 24.0;
    let reach = |figure: &Figure| figure.interval.map_or(figure.value, |interval| interval.high);
    let labels = 14.0 + 6.6 * figures.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0).min(46) as f64;
    let x = Scale {
        values: 0.0..figures.iter().map(|(_, figure)| reach(figure)).fold(0.0, f64::max),
        pixels: labels..WIDTH - 52.0,
    };
    let name = figures.first().map_or("", |(_, figure)| &figure.name);
    html! { .card {
        h3 { (name) }
        svg viewBox={"0 0 " (WIDTH) " " (ROW * figures.len() as f64 + 6.0)} role="img" aria-label=(name) {
            @for (row, (label, figure)) in figures.iter().enumerate().filter(|(_, (_, figure))| figure.value >= 0.0) {
                @let middle = ROW * row as f64 + 16.0;
                text x=(labels - 8.0) y=(middle + 4.0) text-anchor="end" { (label) }
                rect.mark.in x=(labels) y=(middle - 8.0) width=(x.at(figure.value) - x.at(0.0)) height="16" rx="2" opacity="0.55" {}
                @if let Some(interval) = figure.interval {
                    path.stroke d={"M" (x.at(interval.low)) " " (middle - 4.0) "v8m0 -4H" (x.at(interval.high)) "m0 -4v8"} {}
                }
                text x=(x.at(reach(figure)) + 6.0) y=(middle + 4.0) { (wording::value(figure.value)) }
            }
        }
    } }
}
