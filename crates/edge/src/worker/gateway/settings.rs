//! The gateway's settings.

use endue_core::WebUrl;
use endue_core::{ApiKey, KeyHeader};

use super::caps::Caps;
use crate::worker::Part;
use crate::worker::env::{Env, Setting, secure_url};

const NAMES: &[&str] = &[
    "GATEWAY_AGENTS",
    "GATEWAY_ORIGINS",
    "GATEWAY_MAX_INPUT",
    "GATEWAY_RUNS_PER_MINUTE",
    "GATEWAY_RUNS_PER_DAY",
    "GATEWAY_DAILY_CAP",
    "GATEWAY_OPEN_QUESTIONS",
    "GATEWAY_KEEP_DAYS",
];

const LONGEST_INPUT: usize = 50_000;

pub struct Agent {
    /// What pages call it.
    pub name: String,
    pub id: String,
}

pub struct Settings {
    pub endue: WebUrl,
    pub key: ApiKey,
    pub agents: Vec<Agent>,
    pub origins: Vec<String>,
    /// In characters.
    pub max_input: usize,
    pub caps: Caps,
    pub open_questions: usize,
    pub keep_days: usize,
}

impl Settings {
    pub fn read(env: &Env) -> Part<Self> {
        if !env.mentions("GATEWAY_", NAMES)? {
            return Ok(None);
        }
        let key = env.required("ENDUE_API_KEY", "Set it with: wrangler secret put ENDUE_API_KEY")?;
        let agents =
            "GATEWAY_AGENTS must list agent ids, such as ag_01…, or names with ids, such as support=ag_01….";
        let origins = "GATEWAY_ORIGINS must list the origins of your pages, such as https://www.example.com, with no path.";
        let max_input = env.count("GATEWAY_MAX_INPUT", 2_000)?;
        if max_input > LONGEST_INPUT {
            return Err(format!("GATEWAY_MAX_INPUT may be at most {LONGEST_INPUT}."));
        }
        Ok(Some(Self {
            endue: env.endue_url()?,
            key: ApiKey::new(&key, KeyHeader::Bearer)
                .map_err(|error| format!("ENDUE_API_KEY is wrong. {error}"))?,
            agents: each(env.list("GATEWAY_AGENTS"), agent, agents)?,
            origins: each(env.list("GATEWAY_ORIGINS"), page_origin, origins)?,
            max_input,
            caps: Caps {
                runs_per_minute: env.count("GATEWAY_RUNS_PER_MINUTE", 5)?,
                runs_per_day: env.count("GATEWAY_RUNS_PER_DAY", 30)?,
                daily_cap: env.count("GATEWAY_DAILY_CAP", 200)?,
            },
            // Cloudflare lets six requests wait for their headers at once, and the polls need one.
            open_questions: env.count("GATEWAY_OPEN_QUESTIONS", 5)?,
            keep_days: env.count("GATEWAY_KEEP_DAYS", 30)?,
        }))
    }

    /// The agent that a page names, or the first one if it names none.
    pub fn agent(&self, name: Option<&str>) -> Option<&Agent> {
        self.agents.iter().find(|agent| name.is_none_or(|name| name == agent.name))
    }
}

fn each<T>(entries: Vec<String>, read: fn(&str) -> Option<T>, complaint: &str) -> Setting<Vec<T>> {
    let all: Option<Vec<_>> = entries.iter().map(|entry| read(entry)).collect();
    all.filter(|all| !all.is_empty()).ok_or_else(|| complaint.into())
}

fn agent(entry: &str) -> Option<Agent> {
    let (name, id) = entry.split_once('=').unwrap_or((entry, entry));
    (super::is_name(name) && id.starts_with("ag_")).then(|| Agent { name: name.into(), id: id.into() })
}

fn page_origin(entry: &str) -> Option<String> {
    let url = secure_url(entry).filter(|url| !url.origin().contains('*'))?;
    (url == url.with_path("/")).then(|| url.origin().into())
}
