//! The files that the library starts with.

use super::{Content, File, content_type_of};
use crate::Millis;
use crate::endue::agents::{ANALYST, CONCIERGE, TRANSLATOR};
use crate::limits::{DAY, HOUR, MINUTE};

fn file(number: usize, path: &str, agent_id: &'static str, updated_at: Millis, content: Content) -> File {
    let content_type = match content {
        Content::Text(_) => content_type_of(path),
        Content::Image(_) => "image/png",
        Content::Opaque(_) => "application/pdf",
    };
    File {
        id: format!("out_01K5ANDB0X{number:016}"),
        path: path.into(),
        content_type: content_type.into(),
        description: None,
        agent_id: Some(agent_id),
        updated_at,
        content,
    }
}

macro_rules! text {
    ($name:literal) => {
        Content::Text(include_str!(concat!("../../../content/", $name)).into())
    };
}

pub fn everyday(now: Millis) -> Vec<File> {
    let chart = Content::Image(include_bytes!("../../../content/chart.png"));
    let newest_first = [
        ("/reports/weekly.md", "Sales and support for the week", CONCIERGE, text!("weekly.md")),
        ("/data/orders.csv", "Recent orders", CONCIERGE, text!("orders.csv")),
        ("/images/chart.png", "Orders by weekday", ANALYST, chart),
        ("/reports/2026/분기 보고서.md", "4분기 실적 요약 📈", TRANSLATOR, text!("quarterly.md")),
        (
            "/reports/field-notes.txt",
            "A long log, read in three pieces",
            ANALYST,
            Content::Text(field_notes()),
        ),
        ("/data/regions.tsv", "Growth by region", ANALYST, text!("regions.tsv")),
        ("/data/settings.json", "Shop settings", CONCIERGE, text!("settings.json")),
        ("/code/forecast.py", "A moving-average forecast", ANALYST, text!("forecast.py")),
        ("/site/banner.html", "The spring sale banner", CONCIERGE, text!("banner.html")),
        ("/site/logo.svg", "The shop's logo", CONCIERGE, text!("logo.svg")),
        ("/contracts/supplier.pdf", "Supplier terms", ANALYST, Content::Opaque(482_113)),
    ];
    let files = newest_first.into_iter().enumerate().map(|(index, (path, description, agent, content))| {
        let updated_at = now.saturating_sub(HOUR + index as Millis * 7 * HOUR);
        File { description: Some(description.into()), ..file(index + 1, path, agent, updated_at, content) }
    });
    files.rev().collect()
}

/// About 95,000 characters, with an emoji across UTF-16 offset 40,000.
fn field_notes() -> String {
    let mut lines =
        (1..).map(|visit| format!("Visit {visit}: battery at {}%, 상태 양호.\n", 40 + visit * 7 % 60));
    let head: String =
        lines.by_ref().flat_map(|line| line.chars().collect::<Vec<_>>()).take(39_999).collect();
    format!("{head}🔋\n{}", lines.take(1_600).collect::<String>())
}

pub fn bulk(now: Millis) -> impl Iterator<Item = File> {
    let notes = (0..5_000).map(move |index: usize| {
        let path = format!("/archive/{}/note-{index:04}.md", 2016 + index / 500);
        let text = format!("# Note {index}\n\nAn archived note.\n");
        let updated_at = now.saturating_sub(30 * DAY + (5_000 - index as Millis) * MINUTE);
        file(1_000 + index, &path, ANALYST, updated_at, Content::Text(text))
    });
    let table =
        file(999, "/data/large.csv", CONCIERGE, now.saturating_sub(5 * DAY), Content::Text(large_table()));
    notes.chain([table])
}

fn large_table() -> String {
    let mut table = String::from("order,item,region,quantity,total\n");
    let items =
        ["Desk lamp", "무선 키보드", "\"Cable, 2 m\"", "Monitor arm 🖥️", "Notebook"].into_iter().cycle();
    let regions = ["서울", "Europe", "North America"].into_iter().cycle();
    for ((order, item), region) in (10_000_u64..).zip(items).zip(regions) {
        if table.len() >= 900_000 {
            break;
        }
        table +=
            &format!("{order},{item},{region},{},{}.{:02}\n", 1 + order % 9, order * 7919 % 500, order % 100);
    }
    table
}
