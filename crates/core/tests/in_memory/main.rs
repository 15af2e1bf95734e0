//! The core against the sandbox, in memory and on a fake clock.

#![cfg(test)]

mod asking;
mod conversation_simulation;
mod conversations;
mod declarations;
mod device;
mod exayard;
mod identity;
mod inbox;
mod masking;
mod network;
mod oauth_renewal;
mod oauth_sign_in;
mod pacing;
mod parsers;
mod signing_in;
mod simulation;
mod world;
