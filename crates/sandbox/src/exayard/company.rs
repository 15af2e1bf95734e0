//! A company's projects, and the tools that work on them.

use serde::Serialize;
use serde_json::{Value, json};

use crate::context::Context;
use crate::mcp::Failure;
use crate::wire::{ValueExt, has_words};

pub const NORTHSIDE: &str = "org_northside";
pub const HARBOR: &str = "org_harbor";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    id: String,
    organization_id: &'static str,
    name: String,
    address: Option<String>,
    status: &'static str,
    page_count: usize,
}

pub struct Company {
    pub id: &'static str,
    projects: Vec<Project>,
}

impl Company {
    pub fn samples() -> [Self; 2] {
        let named = ["Riverside Library", "성수동 사옥 🏗️", "Hilltop Clinic"].map(String::from);
        let lots = (1..=42).map(|lot| format!("Orchard Estate, lot {lot}"));
        let harbor = ["Pier 4 Warehouse", "Ferry Terminal Roof"].map(String::from);
        [Self::new(NORTHSIDE, named.into_iter().chain(lots)), Self::new(HARBOR, harbor.into_iter())]
    }

    fn new(id: &'static str, names: impl Iterator<Item = String>) -> Self {
        let project = |(name, number)| Project {
            id: format!("{}_{number}", id.replacen("org_", "prj_", 1)),
            organization_id: id,
            name,
            address: None,
            status: "active",
            page_count: 6,
        };
        Self { id, projects: names.zip(1..).map(project).collect() }
    }

    pub fn call(&mut self, cx: &mut Context, tool: &str, input: &Value) -> Result<Value, Failure> {
        if let Some(id) = input.optional("projectId") {
            let project = self.projects.iter_mut().find(|project| project.id == id);
            return project.ok_or(Failure::not_found("project"))?.call(cx, tool, input);
        }
        match tool {
            "list_projects" => {
                let status = input.optional("status");
                let wanted =
                    self.projects.iter().filter(|project| status.is_none_or(|s| s == project.status));
                page(wanted.map(|project| json!(project)), input)
            }
            "create_project" => {
                self.projects.push(Project {
                    id: cx.ids.next("prj_"),
                    organization_id: self.id,
                    name: input.text("name").into(),
                    address: input.optional("address").map(Into::into),
                    status: "active",
                    page_count: 0,
                });
                Ok(json!(self.projects.last()))
            }
            "search_products" => {
                page(products().filter(|product| has_words(product.text("name"), input.text("query"))), input)
            }
            _ => Ok(json!({ "tool": tool, "organizationId": self.id, "arguments": input })),
        }
    }
}

impl Project {
    fn call(&mut self, cx: &mut Context, tool: &str, input: &Value) -> Result<Value, Failure> {
        match tool {
            "update_project" => self.name = input.text("name").into(),
            "archive_project" => self.status = "archived",
            "add_plan_set" => self.page_count += 3,
            _ => {}
        }
        let pages = self.page_count;
        Ok(match tool {
            "list_pages" => {
                let sheet = |n| json!({ "id": format!("pg_{n}"), "sheet": format!("A-{}", 100 + n), "scale": "1:100" });
                page((1..=pages).map(sheet), input)?
            }
            "propose_analysis" => {
                json!({ "id": cx.ids.next("ana_"), "status": "proposed", "trades": input.at("trades") })
            }
            "get_takeoff_summary" => json!({ "items": [
                { "name": "Drywall", "quantity": 212 * pages, "unit": "m²" },
                { "name": "Doors", "quantity": 7 * pages, "unit": "each" },
            ] }),
            "level_quotes" => json!({ "items": [
                { "vendor": "Vendor A", "total": 48_200, "exclusions": ["delivery"] },
                { "vendor": "Vendor B", "total": 51_750, "exclusions": [] },
            ] }),
            "export_document" => {
                let (id, format) = (cx.ids.next("doc_"), input.optional("format").unwrap_or("pdf"));
                json!({ "id": id, "url": format!("https://files.exayard.example/{id}.{format}") })
            }
            _ => json!(self),
        })
    }
}

fn products() -> impl Iterator<Item = Value> {
    let kinds = ["Drywall sheet", "Steel stud", "Copper pipe", "Door set", "단열재"].into_iter().cycle();
    kinds.zip(1..=900).map(|(kind, number)| {
        let price = f64::from(450 + number * 37 % 9000) / 100.0;
        json!({ "id": format!("prod_{number}"), "name": format!("{kind}, type {number}"), "unit": "each", "unitPrice": price })
    })
}

fn page(all: impl Iterator<Item = Value>, input: &Value) -> Result<Value, Failure> {
    let start: usize = match input.optional("cursor") {
        None => 0,
        Some(cursor) => {
            let start = cursor.strip_prefix("cur_").and_then(|number| number.parse().ok());
            start.ok_or(Failure::invalid("cursor is not one that this server gave."))?
        }
    };
    let mut rest = all.skip(start);
    let items: Vec<_> = rest.by_ref().take(input.count("limit", 20)).collect();
    let next_cursor = rest.next().map(|_| format!("cur_{}", start + items.len()));
    Ok(json!({ "items": items, "next_cursor": next_cursor }))
}
