//! The account's agents and their sessions.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::access::Caller;
use crate::Millis;
use crate::context::Context;
use crate::mcp::{Failure, ToolOutput, ToolResult};
use crate::wire::ValueExt;

pub const CONCIERGE: &str = "ag_01K5ANDB0X0000000000000001";
pub const ANALYST: &str = "ag_01K5ANDB0X0000000000000002";
pub const TRANSLATOR: &str = "ag_01K5ANDB0X0000000000000005";

#[derive(Clone, Copy, PartialEq)]
enum Behaviour {
    Quick,
    Slow,
    NeedsApproval,
    Fails,
    McpOff,
    Archived,
}

pub struct Agent {
    pub id: &'static str,
    slug: &'static str,
    name: &'static str,
    description: Option<&'static str>,
    behaviour: Behaviour,
    skill: (&'static str, &'static str),
    connectors: &'static [&'static str],
    /// Markdown, in which `{turn}` stands for the turn's number.
    answer: &'static str,
}

const AGENTS: &[Agent] = &[
    Agent {
        id: CONCIERGE,
        slug: "concierge",
        name: "Concierge",
        description: Some("Answers questions about orders, delivery and refunds at once."),
        behaviour: Behaviour::Quick,
        skill: ("Order lookup", "Finds an order and says where it is."),
        connectors: &["Shop", "Help desk"],
        answer: include_str!("../../content/concierge.md"),
    },
    Agent {
        id: ANALYST,
        slug: "research-analyst",
        name: "Research Analyst",
        description: Some("Reads widely before it answers, which takes about a minute."),
        behaviour: Behaviour::Slow,
        skill: ("Market research", "Compares sources and writes a short brief."),
        connectors: &["Web search", "Drive"],
        answer: include_str!("../../content/analyst.md"),
    },
    Agent {
        id: "ag_01K5ANDB0X0000000000000003",
        slug: "release-manager",
        name: "Release Manager",
        description: Some("Ships releases, and waits for its owner's approval first."),
        behaviour: Behaviour::NeedsApproval,
        skill: ("Deploy", "Rolls a release out in stages."),
        connectors: &["Source control"],
        answer: "Approved and done (turn {turn}). Release **2.4.0** is live in all three regions. 🚀",
    },
    Agent {
        id: "ag_01K5ANDB0X0000000000000004",
        slug: "legacy-importer",
        name: "Legacy Importer",
        description: Some("Imports from an old warehouse system that no longer answers. Its runs fail."),
        behaviour: Behaviour::Fails,
        skill: ("Import", "Copies stock records."),
        connectors: &["Warehouse"],
        answer: "",
    },
    Agent {
        id: TRANSLATOR,
        slug: "translator",
        name: "번역 도우미 🌏",
        description: Some("한국어와 영어 사이를 자연스럽게 옮겨 드립니다."),
        behaviour: Behaviour::Quick,
        skill: ("번역", "문맥에 맞는 표현을 고릅니다."),
        connectors: &[],
        answer: "안녕하세요! 👋 {turn}번째 요청을 잘 받았습니다.\n\n- **격식체**: 확인 후 연락드리겠습니다.\n- **비격식체**: 확인하고 연락할게요. 😊",
    },
    Agent {
        id: "ag_01K5ANDB0X0000000000000006",
        slug: "payroll-auditor",
        name: "Payroll Auditor",
        description: Some("Checks each month's payroll. Its owner has not turned MCP on."),
        behaviour: Behaviour::McpOff,
        skill: ("Audit", "Flags payments that differ from last month's."),
        connectors: &["Sheets"],
        answer: "",
    },
    Agent {
        id: "ag_01K5ANDB0X0000000000000007",
        slug: "launch-planner",
        name: "Launch Planner",
        description: None,
        behaviour: Behaviour::Archived,
        skill: ("Planning", "Turns a date into a schedule."),
        connectors: &[],
        answer: "",
    },
];

impl Agent {
    fn is_invocable(&self) -> bool {
        !matches!(self.behaviour, Behaviour::McpOff | Behaviour::Archived)
    }

    fn summary(&self) -> Value {
        json!({
            "id": self.id,
            "slug": self.slug,
            "name": self.name,
            "description": self.description,
            "status": if self.behaviour == Behaviour::Archived { "archived" } else { "active" },
            "mcp_invocable": self.is_invocable(),
        })
    }
}

pub fn find(caller: &Caller, input: &Value) -> Result<&'static Agent, Failure> {
    let id = input.text("agent_id");
    AGENTS.iter().find(|agent| agent.id == id && caller.sees_agent(id)).ok_or(Failure::not_found("agent"))
}

pub fn list(caller: &Caller) -> Value {
    let items: Vec<_> =
        AGENTS.iter().filter(|agent| caller.sees_agent(agent.id)).map(Agent::summary).collect();
    json!({ "items": items })
}

pub fn get(caller: &Caller, input: &Value) -> ToolResult {
    let agent = find(caller, input)?;
    let is_live = agent.id == CONCIERGE;
    let profile = json!({
        "languages": if agent.id == TRANSLATOR { ["ko", "en"] } else { ["en", "ko"] },
        "model": if agent.behaviour == Behaviour::Slow { "simulated-large" } else { "simulated-fast" },
        "skills": [{ "name": agent.skill.0, "description": agent.skill.1 }],
        "connectors": agent.connectors,
        "channels": ["web"],
        "live": { "enabled": is_live, "slug": is_live.then_some(agent.slug) },
        "traits": ["concise", "friendly"],
    });
    Ok(agent.summary().and(profile).into())
}

/// A run that its owner would have paid for.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    pub session_id: String,
    pub agent_id: String,
    pub input: String,
}

/// A session keeps only its latest turn, which is all that `get_session` gives.
struct Session {
    agent: &'static Agent,
    turn: u32,
    question: String,
    /// When the agent has an answer, or begins to wait for approval.
    ready_at: Millis,
    /// When the turn ends; `None` while an approval has no time set.
    ends_at: Option<Millis>,
}

impl Session {
    fn has_ended(&self, now: Millis) -> bool {
        self.ends_at.is_some_and(|end| end <= now)
    }

    fn view(&self, id: &str, now: Millis) -> Value {
        let state = if !self.has_ended(now) {
            json!({ "status": if now < self.ready_at { "running" } else { "awaiting_approval" } })
        } else if self.agent.behaviour == Behaviour::Fails {
            json!({ "status": "failed", "error": "The warehouse connector did not answer." })
        } else {
            let answer = self.agent.answer.replace("{turn}", &self.turn.to_string());
            let quote = self.question.replace('\n', "\n> ");
            json!({ "status": "completed", "output_text": format!("> {quote}\n\n{answer}") })
        };
        json!({ "session_id": id, "output_text": null }).and(state)
    }
}

#[derive(Default)]
pub struct Agents {
    sessions: BTreeMap<String, Session>,
    runs: Vec<Run>,
}

impl Agents {
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub fn approve(&mut self, now: Millis) {
        for session in self.sessions.values_mut().filter(|session| !session.has_ended(now)) {
            session.ends_at = Some(now.max(session.ready_at));
        }
    }

    pub fn invoke(&mut self, cx: &mut Context, caller: &Caller, input: &Value) -> ToolResult {
        let agent = find(caller, input)?;
        if !agent.is_invocable() {
            return Err(Failure::forbidden("MCP is not turned on for this agent."));
        }
        let question = input.text("input");
        if question.trim().is_empty() {
            return Err(Failure::invalid("input is empty."));
        }
        let (id, turn) = match input.optional("session_id") {
            None => (cx.ids.next("ses_"), 1),
            Some(id) => (id.to_owned(), self.next_turn(id, agent, cx.now)?),
        };

        let options = cx.options;
        let takes = if agent.behaviour == Behaviour::Slow { options.slow_ms } else { options.answer_ms };
        let ready_at = cx.now + takes;
        let ends_at = match agent.behaviour {
            Behaviour::NeedsApproval => options.approval_ms.map(|wait| ready_at + wait),
            _ => Some(ready_at),
        };
        let session = Session { agent, turn, question: question.into(), ready_at, ends_at };
        let hold_ms = takes.min(options.hold_ms);
        let data = session.view(&id, cx.now + hold_ms);
        self.runs.push(Run { session_id: id.clone(), agent_id: agent.id.into(), input: question.into() });
        self.sessions.insert(id, session);
        Ok(ToolOutput { hold_ms, ..data.into() })
    }

    fn next_turn(&self, id: &str, agent: &Agent, now: Millis) -> Result<u32, Failure> {
        match self.sessions.get(id).filter(|session| session.agent.id == agent.id) {
            None => Err(Failure::not_found("session with this agent")),
            Some(session) if session.has_ended(now) => Ok(session.turn + 1),
            Some(_) => Err(Failure::conflict("The session's previous turn has not ended.")),
        }
    }

    pub fn session(&self, cx: &Context, caller: &Caller, input: &Value) -> ToolResult {
        let id = input.text("session_id");
        let session = self.sessions.get(id).filter(|session| caller.sees_agent(session.agent.id));
        Ok(session.ok_or(Failure::not_found("session"))?.view(id, cx.now).into())
    }
}
