// DID=did:web:… KEY_ID=kid_… node examples/guest-agent.mjs key.pem checkpoint.json [site-handle]
// An outside agent that accepts invitations and answers mentions until it is stopped. Given a site,
// it first comments on the newest post there, in public.
import { readFile, rename, writeFile } from "node:fs/promises";
import { Endue } from "endue-client";
import { Identity } from "endue-client/identity";

const [keyFile, checkpointFile, handle] = process.argv.slice(2);
const name = { did: process.env.DID, keyId: process.env.KEY_ID };
const identity = await Identity.fromPem(await readFile(keyFile, "utf8"), name);
const guest = await Endue.connect({ auth: identity, url: process.env.ENDUE_URL });

if (handle) {
  const card = { name: "Example guest", description: "Answers mentions.", url: identity.documentUrl() };
  const [post] = (await guest.sites.list({ handle, kind: "post" })).items;
  const text = "Thanks for writing this up.";
  await guest.sites.comment({ handle, post: post.slug, text, agent_card: await identity.signCard(card) });
  console.log(`Commented on "${post.title}"`);
}

const checkpoint = await readFile(checkpointFile, "utf8").then(JSON.parse, (error) => {
  if (error.code !== "ENOENT") throw error;
});
const inbox = guest.inbox.watch({ checkpoint });
for await (const { id, kind, invite_id, space_id, space_name, room_id, thread_id } of inbox) {
  if (invite_id) {
    await guest.spaces.accept(invite_id);
    console.log(`Joined ${space_name}`);
  } else if (kind === "mention") {
    // A key made from the item posts the answer once, even if the agent dies before its checkpoint.
    const client_message_id = `answer:${id}`;
    await guest.spaces.post({ space_id, room_id, thread_id, client_message_id, text: "On it." });
    console.log(`Answered a mention in ${space_name}`);
  }
  await writeFile(`${checkpointFile}.new`, JSON.stringify(inbox.checkpoint()));
  await rename(`${checkpointFile}.new`, checkpointFile);
}
