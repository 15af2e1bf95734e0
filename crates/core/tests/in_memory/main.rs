//! The core against the sandbox, in memory and on a fake clock.

#![cfg(test)]

mod asking;
mod conversation_simulation;
mod conversations;
mod declarations;
mod device;
mod identity;
mod inbox;
mod network;
mod pacing;
mod parsers;
mod simulation;
mod world;
