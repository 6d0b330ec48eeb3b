//! Pages for studies and evaluations.

use gillnet_detect::evaluate::{Curves, Evaluation};
use gillnet_detect::study::{Sheet, Study};
use maud::{Html, html};

use super::chart::{Plot, bars};
use super::{page, sortable};
use crate::{sheets, wording};

const MOST_BARS: usize = 20;

pub fn study(study: &Study) -> String {
    page(&study.title, &study.notes, html! { @for table in &study.tables { (sheet(table)) } })
}

pub fn evaluation(evaluation: &Evaluation) -> String {
    let plot = |x, y, axes: fn(&Curves) -> (&[f32], &[f32])| {
        let points = |(xs, ys): (&[f32], &[f32])| xs.iter().zip(ys).map(|(&x, &y)| (x.into(), y.into())).collect();
        let series =
            evaluation.results.iter().map(|result| (result.method.to_string(), points(axes(&result.curves)))).collect();
        Plot { x, y, logarithmic: false, series }.draw()
    };
    let study = sheets::evaluation(evaluation);
    let body = html! {
        .charts {
            (plot("false-positive rate", "Recall", |curves| (&curves.false_positive_rate, &curves.recall)))
            (plot("recall", "Precision", |curves| (&curves.recall, &curves.precision)))
        }
        @for table in &study.tables { (sheet(table)) }
    };
    page(&study.title, &study.notes, body)
}

fn sheet(sheet: &Sheet) -> Html {
    let names = sheet.trials.iter().take(1).flat_map(|trial| &trial.figures).map(|figure| figure.name.as_str());
    let rows = html! { @for trial in &sheet.trials {
        tr { td { (trial.setting) } @for figure in &trial.figures { td data-sort=(figure.value) { (wording::figure(figure)) } } }
    } };
    html! {
        h2 { (sheet.title) }
        (sortable(std::iter::once(sheet.varies.as_str()).chain(names), rows))
        .charts { @for figure in 0..sheet.charted {
            (bars(&sheet.trials.iter().take(MOST_BARS).map(|trial| (trial.setting.as_str(), &trial.figures[figure])).collect::<Vec<_>>()))
        } }
    }
}
